// A file's own function named free is not the library's.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
int printf(const char *, ...);
struct node {
  struct node *next;
};
static struct node pool[4], *spare;
static int released;
static void free(struct node *n) {
  n->next = spare;
  spare = n;
  released++;
}
void (*release)(struct node *) = free;
__attribute__((noinline)) void mul(int n, double *C, const double *A,
                                   const double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
double A[100 * 100], B[100 * 100], C[100 * 100];
int main(void) {
  release(&pool[0]);
  mul(100, C, A, B);
  printf("released %d, head is %s\n", released,
         spare == &pool[0] ? "pool[0]" : "foreign");
}
