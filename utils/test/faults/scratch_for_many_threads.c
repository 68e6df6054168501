// Each of many threads gets scratch of its own, and so does the child of a
// fork.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: multiply: fast 1{{[0-9][0-9][0-9]}}, {{.*}} memory 0
#include "Inputs/multiply.h"
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
enum { N = 70, THREADS = 24, ROUNDS = 50 };
static struct Job {
  double A[N * N], C[N * N];
} jobs[THREADS];
static volatile int size = N;
static void *work(void *job) {
  struct Job *own = job;
  for (int round = 0; round < ROUNDS; round++)
    multiply(size, own->C, own->A, own->A);
  return 0;
}
int main(void) {
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) {
    for (int i = 0; i < N * N; i++)
      jobs[t].A[i] = (i + t) % 13;
    pthread_create(&threads[t], 0, work, &jobs[t]);
  }
  if (!fork()) {
    static double C[N * N];
    multiply(size, C, jobs[1].A, jobs[2].A);
    _exit((long)C[77] % 100);
  }
  int status;
  wait(&status);
  printf("%d\n", status);
  for (int t = 0; t < THREADS; t++) {
    pthread_join(threads[t], 0);
    fwrite(jobs[t].C, 1, sizeof jobs[t].C, stdout);
  }
}
