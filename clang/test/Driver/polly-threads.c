// A link with -polly-parallel gets the OpenMP runtime, and no more of OpenMP.
// DEFINE: %{link} = %clang -### --target=x86_64-linux-gnu -O2 %s

// RUN: %{link} -mllvm -polly-parallel 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=-fopenmp
// CHECK: "--no-as-needed" "-lm" "-lomp" "--pop-state"

// RUN: %{link} 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{link} -mllvm -polly-parallel -mllvm -polly-parallel=false 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// RUN: %{link} -mllvm -polly-parallel -static 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// RUN: %{link} -mllvm -polly-parallel -fopenmp=libgomp 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE-NOT: "-lomp"
// NONE:     "-lc"

// The option counts in the spellings for the linker too.
// RUN: %{link} -Wl,-mllvm,-polly-parallel 2>&1 | FileCheck %s
// RUN: %{link} -Wl,-plugin-opt=-polly-parallel 2>&1 | FileCheck %s

// RUN: %{link} -mllvm -polly-parallel -static-openmp 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ARCHIVE --implicit-check-not='"-lomp"'
// ARCHIVE: "-lm" {{.*}}"-u" "__kmpc_fork_call" {{.*}}"-Bstatic" "-lomp" "--pop-state"
