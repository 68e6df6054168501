// Fits a sum of saturating responses, and solves a system of such equations.
#include "cminpack.h"
#include "job.h"

enum { MEASUREMENTS = 1200, UNKNOWNS = 300 };
static double *weights;

// With flag 2 it gives the Jacobian, and otherwise the residuals.
static int model(void *unused, int m, int n, const double *x, double *residuals,
                 double *jacobian, int pitch, int flag) {
  if (flag != 2)
    memset(residuals, 0, m * sizeof *residuals);
  for (int j = 0; j < n; j++) {
    double response = tanh(x[j]), slope = 1 - response * response;
    for (int i = 0; i < m; i++)
      if (flag == 2)
        jacobian[j * pitch + i] = weights[j * m + i] * slope;
      else
        residuals[i] += weights[j * m + i] * (response - 0.1 * (j % 9));
  }
  return 0;
}

static int system_of_equations(void *unused, int n, const double *x,
                               double *residuals, double *jacobian, int pitch,
                               int flag) {
  return model(unused, n, n, x, residuals, jacobian, pitch, flag);
}

int main(void) {
  int m = MEASUREMENTS, n = UNKNOWNS, room = m * n;
  weights = random_doubles(room);
  double *x = ALLOC(double, m), *residuals = ALLOC(double, m);
  double *jacobian = ALLOC(double, room), *work = ALLOC(double, room);
  begin_part();
  lmder1(model, NULL, m, n, x, residuals, jacobian, m, 1e-10, ALLOC(int, n),
         work, room);
  END_PART("least_squares", x, n);

  n = 500, x = ALLOC(double, n);
  begin_part();
  hybrj1(system_of_equations, NULL, n, x, residuals, jacobian, n, 1e-10, work,
         room);
  END_PART("equations", x, n);
}
