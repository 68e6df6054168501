! REQUIRES: polly

! DEFINE: %{on} = -floop-optimize-aggressive
! DEFINE: %{off} = -fno-loop-optimize-aggressive
! DEFINE: %{driver} = %flang -### --target=x86_64-linux-gnu %s
! DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: \
! DEFINE:   --implicit-check-not=error: --implicit-check-not='"-polly"'

! RUN: %{driver} -c -O2 %{on} 2>&1 | %{check} --check-prefix=ON
! RUN: %{driver} -c -Ofast %{off} %{on} 2>&1 | %{check} --check-prefix=ON
! RUN: %{driver} -S -emit-llvm -O3 %{on} 2>&1 | %{check} --check-prefix=ON
! ON: "-fc1" {{.*}} "-mllvm" "-polly"

! RUN: %{driver} -c -O2 2>&1 | %{check} --check-prefix=OFF
! RUN: %{driver} -c -O1 %{on} 2>&1 | %{check} --check-prefix=OFF
! RUN: %{driver} -c -O3 %{on} %{off} 2>&1 | %{check} --check-prefix=OFF
! RUN: %{driver} -fsyntax-only -O3 %{on} 2>&1 | %{check} --check-prefix=OFF
! OFF: "-fc1"

! RUN: %{driver} -c -O3 -mllvm -polly %{off} 2>&1 | %{check} --check-prefix=UNDONE
! UNDONE: "-fc1" {{.*}} "-mllvm" "-polly=false"

! Flang optimizes the bitcode that it saves, so that is where the nests are.
! RUN: %{driver} -c -O3 -save-temps %{on} 2>&1 | FileCheck %s --check-prefix=TEMPS
! TEMPS: "-emit-llvm-bc" {{.*}} "-mllvm" "-polly"

! RUN: %{driver} -O3 %{on} -mllvm -polly-parallel 2>&1 | FileCheck %s --check-prefix=THREADS
! THREADS: "-lomp"

! RUN: %flang --help | FileCheck %s --check-prefix=HELP
! HELP: -floop-optimize-aggressive
! HELP: -fno-loop-optimize-aggressive
