//===- Shapes.h - Array shapes from strides ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_SHAPES_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_SHAPES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Analysis/Polly/Math/Polynomial.h"

namespace llvm::polly {

/// Byte offsets written as subscripts times strides. Any choice is exact; a
/// poor one only makes the check of the shape fail at run time.
///
/// For example, 8*n*i + 8*k and 8*n*i + 8*i give the strides 8*n and 8, and the
/// subscripts [i, k] and [i, i].
struct Shape {
  /// Greatest first. The last is a constant.
  SmallVector<Polynomial, 3> Strides;
  /// For each offset. Linear in the variables that are not parameters.
  SmallVector<SmallVector<Polynomial, 3>, 8> Subscripts;
};

/// \p Granule divides the size of every access.
std::optional<Shape> recoverShape(ArrayRef<Polynomial> Offsets,
                                  int64_t Granule);

/// Takes multiples of \p Stride out of \p Rest, and returns how many.
Polynomial takeMultiples(Polynomial &Rest, const Polynomial &Stride);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_SHAPES_H
