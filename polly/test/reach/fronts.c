// Dynamic programs and sweeps in place, whose rows run in lanes. Every array
// ends at a page that faults.
//
// SIZES: 0 1 2 7 37 64 65 230
// EXPECT-RUNS: fast overlap
#include "../test.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

KERNEL void subsequence(int n, int m, const char *a, const char *b, int **L) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (a[i - 1] == b[j - 1])
        L[i][j] = L[i - 1][j - 1] + 1;
      else if (L[i - 1][j] >= L[i][j - 1])
        L[i][j] = L[i - 1][j];
      else
        L[i][j] = L[i][j - 1];
}

KERNEL void with_margins(int n, int m, const char *a, const char *b,
                         short L[][m + 1]) {
  for (int i = 0; i <= n; i++)
    for (int j = 0; j <= m; j++)
      if (i == 0 || j == 0)
        L[i][j] = 0;
      else if (a[i - 1] == b[j - 1])
        L[i][j] = L[i - 1][j - 1] + 1;
      else
        L[i][j] = MAX(L[i - 1][j], L[i][j - 1]);
}

KERNEL void from_the_end(int n, int m, const char *a, const char *b, int *L) {
  int w = m + 1;
  for (int i = n - 1; i >= 0; i--)
    for (int j = m - 1; j >= 0; j--) {
      int skip = MAX(L[(i + 1) * w + j], L[i * w + j + 1]);
      int match = L[(i + 1) * w + j + 1] + (a[i] == b[j]);
      L[i * w + j] = MAX(skip, match);
    }
}

KERNEL void one_row(int n, int m, const char *a, const char *b, int *row,
                    int *last) {
  for (int i = 1; i <= n; i++) {
    int corner = row[0];
    row[0] = i;
    for (int j = 1; j <= m; j++) {
      int above = row[j], gap = MIN(above, row[j - 1]) + 1;
      int change = corner + (a[i - 1] != b[j - 1]);
      row[j] = MIN(gap, change);
      corner = above;
    }
    last[i] = row[m];
  }
}

KERNEL int swapped_rows(int n, int m, const char *a, const char *b, int *old,
                        int *new) {
  for (int i = 1; i <= n; i++) {
    new[0] = i;
    for (int j = 1; j <= m; j++)
      new[j] = MIN(MIN(old[j] + 1, new[j - 1] + 1),
                   old[j - 1] + (a[i - 1] != b[j - 1]));
    int *spare = old;
    old = new;
    new = spare;
  }
  return old[m];
}

KERNEL void copied_rows(int n, int m, const char *a, const char *b, int *old,
                        int *new) {
  for (int i = 1; i <= n; i++) {
    new[0] = i;
    for (int j = 1; j <= m; j++)
      new[j] = MIN(MIN(old[j] + 1, new[j - 1] + 1),
                   old[j - 1] + (a[i - 1] != b[j - 1]));
    memcpy(old, new, (m + 1) * sizeof *old);
  }
}

KERNEL void rows_by_parity(int n, int m, const float *x, const float *y,
                           float D[2][m + 1]) {
  for (int i = 1; i <= n; i++) {
    float *now = D[i % 2], *before = D[(i + 1) % 2];
    now[0] = 1e30f;
    for (int j = 1; j <= m; j++) {
      float best = MIN(before[j], before[j - 1]);
      now[j] = fabsf(x[i - 1] - y[j - 1]) + MIN(best, now[j - 1]);
    }
  }
}

KERNEL int best_place(int n, int m, const char *a, const char *b,
                      const int score[4][4], int *H, int *place) {
  int best = 0, row = 0, column = 0, w = m + 1;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int h = H[(i - 1) * w + j - 1] + score[(int)a[i - 1]][(int)b[j - 1]];
      h = MAX(h, H[(i - 1) * w + j] - 2);
      h = MAX(h, H[i * w + j - 1] - 2);
      H[i * w + j] = h = MAX(h, 0);
      if (h > best)
        best = h, row = i, column = j;
    }
  place[0] = row, place[1] = column;
  return best;
}

KERNEL int last_best_and_count(int n, int m, const char *a, const char *b,
                               int *H, int *out) {
  int best = 0, row = 0, column = 0, count = 0;
  for (int i = 0; i < n; i++) {
    int corner = 0, left = 0;
    for (int j = 0; j < m; j++) {
      int h = corner + (a[i] == b[j] ? 1 : -3), gap = MAX(left, H[j]) - 3;
      h = MAX(MAX(h, gap), 0);
      corner = H[j];
      H[j] = left = h;
      count += h > 2;
      if (h >= best)
        best = h, row = i, column = j;
    }
  }
  out[0] = row, out[1] = column, out[2] = count;
  return best;
}

KERNEL void affine_gaps(int n, int m, const char *a, const char *b,
                        int M[][m + 1], int X[][m + 1], int Y[][m + 1],
                        char way[][m + 1]) {
  for (int i = 1; i <= n; i++) {
    M[i][0] = Y[i][0] = -1000;
    X[i][0] = -3 - i;
    for (int j = 1; j <= m; j++) {
      int best = MAX(M[i - 1][j - 1], X[i - 1][j - 1]);
      best = MAX(best, Y[i - 1][j - 1]);
      int down = M[i - 1][j] - 4, across = M[i][j - 1] - 4;
      int x = X[i - 1][j] - 1, y = Y[i][j - 1] - 1;
      M[i][j] = best + (a[i - 1] == b[j - 1] ? 2 : -1);
      X[i][j] = MAX(down, x);
      Y[i][j] = MAX(across, y);
      way[i][j] = (down > x) + 2 * (across > y);
    }
  }
}

typedef struct {
  float match, down, across;
} States;

KERNEL void in_records(int n, int m, const float *x, const float *y,
                       States T[][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      const States *corner = &T[i - 1][j - 1];
      T[i][j].match = (corner->match + corner->down + corner->across) /
                      (4 + x[i - 1] * y[j - 1]);
      T[i][j].down = (T[i - 1][j].match + T[i - 1][j].down + 1) / 3;
      T[i][j].across = (T[i][j - 1].match + T[i][j - 1].across + 1) / 3;
    }
}

KERNEL void solve_rows(int n, int m, const double f[][m + 1], double u[][m + 1],
                       double *upper, double *rhs) {
  for (int i = 0; i <= n; i++) {
    upper[0] = rhs[0] = 0;
    for (int j = 1; j <= m; j++) {
      upper[j] = -1 / (4 + upper[j - 1]);
      rhs[j] = (f[i][j] + rhs[j - 1]) * -upper[j];
    }
    for (int j = m - 1; j > 0; j--)
      u[i][j] = rhs[j] - upper[j] * u[i][j + 1];
  }
}

KERNEL void banded_warping(int n, int m, int band, const float *x,
                           const float *y, float D[][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = MAX(1, i - band); j <= MIN(m, i + band); j++) {
      float step = MIN(D[i - 1][j], D[i - 1][j - 1]);
      D[i][j] = fabsf(x[i - 1] - y[j - 1]) + MIN(step, D[i][j - 1]);
    }
}

KERNEL double relax(int n, int m, double u[][m + 1], const double f[][m + 1],
                    int *place) {
  double worst = 0;
  int row = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      double d = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] +
                  u[i - 1][j + 1] - f[i][j]) /
                     5 -
                 u[i][j];
      u[i][j] += 1.5 * d;
      if (fabs(d) > worst)
        worst = fabs(d), row = i;
    }
  *place = row;
  return worst;
}

KERNEL double residual(int n, int m, double u[][m + 1]) {
  double squares = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      double old = u[i][j];
      u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
      double change = u[i][j] - old;
      squares += change * change;
    }
  return squares;
}

KERNEL void triangle(int n, int m, uint64_t T[][m + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= i && j <= m; j++)
      T[i][j] = 3 * T[i][j - 1] + T[i - 1][j] / 2;
}

KERNEL void filter_rows(int n, int m, const float *gain, float y[][m + 1],
                        const float x[][m + 1]) {
  for (int i = 0; i <= n; i++)
    for (int j = 2; j <= m; j++)
      y[i][j] = gain[j] * x[i][j] + 0.5f * y[i][j - 1] - 0.25f * y[i][j - 2];
}

#define NEW(type, count)                                                       \
  ({                                                                           \
    type *cells = before_guard_page(sizeof(type) * (count));                   \
    for (int k = 0; k < (count); k++)                                          \
      cells[k] = rand_int(0, 3);                                               \
    (void *)cells;                                                             \
  })

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 230), m = n + n / 3,
      all = (n + 1) * (m + 1);
  char *a = NEW(char, n), *b = NEW(char, m), *way = NEW(char, all);
  int *T = NEW(int, all), *X = NEW(int, all), *Y = NEW(int, all);
  int *old = NEW(int, m + 1), *new = NEW(int, m + 1), *last = NEW(int, n + 1);
  int **rows = ALLOC(int *, n + 1), out[3] = {0};
  short *S = NEW(short, all);
  float *x = NEW(float, n), *y = NEW(float, m + 1), *D = NEW(float, all),
        *E = NEW(float, all), *two = NEW(float, 2 * m + 2);
  double *u = NEW(double, all), *f = random_doubles(all);
  uint64_t *W = NEW(uint64_t, all);
  const int score[4][4] = {
      {3, -1, -2, -1}, {-1, 2, -1, -3}, {-2, -1, 4, -1}, {-1, -3, -1, 1}};
  for (int i = 0; i <= n; i++)
    rows[i] = T + i * (m + 1);

  subsequence(n, m, a, b, rows);
  PRINT_HASH(T, all);
  with_margins(n, m, a, b, (void *)S);
  PRINT_HASH(S, all);
  from_the_end(n, m, a, b, T);
  PRINT_HASH(T, all);
  one_row(n, m, a, b, old, last);
  PRINT_HASH(old, m + 1), PRINT_HASH(last, n + 1);
  out[0] = swapped_rows(n, m, a, b, old, new);
  PRINT_HASH(old, m + 1), PRINT_HASH(new, m + 1), PRINT_HASH(out, 1);
  copied_rows(n, m, a, b, old, new);
  PRINT_HASH(old, m + 1), PRINT_HASH(new, m + 1);
  copied_rows(n, m, a, b, T, T + (n > 0));
  PRINT_HASH(T, all);
  rows_by_parity(n, m, x, y, (void *)two);
  PRINT_HASH(two, 2 * m + 2);
  out[2] = best_place(n, m, a, b, score, X, out);
  PRINT_HASH(X, all), PRINT_HASH(out, 3);
  memset(old, 0, sizeof(int) * m);
  last[0] = last_best_and_count(n, m, a, b, old + 1, out);
  PRINT_HASH(old, m + 1), PRINT_HASH(out, 3), PRINT_HASH(last, 1);
  affine_gaps(n, m, a, b, (void *)T, (void *)X, (void *)Y, (void *)way);
  PRINT_HASH(T, all), PRINT_HASH(X, all), PRINT_HASH(Y, all);
  PRINT_HASH(way, all);
  States *R = NEW(float, 3 * all);
  in_records(n, m, x, y, (void *)R);
  PRINT_HASH(R, all);
  double *work = ALLOC(double, 2 * m + 2);
  solve_rows(n, m, (void *)f, (void *)u, work, work + m + 1);
  PRINT_HASH(u, all), PRINT_HASH(work, 2 * m + 2);
  banded_warping(n, m, n / 2, x, y, (void *)D);
  PRINT_HASH(D, all);
  f[0] = relax(n, m, (void *)u, (void *)f, out);
  PRINT_HASH(u, all), PRINT_HASH(f, 1), PRINT_HASH(out, 1);
  f[0] = residual(n, m, (void *)u);
  PRINT_HASH(u, all), PRINT_HASH(f, 1);
  triangle(n, m, (void *)W);
  PRINT_HASH(W, all);
  filter_rows(n, m, y, (void *)D, (void *)E);
  PRINT_HASH(D, all);
}
