include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_component_library(LLVMPollyTransforms
  Passes.cpp

  ADDITIONAL_HEADER_DIRS
  ${LLVM_MAIN_INCLUDE_DIR}/llvm/Transforms/Polly

  DEPENDS
  intrinsics_gen

  LINK_LIBS
  "${ISL_LIBRARY}"

  LINK_COMPONENTS
  Analysis
  Core
  InstCombine
  IPO
  PollyAnalysis
  Scalar
  Support
  TargetParser
  TransformUtils
  )
