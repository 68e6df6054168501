# Puts patched copies of the files that the series changes under patched_dir.
# The source tree stays as it is, since build folders share it.

set(patched_dir "${PROJECT_BINARY_DIR}/patched")

file(GLOB patches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/polly/patches/*.patch")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches})

block()
  set(stage "${PROJECT_BINARY_DIR}/CMakeFiles/stage")
  file(REMOVE_RECURSE "${stage}")
  execute_process(
    COMMAND "${PROJECT_SOURCE_DIR}/utils/lib/stage-patches"
      "${LLVM_PROJECT_SOURCE_DIR}" "${stage}"
    COMMAND_ERROR_IS_FATAL ANY)

  # Only a file whose text changes is written, and so recompiled.
  file(GLOB_RECURSE outdated RELATIVE "${patched_dir}" "${patched_dir}/*")
  file(GLOB_RECURSE staged RELATIVE "${stage}" "${stage}/*")
  foreach(file IN LISTS staged)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY "${patched_dir}/${folder}")
    file(COPY_FILE "${stage}/${file}" "${patched_dir}/${file}" ONLY_IF_DIFFERENT)
    list(REMOVE_ITEM outdated "${file}")
  endforeach()
  foreach(file IN LISTS outdated)
    file(REMOVE "${patched_dir}/${file}")
  endforeach()
endblock()

# Sets `result` to the patched copy of a monorepo path, or else the original.
function(llvm_project_file result path)
  if(EXISTS "${patched_dir}/${path}")
    set(${result} "${patched_dir}/${path}" PARENT_SCOPE)
  else()
    set(${result} "${LLVM_PROJECT_SOURCE_DIR}/${path}" PARENT_SCOPE)
  endif()
endfunction()

# Compiles LLVM's files, given by monorepo path, as the distribution does, but
# without optimization: they run once for each compilation.
function(add_recompiled_objects name)
  add_library(${name} OBJECT)
  foreach(path IN LISTS ARGN)
    llvm_project_file(source "${path}")
    target_sources(${name} PRIVATE "${source}")
    # A patched copy includes headers that lie beside the original, or at that
    # place in the overlay.
    cmake_path(GET path PARENT_PATH folder)
    set_property(SOURCE "${source}" PROPERTY
      INCLUDE_DIRECTORIES "${LLVM_PROJECT_SOURCE_DIR}/${folder}")
    if(EXISTS "${patched_dir}/${path}" AND EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
      set_property(SOURCE "${source}" APPEND PROPERTY
        INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/${folder}")
    endif()
  endforeach()
  target_compile_options(${name} PRIVATE -O0 -w)
  target_compile_definitions(${name} PRIVATE NDEBUG)
endfunction()
