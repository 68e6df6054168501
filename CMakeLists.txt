# The quick build: compile Polly and the LLVM files that the patches affect, and
# link the rest of clang, opt and the linkers from the distribution's archives.
# utils/build is the way in; polly/docs/building.md explains.

cmake_minimum_required(VERSION 3.25)
project(Polly VERSION 0.1.0 LANGUAGES CXX)

set(LLVM_PROJECT_SOURCE_DIR "" CACHE PATH
  "The llvm-project source that the prebuilt archives were made from.")
if(NOT EXISTS "${LLVM_PROJECT_SOURCE_DIR}/llvm/CMakeLists.txt")
  message(FATAL_ERROR
    "LLVM_PROJECT_SOURCE_DIR names no llvm-project tree. Run utils/build.")
endif()

option(POLLY_FLANG "Also link flang, the Fortran compiler." OFF)

list(APPEND CMAKE_MODULE_PATH
  "${PROJECT_SOURCE_DIR}/cmake" "${PROJECT_SOURCE_DIR}/llvm/cmake/modules")
set(LLVM_MAIN_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/llvm/include")
set(LLVM_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")

include(PollyOptions)
include(PrebuiltLLVM)
include(CompilerFlags)
include(PatchedSources)
include(RecompiledFiles)
if(LLVM_POLLY_BUILD)
  include(PollyLibraries)
endif()
include(Tools)
if(POLLY_FLANG)
  include(Flang)
endif()
include(Testing)
include(Packaging)
