# The files of LLVM and clang that cannot come from the prebuilt archives.

set(llvm_files
  llvm/lib/LTO/LTOBackend.cpp # Includes Extension.def.
  llvm/lib/Passes/PassBuilder.cpp
  llvm/lib/Passes/PassBuilderPipelines.cpp)
add_recompiled_objects(llvm-objects ${llvm_files})

# With assertions, these two provide -debug-only=polly and -stats.
set(debug_files llvm/lib/Support/Debug.cpp llvm/lib/Support/Statistic.cpp)
add_recompiled_objects(debug-objects ${debug_files})
target_compile_options(debug-objects PRIVATE -UNDEBUG)

# The LTO plugin has these too.
set_property(TARGET llvm-objects debug-objects PROPERTY
  POSITION_INDEPENDENT_CODE ON)

# Adds the main function that LLVM generates for a tool.
function(add_tool_main objects TOOL_NAME)
  configure_file(
    "${LLVM_PROJECT_SOURCE_DIR}/llvm/cmake/modules/llvm-driver-template.cpp.in"
    ${TOOL_NAME}-driver.cpp)
  target_sources(${objects} PRIVATE
    "${PROJECT_BINARY_DIR}/${TOOL_NAME}-driver.cpp")
endfunction()

# The distribution has no archive with the entry points of the linkers.
add_recompiled_objects(lld-objects lld/tools/lld/lld.cpp)
add_tool_main(lld-objects lld)
add_recompiled_objects(plugin-objects llvm/tools/gold/gold-plugin.cpp)
set_property(TARGET plugin-objects PROPERTY POSITION_INDEPENDENT_CODE ON)
# The plugin needs this much of a private header that is not installed.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/plugin/llvm/Config/config.h"
  CONTENT "#define HAVE_STDINT_H 1\n")
target_include_directories(plugin-objects PRIVATE "${PROJECT_BINARY_DIR}/plugin")

set(opt_files
  llvm/tools/opt/NewPMDriver.cpp # Includes Extension.def.
  llvm/tools/opt/opt.cpp)
add_recompiled_objects(opt-objects ${opt_files})

# A new entry in Options.td renumbers the options for all who include them.
set(options_inc "${LLVM_INCLUDE_DIR}/clang/Driver/Options.inc")
llvm_project_file(options_td clang/include/clang/Driver/Options.td)
file(MAKE_DIRECTORY "${LLVM_INCLUDE_DIR}/clang/Driver")
add_custom_command(OUTPUT "${options_inc}"
  COMMAND "${prebuilt_prefix}/bin/llvm-tblgen" -gen-opt-parser-defs
    -I "${prebuilt_prefix}/include" --write-if-changed
    "${options_td}" -o "${options_inc}"
  DEPENDS "${options_td}" VERBATIM)
add_custom_target(ClangDriverOptions DEPENDS "${options_inc}")

file(GLOB_RECURSE driver_files RELATIVE "${LLVM_PROJECT_SOURCE_DIR}"
  "${LLVM_PROJECT_SOURCE_DIR}/clang/lib/Driver/*.cpp")
add_recompiled_objects(driver-objects ${driver_files})
target_sources(driver-objects PRIVATE clang/lib/Driver/ToolChains/Polly.cpp)
if(LLVM_POLLY_DEFAULT_AT_O3)
  set_property(SOURCE clang/lib/Driver/ToolChains/Polly.cpp PROPERTY
    COMPILE_DEFINITIONS LLVM_POLLY_DEFAULT_AT_O3=1)
endif()
target_include_directories(driver-objects PRIVATE
  "${LLVM_PROJECT_SOURCE_DIR}/clang/lib/Driver")
target_precompile_headers(driver-objects PRIVATE
  <clang/Driver/Compilation.h>
  <clang/Driver/Driver.h>
  <clang/Driver/DriverDiagnostic.h>
  <clang/Driver/SanitizerArgs.h>
  <clang/Driver/Tool.h>
  <llvm/Support/VirtualFileSystem.h>)
add_dependencies(driver-objects ClangDriverOptions)

set(clang_files
  clang/lib/CodeGen/BackendUtil.cpp # Includes Extension.def.
  clang/lib/Frontend/CompilerInvocation.cpp
  clang/lib/Frontend/CreateInvocationFromCommandLine.cpp
  clang/lib/FrontendTool/ExecuteCompilerInvocation.cpp
  clang/tools/driver/cc1_main.cpp
  clang/tools/driver/cc1as_main.cpp
  clang/tools/driver/cc1gen_reproducer_main.cpp
  clang/tools/driver/driver.cpp)
add_recompiled_objects(clang-objects ${clang_files})
add_tool_main(clang-objects clang)
add_dependencies(clang-objects ClangDriverOptions)

# The series adds three flags to PipelineTuningOptions. They fill its padding,
# so the prebuilt archives agree on its layout, and only these files need them.
foreach(path llvm/lib/Passes/PassBuilder.cpp llvm/lib/Passes/PassBuilderPipelines.cpp
    clang/lib/CodeGen/BackendUtil.cpp)
  set_property(SOURCE "${patched_dir}/${path}" APPEND PROPERTY
    INCLUDE_DIRECTORIES "${patched_dir}/llvm/include")
endforeach()
