#ifndef ELEMENT
#define ELEMENT double
#endif
#ifndef CLONES
#define CLONES
#endif

CLONES void multiply(int n, ELEMENT *C, const ELEMENT *A, const ELEMENT *B);
void sum_columns(int n, ELEMENT *sums, const ELEMENT *A);
