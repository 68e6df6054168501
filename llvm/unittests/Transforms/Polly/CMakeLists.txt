set(LLVM_LINK_COMPONENTS
  Analysis
  AsmParser
  Core
  Passes
  PollyAnalysis
  PollyTransforms
  Support
  )

include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_unittest(PollyTransformsTests
  FormulaTest.cpp
  VerifierTest.cpp
  )

target_link_libraries(PollyTransformsTests PRIVATE "${ISL_LIBRARY}")
