# Links clang, opt, lld and the LTO plugin, and puts beside them what clang and
# build systems look for there.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Swaps an archive in the list `archives` for a copy without the members that
# we recompile.
function(drop_members archives library)
  set(original "${prebuilt_prefix}/lib/lib${library}.a")
  set(copy "${PROJECT_BINARY_DIR}/archives/lib${library}.a")
  list(TRANSFORM ARGN APPEND .o)
  add_custom_command(OUTPUT "${copy}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${original}" "${copy}"
    COMMAND "${CMAKE_AR}" d "${copy}" ${ARGN}
    DEPENDS "${original}" VERBATIM)
  add_custom_target(trimmed-${library} DEPENDS "${copy}")
  add_dependencies(trimmed-archives trimmed-${library})
  list(REMOVE_ITEM ${archives} "${original}")
  set(${archives} ${${archives}} "${copy}" PARENT_SCOPE)
endfunction()

add_custom_target(trimmed-archives)
set(llvm_archives ${prebuilt_llvm_archives})
drop_members(llvm_archives LLVMLTO LTOBackend.cpp)
drop_members(llvm_archives LLVMPasses PassBuilder.cpp PassBuilderPipelines.cpp)
drop_members(llvm_archives LLVMSupport Debug.cpp Statistic.cpp)
drop_members(opt_archives LLVMOptDriver NewPMDriver.cpp)
set(clang_archives ${prebuilt_clang_archives})
drop_members(clang_archives clangCodeGen BackendUtil.cpp)
drop_members(clang_archives clangFrontend
  CompilerInvocation.cpp CreateInvocationFromCommandLine.cpp)
drop_members(clang_archives clangFrontendTool ExecuteCompilerInvocation.cpp)

# The linker keeps the first copy of an inline function that it sees. So the
# optimized archives come first, and whole: otherwise our unoptimized copies
# would slow down the entire compiler.
function(link_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "ARCHIVES;ARCHIVES_AS_NEEDED;OBJECTS")
  set(archives ${llvm_archives} ${ARG_ARCHIVES})
  target_link_options(${name} PRIVATE
    LINKER:--whole-archive ${archives} LINKER:--no-whole-archive
    ${ARG_ARCHIVES_AS_NEEDED})
  set_property(TARGET ${name} PROPERTY LINK_DEPENDS ${archives})
  add_dependencies(${name} trimmed-archives)
  target_link_libraries(${name} PRIVATE
    llvm-objects debug-objects ${ARG_OBJECTS} ${prebuilt_system_libraries})
  if(LLVM_POLLY_LINK_INTO_TOOLS)
    target_link_libraries(${name} PRIVATE LLVMPollyTransforms)
  endif()
endfunction()

add_executable(clang)
link_tool(clang ARCHIVES ${clang_archives} OBJECTS clang-objects driver-objects)
add_executable(opt)
link_tool(opt ARCHIVES ${opt_archives} OBJECTS opt-objects)

# Linkers run the optimizer, and the distribution's would run upstream Polly.
add_executable(lld)
link_tool(lld ARCHIVES ${prebuilt_lld_archives} OBJECTS lld-objects)
add_library(LLVMgold MODULE)
link_tool(LLVMgold OBJECTS plugin-objects)
set_property(TARGET LLVMgold PROPERTY PREFIX "")
# Binutils may load the distribution's plugin as well, and with it libLLVM.so,
# so no other symbol may be shared. Threads may outlive the plugin's unloading.
set(exports "${PROJECT_BINARY_DIR}/LLVMgold.exports")
file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: onload; local: *; };\n")
target_link_options(LLVMgold PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-z,nodelete)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib")
file(CREATE_LINK clang "${PROJECT_BINARY_DIR}/bin/clang++" SYMBOLIC)
# For a name that is missing here, clang would find the distribution's in PATH.
set(lld_names bin/ld.lld bin/ld64.lld bin/lld-link bin/wasm-ld)
list(TRANSFORM lld_names APPEND -19 OUTPUT_VARIABLE versioned_names)
list(APPEND lld_names ${versioned_names})
foreach(path IN LISTS lld_names)
  file(CREATE_LINK lld "${PROJECT_BINARY_DIR}/${path}" SYMBOLIC)
endforeach()

# None of these runs a pass. The tools index and list archives of bitcode, which
# those of an older LLVM in PATH could not read.
set(borrowed_files
  bin/llvm-ar bin/llvm-nm bin/llvm-ranlib lib/clang lib/libomp.so)
foreach(path IN LISTS borrowed_files)
  file(CREATE_LINK "${prebuilt_prefix}/${path}" "${PROJECT_BINARY_DIR}/${path}"
    SYMBOLIC)
endforeach()

# Debug information names the builtin headers by path. Going through the link
# above would make it differ from that of the distribution's clang.
foreach(driver clang clang++)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/bin/${driver}.cfg"
    CONTENT "-resource-dir=${prebuilt_prefix}/lib/clang/19\n")
endforeach()
