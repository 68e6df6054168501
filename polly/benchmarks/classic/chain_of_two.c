// Y += (A B) C on global arrays of constant size, all inside main.
#include "../harness.h"

#ifndef SIZE
#define SIZE 650
#endif
enum { M = SIZE, P = SIZE + 11, Q = SIZE + 30, N = SIZE + 5 };

static double A[M][P], B[P][Q], C[Q][N], AB[M][Q], Y[M][N];

int main(int argc, char **argv) {
  refuse_size_argument(argc);
  for (int i = 0; i < M; i++)
    for (int j = 0; j < P; j++)
      A[i][j] = rand_double();
  for (int i = 0; i < P; i++)
    for (int j = 0; j < Q; j++)
      B[i][j] = rand_double();
  for (int i = 0; i < Q; i++)
    for (int j = 0; j < N; j++)
      C[i][j] = rand_double();
  RESULT(AB, M);
  RESULT(Y, M);
  while (next_run()) {
#ifdef USE_OPENBLAS
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, Q, P, 1, *A, P,
                *B, Q, 0, *AB, Q);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, Q, 1, *AB, Q,
                *C, N, 1, *Y, N);
#else
    for (int i = 0; i < M; i++)
      for (int j = 0; j < Q; j++) {
        AB[i][j] = 0;
        for (int k = 0; k < P; k++)
          AB[i][j] += A[i][k] * B[k][j];
      }
    for (int i = 0; i < M; i++)
      for (int j = 0; j < N; j++)
        for (int k = 0; k < Q; k++)
          Y[i][j] += AB[i][k] * C[k][j];
#endif
  }
  return report();
}
