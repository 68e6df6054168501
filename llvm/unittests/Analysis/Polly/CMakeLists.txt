set(LLVM_LINK_COMPONENTS
  Analysis
  AsmParser
  Core
  Passes
  PollyAnalysis
  Support
  )

include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_unittest(PollyAnalysisTests
  IslTest.cpp
  PolynomialTest.cpp
  )

target_link_libraries(PollyAnalysisTests PRIVATE "${ISL_LIBRARY}")
