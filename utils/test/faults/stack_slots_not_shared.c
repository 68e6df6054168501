// Work arrays that are declared inside different nests share one stack slot.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>
enum { N = 384 };
typedef double Mat[N][N]; // 1.1 MB
// X[b] = W * X[b] for each of a batch, by way of a temporary.
static inline void layer(int batch, Mat *X, Mat W) {
  for (int b = 0; b < batch; b++) {
    Mat T;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) {
        double s = 0;
        for (int k = 0; k < N; k++)
          s += W[i][k] * X[b][k][j];
        T[i][j] = s;
      }
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        X[b][i][j] = T[i][j] > 0 ? T[i][j] : 0;
  }
}
__attribute__((noinline)) void network(int batch, Mat *X, Mat *W) {
  layer(batch, X, W[0]);
  layer(batch, X, W[1]);
  layer(batch, X, W[2]);
  layer(batch, X, W[3]);
  layer(batch, X, W[4]);
  layer(batch, X, W[5]);
  layer(batch, X, W[6]);
  layer(batch, X, W[7]);
}
int main(void) {
  Mat *X = calloc(2, sizeof(Mat)), *W = calloc(8, sizeof(Mat));
  network(2, X, W);
  printf("ok %g\n", X[1][2][3]);
}
