//===- Descriptors.h - Fortran arrays with the usual strides ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The descriptor of an assumed-shape array or a pointer holds a stride in
/// bytes for each dimension. As a rule the first is the size of an element, and
/// the others are multiples of it. Flang has a second version of its innermost
/// loops for that case; a variant has the whole nest in that version alone.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_DESCRIPTORS_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_DESCRIPTORS_H

#include "Variant.h"

namespace llvm::polly {

struct ByteStride {
  LoadInst *Load;
  uint64_t ElementSize;
  bool IsFirst;
};

/// Those in the addresses of \p Root, unless it is flang's version for the
/// unusual case.
SmallVector<ByteStride, 4> findByteStrides(const Loop &Root,
                                           const DominatorTree &DT);

/// Rewrites \p Copy on condition that \p Strides are the usual ones.
void assumeUsualStrides(Variant &Copy, ArrayRef<ByteStride> Strides);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_DESCRIPTORS_H
