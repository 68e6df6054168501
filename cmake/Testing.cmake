# Sets up one lit suite for each folder of test/ in the build folder, and lit
# itself as bin/llvm-lit.

set(lit_features "")
if(LLVM_POLLY_LINK_INTO_TOOLS)
  string(APPEND lit_features " polly")
endif()
if(LLVM_POLLY_DEFAULT_AT_O3)
  string(APPEND lit_features " polly-by-default")
endif()
if(POLLY_FLANG)
  string(APPEND lit_features " flang")
endif()

function(add_lit_suite suite suite_source)
  set(suite_binary "${PROJECT_BINARY_DIR}/test/${suite}")
  configure_file(cmake/lit.cfg.py.in "${suite_binary}/lit.cfg.py" @ONLY)
endfunction()

add_lit_suite(llvm "${PROJECT_SOURCE_DIR}/llvm/test")
add_lit_suite(clang "${PROJECT_SOURCE_DIR}/clang/test")
add_lit_suite(toolchain "${PROJECT_SOURCE_DIR}/utils/test")
if(POLLY_FLANG)
  add_lit_suite(flang "${PROJECT_SOURCE_DIR}/flang/test")
endif()
if(LLVM_POLLY_BUILD)
  add_lit_suite(unit "${PROJECT_BINARY_DIR}/llvm/unittests")
endif()

file(CREATE_LINK "${LLVM_PROJECT_SOURCE_DIR}/llvm/utils/lit/lit.py"
  "${PROJECT_BINARY_DIR}/bin/llvm-lit" SYMBOLIC)
