//===- Fronts.cpp - Tiles whose lanes run behind each other ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Fronts.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Certainty.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::polly;

/// The rows, and the columns, by which the taps of a window may differ.
static constexpr int64_t MaxReach = 4;

std::pair<const Window *, const Window::Tap *>
Front::find(const Access *A) const {
  for (const Window &W : Windows)
    for (const Window::Tap &T : W.Taps)
      if (T.Cell == A)
        return {&W, &T};
  return {};
}

static Linear substitute(Linear L, Var V, const Linear &Value) {
  int64_t Factor = L[V];
  L.Coefficients.erase(V);
  L.add(Factor, Value);
  return L;
}

/// Whether the address of any one lane is easy to find.
static bool hasPlainRow(const Access &A) {
  return !A.Row || A.Row->K == Expr::Hoisted ||
         (A.Row->K == Expr::Read && !A.Row->Cell->Target->IsWritten &&
          hasPlainRow(*A.Row->Cell) &&
          !(A.Row->Cell->Row && A.Row->Cell->Row->OnlyIf));
}

namespace {
/// Until the lag is known, the offset of a tap is its distance in columns.
class WindowFinder {
public:
  WindowFinder(const Region &At, Front &Out)
      : At(At), Info(At.Info), Out(Out), Row(Var::counter(Out.rowDepth())),
        Column(Var::counter(Out.columnDepth())) {}

  /// Fails if some access could be made only lane by lane.
  bool run(ArrayRef<const Access *> Held);

private:
  bool join(Window &W, const Statement *S, const Access *A) const;
  bool open(const Statement *S, const Access *A);
  bool place(const Statement *S, const Access *A);
  void settle(Window &W) const;

  const Region &At;
  const Survey &Info;
  Front &Out;
  Var Row, Column;
};
} // namespace

bool WindowFinder::join(Window &W, const Statement *S, const Access *A) const {
  const Access &Like = *W.Taps[0].Cell;
  if (A->Target != Like.Target || A->Ty != Like.Ty || !hasPlainRow(*A))
    return false;
  SmallVector<int64_t, 3> Gaps;
  for (auto [Own, Origin] : zip(A->Subscripts, W.Subscripts)) {
    std::optional<Linear> Gap = Own.linear();
    if (!Gap)
      return false;
    Gap->add(-1, substitute(Origin, Column, Out.Columns[*S].Position));
    // On a boundary, the domain may fix a counter.
    std::optional<int64_t> Least = Gap->Constant;
    if (!Gap->Coefficients.empty() &&
        (!Info[S].Conditional ||
         !(Least = A->Domain.constantMinimum(Aff(*Gap))) ||
         Least != A->Domain.constantMaximum(Aff(*Gap))))
      return false;
    Gaps.push_back(*Least);
  }
  int64_t MaxRows = W.IsTable && A != S->Write ? MaxReach / 2 : 0;
  for (int64_t Rows = -MaxRows; Rows <= MaxRows; ++Rows)
    for (int64_t Columns = -MaxReach; Columns <= MaxReach; ++Columns)
      if (all_of(zip(Gaps, W.Subscripts),
                 [&](auto Pair) {
                   const Linear &L = std::get<1>(Pair);
                   return std::get<0>(Pair) ==
                          Rows * L[Row] + Columns * L[Column];
                 }) &&
          (!Rows || any_of(drop_end(W.Subscripts),
                           [&](const Linear &L) { return L[Row]; })) &&
          all_of(W.Taps, [&](const Window::Tap &T) {
            return std::abs(T.Offset - Columns) <= MaxReach;
          })) {
        W.Taps.push_back({S, A, Rows, Columns});
        return true;
      }
  return false;
}

bool WindowFinder::open(const Statement *S, const Access *A) {
  const AccessDigest &Digest = Info[A];
  Window W{{{S, A, 0, 0}}, {}, bool(Digest.Follows & bit(Row.Index))};
  if (!(Digest.Follows & bit(Column.Index)) || Digest.HasStride ||
      !hasPlainRow(*A) || Digest.Bytes > 8 || !isPowerOf2_64(Digest.Bytes) ||
      8 * Digest.Bytes != A->Ty->getScalarSizeInBits())
    return false;
  Linear Counter{{{Column, 1}}, -Out.Columns[*S].Position.Constant};
  for (const Aff &Subscript : A->Subscripts) {
    std::optional<Linear> Own = Subscript.linear();
    if (!Own)
      return false;
    W.Subscripts.push_back(substitute(*Own, Column, Counter));
  }

  W.IsDense = std::abs(Digest.step(Column.Index).value_or(0)) == Digest.Bytes;
  Out.Windows.push_back(std::move(W));
  return true;
}

bool WindowFinder::place(const Statement *S, const Access *A) {
  const AccessDigest &Digest = Info[A];
  bool IsWritten = Info.writes(At.G, A->Target);
  // A scalar that others see too has cells in a buffer.
  bool IsBuffer =
      A->Target->Scope > At.Depth + 1 &&
      any_of(Info.N.Statements, [&](const Statement &Other) {
        return !is_contained(At.G, &Other) && Info.touches({&Other}, A->Target);
      });
  if (A->Target->isVariable() && !IsBuffer)
    return !IsWritten || A->Target->Scope > At.Depth;
  // A window keeps to one row of a table of rows, so this can have none.
  if (A->Row && (Info.follows(A->Row) & bit(Column.Index)))
    return !Out.Lag;
  // Lanes without a lag are those of any tile.
  if (!Out.Lag &&
      (!(Digest.Follows & bit(Row.Index)) || Digest.isContiguous(Row.Index) ||
       A->Target->Scope > At.Depth))
    return true;
  return any_of(Out.Windows, [&](Window &W) { return join(W, S, A); }) ||
         open(S, A) || (!IsWritten && !(Digest.Follows & bit(Column.Index)));
}

static std::pair<int64_t, int64_t> offsetsOf(const Window &W) {
  auto [Least, Most] =
      std::minmax_element(W.Taps.begin(), W.Taps.end(),
                          [](auto &X, auto &Y) { return X.Offset < Y.Offset; });
  return {Least->Offset, Most->Offset};
}

void WindowFinder::settle(Window &W) const {
  for (Window::Tap &T : W.Taps)
    T.Offset += Out.Lag * T.Rows;
  auto [Least, Most] = offsetsOf(W);
  W.Width = W.IsTable ? Most - Least + 1 : Out.Lag;
  int64_t Origin = Most + 1 - W.Width;
  for (Window::Tap &T : W.Taps)
    T.Offset -= Origin;
  for (Linear &Subscript : W.Subscripts)
    Subscript.Constant += Origin * Subscript[Column];
  // Where a test fails, the cell may have been written ahead of the front.
  auto NeedsOthers = [&](const Window::Tap &T) {
    return T.Cell == T.User->Write && T.User->OnlyIf &&
           any_of(Info.N.Statements, [&](const Statement &Other) {
             return Other.Loops == T.User->Loops &&
                    Other.Write->Target == T.Cell->Target &&
                    !is_contained(At.G, &Other);
           });
  };
  // No dependence tells of an instance that reads the cell which it writes.
  W.IsLoaded = !W.IsTable || W.Taps[0].Cell != W.Taps[0].User->Write ||
               any_of(W.Taps, NeedsOthers) ||
               any_of(W.Taps, [&](const Window::Tap &T) {
                 auto [Written, Write] = Out.find(T.User->Write);
                 return Written == &W && Write != &T && !T.Rows &&
                        T.Offset == Write->Offset;
               });
}

bool WindowFinder::run(ArrayRef<const Access *> Held) {
  // The writes of the inner loops come first, and so give the rows their lanes.
  for (bool IsInner : {true, false})
    for (bool IsWrite : {true, false})
      for (const Statement *S : At.G)
        for (const Access *A : Info[S].Accesses)
          if (IsInner == (S->depth() > At.Depth + 1 &&
                          (Info[A].Follows & bit(Column.Index))) &&
              IsWrite == (A == S->Write) && !Info.isAmong(A, Held) &&
              !place(S, A))
            return false;
  for (const Window &W : Out.Windows)
    if (auto [Least, Most] = offsetsOf(W); !W.IsTable)
      Out.Lag = std::max(Out.Lag, Most - Least + 1);
  for (Window &W : Out.Windows)
    settle(W);

  bool IsCoherent = true;
  Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    const Window *W = Out.find(D.SourceAccess).first;
    IsCoherent &= D.SourceAccess && W == Out.find(D.TargetAccess).first;
    if (W && D.SourceAccess != D.Source->Write)
      Out.Windows[W - Out.Windows.begin()].IsLoaded = true;
  });
  return IsCoherent && !Out.Windows.empty() &&
         all_of(Out.Windows, [&](const Window &W) {
           auto IsCertain = [&](const Window::Tap &T) {
             return !certainInstances(Info.N, *T.User, *T.Cell).isEmpty();
           };
           return any_of(W.Taps, IsCertain) &&
                  all_of(W.Taps, [&](const Window::Tap &T) {
                    return T.Cell != T.User->Write || IsCertain(T);
                  });
         });
}

std::optional<PlanNode> polly::makeFront(const Region &At, const Front &Base) {
  const Survey &Info = At.Info;
  const Machine &M = Info.Target;
  unsigned WidestBits = 8;
  std::vector<PlanNode> Leaves;
  for (const Statement *S : At.G) {
    if (S->depth() > At.Depth + 2 ||
        any_of(Info[S].Nodes, [](const Expr *E) { return E->IsOpaque; }))
      return std::nullopt;
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
    Leaves.push_back(PlanNode::leaf(S));
  }
  // Lanes pass values to each other, which takes vectors of a known length.
  unsigned PerVector =
      bit_floor(M.VectorBits / std::max(M.VScale, 1u) / WidestBits);
  if (PerVector < 2 ||
      !Info.N.Root->getHeader()->getDataLayout().isLittleEndian())
    return std::nullopt;

  Axis Rows = Axis::along(At.G, Base.rowDepth());
  PlanNode Tile = PlanNode::tile(
      Axis(), Rows.inBlocks(PerVector, LaneTile), PerVector,
      PlanNode::loop(Base.Columns, PlanNode::sequence(std::move(Leaves))));
  holdCells(Info, Tile, outside(At.Depth));
  auto Own = std::make_shared<Front>(Base);
  PlanNode &Steps = Tile.Children[0];
  if (!WindowFinder(At, *Own).run(Steps.Held))
    return std::nullopt;
  constexpr unsigned MaxChunk = 16;
  Own->Chunk = std::min(PerVector, MaxChunk);
  for (auto &Entry : Steps.Scan.Coordinates)
    Entry.second.Position.add(Own->Lag, {{{Var::counter(At.Depth), 1}}});
  Tile.Stagger = Own;
  return Tile;
}
