// A nest that Polly optimizes. Its remark points at the use of the macro.
#define PRODUCT(n, C, A, B)                                                    \
  for (int i = 0; i < n; i++)                                                  \
    for (int j = 0; j < n; j++)                                                \
      for (int k = 0; k < n; k++)                                              \
  C[i * n + j] += A[i * n + k] * B[k * n + j]

#define MATRICES int n, double *C, double *A, double *B
#define NOINLINE __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define OPT_IN __attribute__((annotate("polly.enable")))
#define OPT_OUT __attribute__((annotate("polly.disable")))
