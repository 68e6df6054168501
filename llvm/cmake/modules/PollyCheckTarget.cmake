# check-polly, in LLVM's own build: the tests of LLVM and clang that have Polly
# in their path. check-llvm and check-clang include them as well.

set(polly_suites "${LLVM_BINARY_DIR}/test")
set(polly_test_depends
  FileCheck count llvm-config not opt split-file
  PollyAnalysisTests PollyTransformsTests)
if(TARGET clang)
  list(APPEND polly_suites "${LLVM_BINARY_DIR}/tools/clang/test")
  list(APPEND polly_test_depends clang)
endif()

add_lit_target(check-polly "Running the Polly tests" ${polly_suites}
  ARGS --filter=olly
  DEPENDS ${polly_test_depends})
