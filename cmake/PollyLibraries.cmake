# Builds Polly's libraries and unit tests from the CMakeLists.txt files that
# LLVM's own build uses, by defining the two functions of AddLLVM that they call.

# Assertions stay on. Members that exist only for assertions depend on
# LLVM_ENABLE_ABI_BREAKING_CHECKS, so layouts match those of the archives.
# The same objects serve the tools and the LTO plugin, hence -fPIC.
add_library(polly-flags INTERFACE)
target_compile_options(polly-flags INTERFACE
  -O1 -fPIC -gline-tables-only -Wall -Wextra -Wno-unused-parameter)

option(POLLY_SANITIZE "Check Polly with ASan and UBSan; see utils/check." OFF)
if(POLLY_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(polly-flags INTERFACE ${sanitize} -O0)
  target_link_options(polly-flags INTERFACE ${sanitize})
endif()

# Parsing these takes longer than compiling most of our files.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/polly-pch.cpp" CONTENT "")
add_library(polly-pch OBJECT "${PROJECT_BINARY_DIR}/polly-pch.cpp")
target_link_libraries(polly-pch PRIVATE polly-flags)
target_precompile_headers(polly-pch PRIVATE
  <llvm/ADT/MapVector.h>
  <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h>
  <llvm/Analysis/AliasAnalysis.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/OptimizationRemarkEmitter.h>
  <llvm/Analysis/TargetLibraryInfo.h>
  <llvm/Analysis/TargetTransformInfo.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Support/CommandLine.h>
  <llvm/Support/FormatVariadic.h>)

# Of the components, only ours matter: executables link all prebuilt archives.
function(configure_polly_target name)
  list(FILTER ARGN INCLUDE REGEX "^Polly")
  list(TRANSFORM ARGN PREPEND LLVM)
  target_link_libraries(${name} PRIVATE polly-flags ${ARGN})
  target_precompile_headers(${name} REUSE_FROM polly-pch)
endfunction()

function(add_llvm_component_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" ""
    "ADDITIONAL_HEADER_DIRS;DEPENDS;LINK_COMPONENTS;LINK_LIBS")
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${ARG_LINK_LIBS})
  configure_polly_target(${name} ${ARG_LINK_COMPONENTS})
endfunction()

set(unittest_dir "${LLVM_PROJECT_SOURCE_DIR}/third-party/unittest")
add_library(gtest OBJECT EXCLUDE_FROM_ALL
  "${unittest_dir}/googletest/src/gtest-all.cc"
  "${unittest_dir}/googlemock/src/gmock-all.cc"
  "${unittest_dir}/UnitTestMain/TestMain.cpp")
target_include_directories(gtest SYSTEM
  PUBLIC "${unittest_dir}/googletest/include" "${unittest_dir}/googlemock/include"
  PRIVATE "${unittest_dir}/googletest" "${unittest_dir}/googlemock")

add_custom_target(UnitTests)
function(add_llvm_unittest name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN} $<TARGET_OBJECTS:gtest>)
  configure_polly_target(${name} ${LLVM_LINK_COMPONENTS})
  target_link_libraries(${name} PRIVATE
    gtest ${prebuilt_llvm_archives} ${prebuilt_system_libraries})
  add_dependencies(UnitTests ${name})
endfunction()

add_subdirectory(llvm/lib/Analysis/Polly)
add_subdirectory(llvm/lib/Transforms/Polly)
add_subdirectory(llvm/unittests/Analysis/Polly)
add_subdirectory(llvm/unittests/Transforms/Polly)
