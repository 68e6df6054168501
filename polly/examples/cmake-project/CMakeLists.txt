# cmake -S . -B build -DCMAKE_CXX_COMPILER=/opt/polly/bin/clang++
# cmake --build build
cmake_minimum_required(VERSION 3.20)
project(Diameter CXX)

# The flag needs -O2 or -O3, and CMake's default build type has neither.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_executable(diameter diameter.cpp)

# Other compilers do not know the flag.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-floop-optimize-aggressive HAVE_POLLY)
if(HAVE_POLLY)
  target_compile_options(diameter PRIVATE -floop-optimize-aggressive -Rpass=polly)
endif()
