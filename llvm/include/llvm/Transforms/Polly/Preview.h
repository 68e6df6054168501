//===- Preview.h - What LLVM would make of the loops ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PREVIEW_H
#define LLVM_TRANSFORMS_POLLY_PREVIEW_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

namespace llvm {

class Loop;

namespace polly {

/// Runs LLVM's loop passes and its vectorizer on a copy of a function, and
/// notes what becomes of each loop.
class Preview {
public:
  struct Fate {
    /// A sum is vectorized in order, which takes its multiply-adds apart.
    bool HasOrderedSum = false;
    /// The most lanes that any version of it gets. Zero if it is gone:
    /// unrolled, or replaced by a formula or a block copy.
    unsigned Lanes = 0;
    /// The vectors of one iteration, and the lanes of a narrower loop that
    /// follows.
    uint8_t Interleaving = 1, EpilogueLanes = 1;
    /// Of any element that its vectors compute with.
    uint8_t WidestBits = 0;
    /// How its vectors reach cells that lie apart. If never, they are for a
    /// stride of one.
    enum : uint8_t { Never, ByLane, Gathers } Reaches = Never;
  };

  /// Given \p Only, it looks at that nest alone, apart from its surroundings.
  Preview(Function &F, FunctionAnalysisManager &FAM, unsigned OptLevel,
          const Loop *Only = nullptr);
  Fate operator[](const Loop *L) const { return Fates.lookup(L); }

private:
  DenseMap<const Loop *, Fate> Fates;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_PREVIEW_H
