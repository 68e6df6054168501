# Links flang from the distribution's archives, as Tools.cmake does clang.

foreach(file lib/libflangFrontend.a lib/libMLIRIR.a)
  if(NOT EXISTS "${prebuilt_prefix}/${file}")
    message(FATAL_ERROR "POLLY_FLANG=ON needs the packages libflang-19-dev and "
      "libmlir-19-dev. Run utils/build -DPOLLY_FLANG=ON.")
  endif()
endforeach()

add_recompiled_objects(flang-objects
  flang/lib/Frontend/CompilerInvocation.cpp # Includes Options.inc.
  flang/lib/Frontend/FrontendActions.cpp # Includes Extension.def.
  flang/lib/FrontendTool/ExecuteCompilerInvocation.cpp # Includes Options.inc.
  flang/tools/flang-driver/driver.cpp
  flang/tools/flang-driver/fc1_main.cpp)
if(CMAKE_CXX_BYTE_ORDER STREQUAL BIG_ENDIAN)
  target_compile_definitions(flang-objects PRIVATE FLANG_BIG_ENDIAN=1)
else()
  target_compile_definitions(flang-objects PRIVATE FLANG_LITTLE_ENDIAN=1)
endif()
add_dependencies(flang-objects ClangDriverOptions)

set(flang_archives
  CUFAttrs CUFDialect FIRAnalysis FIRBuilder FIRCodeGen FIRDialect
  FIRDialectSupport FIRSupport FIRTransforms FortranCommon FortranDecimal
  FortranEvaluate FortranLower FortranParser FortranSemantics HLFIRDialect
  HLFIRTransforms)
list(TRANSFORM flang_archives REPLACE ".+" "${prebuilt_prefix}/lib/lib\\0.a")
drop_members(flang_archives flangFrontend
  CompilerInvocation.cpp FrontendActions.cpp)

# MLIR's archives define some symbols twice, so they cannot be taken whole.
file(GLOB support_archives "${prebuilt_prefix}/lib/libMLIR*.a")
list(FILTER support_archives EXCLUDE REGEX "Main\\.a$")
foreach(library clangBasic clangLex LLVMFrontendOpenACC)
  list(APPEND support_archives "${prebuilt_prefix}/lib/lib${library}.a")
endforeach()

add_executable(flang-new)
link_tool(flang-new ARCHIVES ${flang_archives}
  ARCHIVES_AS_NEEDED ${support_archives} OBJECTS flang-objects driver-objects)

file(CREATE_LINK flang-new "${PROJECT_BINARY_DIR}/bin/flang" SYMBOLIC)
# Flang looks for its intrinsic modules and its runtime beside itself.
set(flang_links include/flang lib/libFortranDecimal.a lib/libFortranRuntime.a)
foreach(path IN LISTS flang_links)
  file(CREATE_LINK "${prebuilt_prefix}/${path}" "${PROJECT_BINARY_DIR}/${path}"
    SYMBOLIC)
endforeach()
list(APPEND flang_links bin/flang)
