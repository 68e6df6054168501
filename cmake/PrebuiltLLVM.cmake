# Locates the distribution's LLVM 19 and lists the archives that we link.
#
# LLVM's own CMake package is of no use here: its targets pull in libLLVM.so
# and upstream Polly.

find_program(LLVM_CONFIG llvm-config-19 REQUIRED)

function(llvm_config result)
  execute_process(COMMAND "${LLVM_CONFIG}" ${ARGN}
    OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${result} ${output} PARENT_SCOPE)
endfunction()

llvm_config(prebuilt_prefix --prefix)
llvm_config(prebuilt_system_libraries --link-static --system-libs)
llvm_config(prebuilt_llvm_archives --link-static --libfiles
  all-targets coverage frontenddriver frontendhlsl frontendopenmp lto option
  passes windowsdriver)
list(FILTER prebuilt_llvm_archives EXCLUDE REGEX "/lib(Polly|LLVMExtensions)")

set(prebuilt_lld_archives lldCOFF lldCommon lldELF lldMachO lldMinGW lldWasm
  LLVMLibDriver LLVMWindowsManifest)
list(TRANSFORM prebuilt_lld_archives
  REPLACE ".+" "${prebuilt_prefix}/lib/lib\\0.a")

set(prebuilt_clang_archives
  Analysis APINotes ARCMigrate AST ASTMatchers Basic CodeGen CrossTU Edit
  ExtractAPI Format Frontend FrontendTool Index InstallAPI Lex Parse Rewrite
  RewriteFrontend Sema Serialization StaticAnalyzerCheckers StaticAnalyzerCore
  StaticAnalyzerFrontend Support ToolingCore ToolingInclusions)
list(TRANSFORM prebuilt_clang_archives
  REPLACE ".+" "${prebuilt_prefix}/lib/libclang\\0.a")

# Through this list of static extensions, the distribution's tools get upstream
# Polly. Ours is empty.
file(CONFIGURE OUTPUT "${LLVM_INCLUDE_DIR}/llvm/Support/Extension.def"
  CONTENT "#undef HANDLE_EXTENSION\n")
