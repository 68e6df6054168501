// Floating-point sums and products whose rounding depends on order; no
// fast-math flag is given.
#include "digest.h"

static float data[96][96], row_sum[96], row_product[96];

__attribute__((noinline)) static float sum_by_column(int n, int m) {
  float total = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      total += data[i][j];
  return total;
}

__attribute__((noinline)) static void per_row(int n, int m, float ratio) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      row_sum[i] += data[i][j];
      row_product[i] *= ratio;
    }
}

int main(void) {
  for (int i = 0; i < 96; i++) {
    row_product[i] = i + 1;
    for (int j = 0; j < 96; j++)
      data[i][j] = ((i + j) % 5 ? 1.0f : -70000.0f) /
                   (float)(1 + (i * 31 + j * 17) % 97);
  }
  float total = sum_by_column(opaque(95), opaque(93));
  per_row(opaque(96), opaque(91), (float)opaque(1013) / 1000);
  absorb(&total, sizeof total);
  absorb(row_sum, sizeof row_sum);
  absorb(row_product, sizeof row_product);
  return print_digest();
}
