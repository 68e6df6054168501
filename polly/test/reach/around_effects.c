// The loops around what cannot be modelled are optimized, and it runs once for
// each instance, in order.
//
// SIZES: 0 1 2 7 37
// VARIANT: histogram -DEFFECT=Counts[(int)(sum*100)&15]++
// VARIANT: scattered -DEFFECT=C[Order[i]*n+j]+=sum
// VARIANT: gathered -DEFFECT=C[i*n+j]=B[Order[i]*n+j]*Table[(int)(sum*99)&15]
// VARIANT: recursive -DEFFECT=C[i*n+j]=power(sum,5)+gcd(i,j)
// VARIANT: helpers -DEFFECT=C[i*n+j]=steep(sum)+series(sum)
// VARIANT: switch -DEFFECT=C[i*n+j]=activate(sum,Order[j])+activate(sum,n%4)
#include "test.h"
#include <errno.h>
#include <math.h>

double Table[37 * 37];

static KERNEL int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

static KERNEL double power(double x, int exponent) {
  if (!exponent)
    return 1;
  double root = power(x, exponent / 2);
  return exponent % 2 ? root * root * x : root * root;
}

static KERNEL double steep(double x) { return 1 / (1 + exp(100 * x)); }

static KERNEL double series(double x) {
  double sum = 0;
  for (int i = 0; i < 4; i++)
    sum = sum * x + Table[i];
  return sum;
}

static inline double activate(double x, int kind) {
  switch (kind) {
  case 0:
    return 1 / x;
  case 1:
  case 5:
    return sqrt(x);
  case 2:
    return x / (1 + x);
  default:
    return x;
  }
}

KERNEL void multiply(int n, const double *A, const double *B, double *C,
                     const short *Order, int *Counts) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * A[k * n + j];
      EFFECT;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), Counts[16] = {0};
  short *Order = ALLOC(short, n);
  for (int i = 0; i < n; i++)
    Order[i] = rand_int(0, n - 1);
  for (int trial = 0; trial < 3; trial++) {
    double *A = random_doubles(n * n), *B = random_doubles(n * n);
    for (int i = 0; i < n * n; i++)
      A[i] = fabs(A[i]) / (trial ? n : 1), B[i] = fabs(B[i]);
    for (int i = 0; i < 16; i++)
      Table[i] = fabs(rand_double());
    double *C = trial == 0 ? random_doubles(n * n) : trial == 1 ? Table : B;
    errno = 0;
    multiply(n, A, B, C, Order, Counts);
    printf("%d %d\n", errno, rand());
    PRINT_HASH(C, n * n);
    PRINT_HASH(Counts, 16);
  }
}
