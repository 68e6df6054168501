// A signal handler that only does arithmetic may interrupt malloc.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#define N 100
static double A[N][N], B[N][N], C[N][N];
static volatile sig_atomic_t ticks;
static void tick(int sig) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      double s = 0;
      for (int k = 0; k < N; k++)
        s += A[i][k] * B[k][j];
      C[i][j] = s;
    }
  ticks++;
}
static void *idle(void *p) { return p; }
int main(int argc, char **argv) {
  if (argc > 1) { // With an argument: a process that has had a second thread.
    pthread_t t;
    pthread_create(&t, 0, idle, 0);
    pthread_join(t, 0);
  }
  for (int i = 0; i < N; i++)
    A[i][i] = B[i][i] = 2;
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, 0);
  void *volatile slot[64] = {0};
  for (unsigned i = 0; ticks < 100; i++) {
    free(slot[i % 64]);
    slot[i % 64] = malloc(2000 + i * 7919 % 30000);
  }
  signal(SIGALRM, SIG_IGN);
  printf("done %g\n", C[3][3]);
}
