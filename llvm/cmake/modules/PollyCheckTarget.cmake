# check-polly, in LLVM's own build: the tests of LLVM, clang and flang that have
# Polly in their path. Each project's own target includes them as well.

set(polly_suites "${LLVM_BINARY_DIR}/test")
set(polly_test_depends
  FileCheck count llvm-config not opt split-file
  PollyAnalysisTests PollyTransformsTests)
if(TARGET clang)
  list(APPEND polly_suites "${LLVM_BINARY_DIR}/tools/clang/test")
  list(APPEND polly_test_depends clang)
endif()
if(TARGET flang-new)
  list(APPEND polly_suites "${LLVM_BINARY_DIR}/tools/flang/test")
  list(APPEND polly_test_depends flang-new module_files)
endif()

add_lit_target(check-polly "Running the Polly tests" ${polly_suites}
  ARGS --filter=olly
  DEPENDS ${polly_test_depends})
