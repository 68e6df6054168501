include_directories(SYSTEM "${ISL_INCLUDE_DIR}")

add_llvm_component_library(LLVMPollyTransforms
  Deduction.cpp
  Options.cpp
  PassedRange.cpp
  Passes.cpp
  Pipeline.cpp
  Remarks.cpp
  Requests.cpp
  SeparateStorage.cpp
  Verifier.cpp
  Ast/Assignments.cpp
  Ast/Ast.cpp
  Ast/Buffers.cpp
  Ast/Formula.cpp
  Ast/Guard.cpp
  Ast/Loops.cpp
  Emit/Emit.cpp
  Emit/EmitAssignment.cpp
  Emit/EmitGuard.cpp
  Emit/Emitter.cpp
  Emit/RunReport.cpp
  Normalize/Accumulators.cpp
  Normalize/Extrema.cpp
  Normalize/WorkArrays.cpp
  Plan/Computation.cpp
  Plan/Cores.cpp
  Plan/Cost.cpp
  Plan/Machine.cpp
  Plan/Orders.cpp
  Plan/Packing.cpp
  Plan/Plan.cpp
  Plan/Planner.cpp
  Plan/RegisterTiles.cpp
  Plan/Splitting.cpp
  Plan/Storage.cpp
  Plan/Survey.cpp
  Plan/TimeTiles.cpp
  Plan/Traffic.cpp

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
