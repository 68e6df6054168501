//===- Caches.cpp - Fill caches and write them back -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::polly;

static void leaveAlone(AstNode &For) { For.Treatment = AstNode::LeaveAlone; }

/// Whether the two reads differ in any bit.
static const Expr *differ(const Expr *First, const Expr *Second,
                          std::deque<Expr> &Exprs) {
  auto Apply = [&](unsigned Opcode, Type *Ty, ArrayRef<const Expr *> Operands) {
    Expr &Result = Exprs.emplace_back(Expr::Operation, Ty);
    Result.Opcode = Opcode;
    Result.Operands.assign(Operands.begin(), Operands.end());
    return &Result;
  };
  LLVMContext &Context = First->Ty->getContext();
  Type *Bits = Type::getIntNTy(Context, First->Ty->getScalarSizeInBits());
  Expr &True = Exprs.emplace_back(Expr::LiveIn, Type::getInt1Ty(Context));
  True.Source = ConstantInt::getTrue(Context);
  return Apply(Instruction::Xor, True.Ty,
               {Apply(Instruction::ICmp, True.Ty,
                      {Apply(Instruction::BitCast, Bits, First),
                       Apply(Instruction::BitCast, Bits, Second)}),
                &True});
}

/// \p Cells has the subscripts of the buffer but for the last, and the counter
/// that the lanes of the first use follow.
AstNode Lowering::copyCache(const Cache &C, const Layout &L, const Set &Cells,
                            CacheCopy Job, State Here) {
  const auto &[User, Sample] = C.Uses[0];
  unsigned Rank = C.Slopes.size();
  auto CellsOutside = [&](unsigned Dimension) {
    return Cells.projectOut([&](Var V) {
      return V.K == Var::Temporary && V.Index >= Dimension && V.Index < Rank;
    });
  };

  auto CopyOne = [&, User = User, Sample = Sample](ArrayRef<Var> Place,
                                                   State At) {
    Access InMemory = *Sample;
    InMemory.Alignment = Align(1);
    for (auto [Subscript, Own, Slope] :
         zip(InMemory.Subscripts, Place, C.Slopes))
      Subscript = Aff(Own) + Aff(C.Lanes[*User].Position) * Slope;
    Access InCache = InMemory;
    Cache Redirection = C;
    Redirection.Uses = {{User, &InCache}};
    At.Cached = {{&Redirection, L}};
    Expr &Old = Out.Exprs.emplace_back(Expr::Read, Sample->Ty),
         &New = Out.Exprs.emplace_back(Old);
    Old.Cell = &InMemory;
    New.Cell = &InCache;
    AstNode Copy = assign(
        Job == Fill ? Request{User, &Old, nullptr, &InCache, {}}
                    : Request{User,
                              &New,
                              Job == WriteBack ? nullptr
                                               : differ(&Old, &New, Out.Exprs),
                              &InMemory,
                              {}},
        At.Instances.at(User->Id), At);
    Old.Cell = New.Cell = const_cast<Access *>(Sample);
    return Copy;
  };
  auto CopyFrom = [&, Id = User->Id](auto &Self, SmallVector<Var, 4> Place,
                                     State At) -> AstNode {
    if (Place.size() == Rank && At.Tile)
      return CopyOne(Place, std::move(At));
    if (Place.size() == Rank) {
      Var Lane = newTime(At);
      At.Instances.at(Id) &=
          equals(Aff(C.Lanes[Info.N.Statements[Id]].Position), Lane);
      return scan(
          Lane, At, [&](const State &Inner) { return CopyOne(Place, Inner); },
          leaveAlone);
    }
    Place.push_back(newTime(At));
    Set Own = CellsOutside(Place.size());
    for (auto [Dimension, Time] : enumerate(Place))
      Own = Own.rename(subscript(Dimension), Time);
    At.Instances.at(Id) &= Own;
    bool IsKept = is_contained(make_first_range(L.Kept), Place.size() - 1);
    At.IsInLongLoop = IsKept;
    return scan(
        Place.back(), At,
        [&](const State &Inner) { return Self(Self, Place, Inner); },
        leaveAlone);
  };

  PlanNode Tile =
      PlanNode::tile(Axis(), C.Lanes, C.LanesPerVector, PlanNode::leaf(User));
  auto CopyTile = [&](const State &At) {
    return lockstep(Tile, Computing, false, true, At, [&](const State &Inner) {
      return CopyFrom(CopyFrom, {}, Inner);
    });
  };
  Here.Instances = {{User->Id, CellsOutside(0)}};
  Here.IsBorder = true;
  if (C.Lanes.SizePerScale || Info[Sample].isContiguous(*C.Lanes[*User].Depth))
    return CopyTile(Here);

  // Lanes that lie apart take much code, and each is a stream of its own.
  Tile.Lanes = C.Lanes.inBlocks(C.LanesPerVector, newTime(Here).Index);
  Here.Instances.at(User->Id) &= Tile.Lanes.block(*User);
  return scan(
      Tile.Lanes.Time, Here,
      [&](const State &Inner) {
        // Branches are faster than a masked scatter.
        return Job == WriteBackChanges ? CopyFrom(CopyFrom, {}, Inner)
                                       : CopyTile(Inner);
      },
      leaveAlone);
}

void Lowering::provideCache(const Cache &C, State &Here,
                            std::vector<AstNode> &Before,
                            std::vector<AstNode> &After) {
  unsigned Rank = C.Slopes.size();
  Set Used = Set::empty(), Written = Set::empty();
  CacheCopy Back = WriteBack;
  for (const Cache::Use &U : C.Uses) {
    auto Instances = Here.Instances.find(U.By->Id);
    if (Instances == Here.Instances.end())
      continue;
    Set Own = Instances->second & U.Cell->Domain & Here.Context;
    for (auto [Dimension, Subscript] : enumerate(C.placeOf(U)))
      Own &= equals(subscript(Dimension), Subscript);
    Own = Own.projectOut(isCounter);
    Used = (Used | Own).coalesce();
    if (!U.writes())
      continue;
    Written = (Written | Own).coalesce();
    // A cell that the program leaves alone may not be ours to write.
    if (!testsLeft(*U.By, Here.Assumed).empty())
      Back = WriteBackChanges;
  }
  if (Used.isEmpty())
    return;

  Var Lane = subscript(Rank);
  auto IsLane = [&](Var V) { return V == Lane; };
  Layout L = addLayout("cached." + C.array().Name, C.Uses[0].Cell->Ty,
                       Used.projectOut(IsLane) & (Lane >= 0) &
                           (Lane < Aff(C.Lanes.width())),
                       Rank + 1, Here.Context, Before);
  Set Tie = equals(Lane, C.placeOf(C.Uses[0]).back());
  Before.push_back(
      copyCache(C, L, (Used & Tie).projectOut(IsLane), Fill, Here));
  if (!Written.isEmpty())
    After.push_back(
        copyCache(C, L, (Written & Tie).projectOut(IsLane), Back, Here));
  Here.Cached.emplace_back(&C, std::move(L));
}
