# Finds isl, the integer set library, looking under ISL_ROOT first.
# Sets ISL_FOUND, ISL_INCLUDE_DIR and ISL_LIBRARY.

find_path(ISL_INCLUDE_DIR isl/ctx.h)
find_library(ISL_LIBRARY isl)
mark_as_advanced(ISL_INCLUDE_DIR ISL_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ISL
  REQUIRED_VARS ISL_LIBRARY ISL_INCLUDE_DIR
  REASON_FAILURE_MESSAGE
    "Polly needs isl. Pass -DISL_ROOT=<prefix>, or turn LLVM_POLLY_BUILD off.")
