// Minimizes a chain of coupled quartic wells, with and without derivatives.
#include "nlopt.h"
#include "job.h"

static double energy(unsigned n, const double *x, double *gradient,
                     void *unused) {
  double sum = 0;
  if (gradient)
    memset(gradient, 0, n * sizeof *gradient);
  for (unsigned i = 0; i + 1 < n; i++) {
    double bend = x[i + 1] - x[i] * x[i], offset = 1 - x[i];
    sum += 50 * bend * bend + offset * offset;
    if (gradient) {
      gradient[i] -= 200 * bend * x[i] + 2 * offset;
      gradient[i + 1] += 100 * bend;
    }
  }
  return sum;
}

static void minimize(const char *name, nlopt_algorithm method, unsigned n,
                     int evaluations) {
  nlopt_opt problem = nlopt_create(method, n);
  nlopt_set_min_objective(problem, energy, NULL);
  nlopt_set_maxeval(problem, evaluations);
  nlopt_set_initial_step1(problem, 0.25);
  double *x = random_doubles(n), least;
  begin_part();
  if (nlopt_optimize(problem, x, &least) < 0)
    fail(name);
  END_PART(name, x, n);
}

int main(void) {
  minimize("newuoa", NLOPT_LN_NEWUOA, 80, 600);
  minimize("bobyqa", NLOPT_LN_BOBYQA, 80, 600);
  minimize("cobyla", NLOPT_LN_COBYLA, 80, 300);
  minimize("slsqp", NLOPT_LD_SLSQP, 200, 25);
}
