include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_component_library(LLVMPollyAnalysis
  Candidates.cpp
  Dependences.cpp
  Nest.cpp
  Refusal.cpp
  Math/Isl.cpp
  Math/Polynomial.cpp
  Model/BuildNest.cpp
  Model/Conditions.cpp
  Model/ControlFlow.cpp
  Model/Expressions.cpp
  Model/Indices.cpp
  Model/Inductions.cpp
  Model/Invariants.cpp
  Model/Memory.cpp
  Model/Shapes.cpp
  Model/Statements.cpp
  Model/Unflatten.cpp

  ADDITIONAL_HEADER_DIRS
  ${LLVM_MAIN_INCLUDE_DIR}/llvm/Analysis/Polly

  DEPENDS
  intrinsics_gen

  LINK_LIBS
  "${ISL_LIBRARY}"

  LINK_COMPONENTS
  Analysis
  Core
  Support
  )
