# Polly's switches, for the quick build and for LLVM's own alike.

option(LLVM_POLLY_BUILD "Build the libraries of Polly, which need isl." ON)
option(LLVM_POLLY_LINK_INTO_TOOLS "Make Polly part of opt and clang."
  ${LLVM_POLLY_BUILD})
option(LLVM_POLLY_DEFAULT_AT_O3
  "Make -floop-optimize-aggressive the default of the drivers at -O3." OFF)

if(LLVM_POLLY_LINK_INTO_TOOLS AND NOT LLVM_POLLY_BUILD)
  message(FATAL_ERROR
    "LLVM_POLLY_LINK_INTO_TOOLS=ON needs LLVM_POLLY_BUILD=ON. To leave Polly "
    "out, also pass -DLLVM_POLLY_LINK_INTO_TOOLS=OFF.")
endif()

if(LLVM_POLLY_DEFAULT_AT_O3 AND NOT LLVM_POLLY_LINK_INTO_TOOLS)
  message(FATAL_ERROR
    "LLVM_POLLY_DEFAULT_AT_O3=ON needs LLVM_POLLY_LINK_INTO_TOOLS=ON.")
endif()

if(LLVM_POLLY_BUILD)
  # Both would register -polly, and the tools would abort on start-up.
  if("polly" IN_LIST LLVM_ENABLE_PROJECTS)
    message(FATAL_ERROR
      "Two Pollys are enabled. Remove 'polly' from LLVM_ENABLE_PROJECTS, or "
      "pass -DLLVM_POLLY_BUILD=OFF -DLLVM_POLLY_LINK_INTO_TOOLS=OFF.")
  endif()
  find_package(ISL REQUIRED)
endif()

configure_file("${LLVM_MAIN_INCLUDE_DIR}/llvm/Config/polly.h.cmake"
  "${LLVM_INCLUDE_DIR}/llvm/Config/polly.h")
