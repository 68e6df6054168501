// These kernels gain from what only their callers know. With -DLINKAGE= they
// are external, and nothing can be deduced.
#ifndef POLLY_BENCHMARKS_DEDUCED_DEDUCED_H
#define POLLY_BENCHMARKS_DEDUCED_DEDUCED_H

#include "../harness.h"

#ifndef LINKAGE
#define LINKAGE static
#endif

#endif
