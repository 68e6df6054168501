// The rows outlive the vector from which the pointer to them was loaded.
//
// EXPECT-RUNS: fast
#include <cstdio>
#include <vector>
using Matrix = std::vector<std::vector<double>>;
struct Job {
  Matrix A;
  char log[1 << 20];
};
Matrix kept;
// Takes the matrix over, and frees the job.
__attribute__((noinline)) void run(Job &job, int n, const double *B,
                                   double *C) {
  const std::vector<double> *A = job.A.data();
  kept = std::move(job.A);
  delete &job;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i].at(k) * B[k * n + j];
}
int main(int argc, char **) {
  int n = 100 + argc;
  Job *job = new Job;
  job->A = Matrix(n, std::vector<double>(n, 1));
  std::vector<double> B(n * n, 2), C(n * n);
  run(*job, n, B.data(), C.data());
  printf("%g\n", C[0]);
}
