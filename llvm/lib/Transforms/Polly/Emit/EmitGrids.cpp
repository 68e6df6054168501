//===- EmitGrids.cpp - The steps between the rows of a table --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GuardEmitter.h"

using namespace llvm;
using namespace llvm::polly;

/// Takes the origin and the steps from a corner of the table, and checks all
/// other entries against them.
void GuardEmitter::checkGrids() {
  for (const Grid &Rows : E.N.Assumed.Grids) {
    Value *Table = invariant(Rows.Table);
    auto Load = [&](Value *From, unsigned Level, Value *Entry) {
      Value *Bytes =
          B.CreateAdd(B.CreateMul(Entry, B.getInt64(Rows.Strides[Level])),
                      B.getInt64(Rows.Offsets[Level]));
      return B.CreateFreeze(B.CreateAlignedLoad(
          B.getPtrTy(), B.CreatePtrAdd(From, Bytes), Align(1)));
    };
    Value *Origin = nullptr, *Steps[2];
    auto OffsetOf = [&](Value *R, Value *C) {
      return B.CreateAdd(B.CreateMul(R, Steps[0]), B.CreateMul(C, Steps[1]));
    };
    for (const Grid::Box &Entries : Rows.Entries) {
      Value *First[2], *Last[2], *Second[2];
      for (unsigned Level : {0, 1}) {
        First[Level] = polynomial(Entries[Level].first);
        Last[Level] = polynomial(Entries[Level].second);
        require(B.CreateICmpSLE(First[Level], Last[Level]), Outcome::Small);
        Second[Level] = B.CreateBinaryIntrinsic(
            Intrinsic::smin, B.CreateAdd(First[Level], B.getInt64(1)),
            Last[Level]);
      }
      if (!Origin) {
        auto At = [&](Value *R, Value *C) {
          return toInteger(Load(Load(Table, 0, R), 1, C));
        };
        Value *Corner = At(First[0], First[1]);
        Steps[0] = B.CreateSub(At(Second[0], First[1]), Corner);
        Steps[1] = B.CreateSub(At(First[0], Second[1]), Corner);
        Origin = B.CreateSub(Corner, OffsetOf(First[0], First[1]));
      }
      AllocaInst *Misfits = E.newLocal(B.getInt64Ty(), "misfits");
      E.emitLoop(First[0], Last[0], [&](Value *R) {
        Value *Plane = Load(Table, 0, R);
        B.CreateStore(B.getInt64(0), Misfits);
        E.emitLoop(First[1], Last[1], [&](Value *C) {
          Value *Off = B.CreateXor(toInteger(Load(Plane, 1, C)),
                                   B.CreateAdd(Origin, OffsetOf(R, C)));
          B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt64Ty(), Misfits), Off),
                        Misfits);
        });
        require(B.CreateIsNull(B.CreateLoad(B.getInt64Ty(), Misfits)),
                Outcome::Shape);
      });
    }
    // The rows may well be objects of their own.
    Invariants[Rows.Origin] = B.CreateIntToPtr(Origin, B.getPtrTy());
    for (unsigned Level : {0, 1})
      Invariants[Rows.Steps[Level]] = Steps[Level];
  }
}
