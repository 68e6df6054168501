include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_component_library(LLVMPollyAnalysis
  Aliasing.cpp
  Calls.cpp
  Candidates.cpp
  Certainty.cpp
  Containers.cpp
  Dependences.cpp
  Events.cpp
  Folding.cpp
  Fortran.cpp
  Hints.cpp
  Names.cpp
  Nest.cpp
  Obstacles.cpp
  Preludes.cpp
  Refusal.cpp
  Roundings.cpp
  Screen.cpp
  Math/Aff.cpp
  Math/Context.cpp
  Math/Polynomial.cpp
  Math/Set.cpp
  Math/Support.cpp
  Model/Assumptions.cpp
  Model/BuildNest.cpp
  Model/Conditions.cpp
  Model/ControlFlow.cpp
  Model/Domains.cpp
  Model/Expressions.cpp
  Model/Extrema.cpp
  Model/Flips.cpp
  Model/Grids.cpp
  Model/HoistedLoads.cpp
  Model/Indices.cpp
  Model/Inductions.cpp
  Model/Invariants.cpp
  Model/Lookups.cpp
  Model/Memory.cpp
  Model/Shapes.cpp
  Model/Slices.cpp
  Model/Statements.cpp
  Model/Swaps.cpp
  Model/Unflatten.cpp
  Model/Walkers.cpp
  Model/Window.cpp

  ADDITIONAL_HEADER_DIRS
  ${LLVM_MAIN_INCLUDE_DIR}/llvm/Analysis/Polly

  DEPENDS
  intrinsics_gen

  LINK_LIBS
  "${ISL_LIBRARY}"

  LINK_COMPONENTS
  Analysis
  Core
  Demangle
  Support
  TargetParser
  )
