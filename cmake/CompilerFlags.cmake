# What every file of the quick build is compiled and linked with.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories("${LLVM_INCLUDE_DIR}" "${LLVM_MAIN_INCLUDE_DIR}")
include_directories(SYSTEM "${prebuilt_prefix}/include")
add_compile_options(-fno-exceptions -ffunction-sections -fdata-sections)

# Without position independence there is nothing to relocate on start-up.
add_link_options(-fuse-ld=lld LINKER:--gc-sections
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)

# ccache takes precompiled headers only with this sloppiness and no timestamp.
# Its depend mode spares a miss the extra run of the preprocessor.
find_program(CCACHE ccache REQUIRED)
set(CMAKE_CXX_COMPILER_LAUNCHER
  env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 "${CCACHE}")
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
