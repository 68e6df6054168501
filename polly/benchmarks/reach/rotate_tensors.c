// A batch of 3x3 tensors, each rotated as R * S * R^T.
#include "../harness.h"

typedef struct {
  double m[3][3];
} Mat3;

__attribute__((noinline)) void kernel_rotate(int n, const Mat3 *R,
                                             const Mat3 *S, Mat3 *out) {
  for (int e = 0; e < n; e++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) {
        out[e].m[i][j] = 0;
        for (int k = 0; k < 3; k++)
          for (int l = 0; l < 3; l++)
            out[e].m[i][j] += R[e].m[i][k] * S[e].m[k][l] * R[e].m[j][l];
      }
}

int main(int argc, char **argv) {
  int cells = size_argument(argc, argv, 5120);
  Mat3 *R = (Mat3 *)random_doubles(9 * cells),
       *S = (Mat3 *)random_doubles(9 * cells), *out = ALLOC_RESULT(Mat3, cells);
  while (next_run())
    kernel_rotate(cells, R, S, out);
  return report();
}
