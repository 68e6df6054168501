//===- Windows.cpp - The check of a front's windows -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Windows.h"
#include "llvm/Analysis/Polly/Certainty.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether the tile is one loop of straight code, in the order that the windows
/// assume.
static bool stepsAsSaid(const PlanNode &Tile, const Front &F) {
  const PlanNode &Steps = Tile.Children[0];
  if (Tile.Rows.Size > 1 || Tile.Lanes.Size != Tile.LanesPerVector ||
      Tile.Lanes.SizePerScale || !Tile.Packs.empty() ||
      Steps.K != PlanNode::Loop || Steps.Scan.Size > 1 || Steps.NumTests ||
      Steps.Listed || (F.IsCrosswise && F.Lag) || !Tile.Caches.empty() ||
      !Steps.Caches.empty())
    return false;
  bool IsStraight = true;
  Steps.Children[0].walk([&](const PlanNode &Node) {
    IsStraight &= Node.K != PlanNode::Loop && Node.Held.empty() &&
                  Node.Caches.empty() && Node.Filters.empty() && !Node.NumTests;
  });
  Aff Row = Var::counter(F.rowDepth());
  return IsStraight && all_of(Tile.Statements, [&](const Statement *S) {
           return S->Domain.isSubsetOf(
               equals(Aff(Tile.Lanes[*S].Position), Row) &
               equals(Aff(Steps.Scan[*S].Position),
                      Aff(F.Columns[*S].Position) + Row * F.Lag));
         });
}

static Aff subscriptAt(const Front &F, Linear Subscript, const Aff &Row,
                       const Aff &Column) {
  Var OfRow = Var::counter(F.rowDepth()),
      OfColumn = Var::counter(F.columnDepth());
  Aff Moving = Row * Subscript[OfRow] + Column * Subscript[OfColumn];
  Subscript.Coefficients.erase(OfRow);
  Subscript.Coefficients.erase(OfColumn);
  return Moving + Aff(Subscript);
}

/// Whether no two places of \p W hold one cell, or a part of it, at once.
static bool holdsCellsOnce(const Front &F, const Window &W) {
  Var Row{Var::Temporary, 0}, Column{Var::Temporary, 1};
  Set Same = Set::universe();
  for (const Linear &Subscript : W.Subscripts) {
    int64_t Width =
        &Subscript == &W.Subscripts.back() ? W.Taps[0].Cell->Width : 1;
    Aff Here = subscriptAt(F, Subscript, 0, 0),
        There = subscriptAt(F, Subscript, Row, Column);
    Same &= (There < Here + Width) & (Here < There + Width);
  }
  return Same.isSubsetOf(W.IsTable ? equals(Row, 0) & equals(Column, 0)
                                   : equals(Column, 0));
}

static bool verifyTap(const Nest &N, const Front &F, const Window &W,
                      const Window::Tap &T) {
  const Access &Like = *W.Taps[0].Cell;
  if (T.Offset < 0 || T.Offset >= W.Width || (T.Rows && !W.IsTable) ||
      T.Cell->Target != Like.Target || T.Cell->Ty != Like.Ty ||
      F.find(T.Cell).second != &T)
    return false;
  Aff Row = Aff(Var::counter(F.rowDepth())) + T.Rows;
  Aff Column = Aff(F.Columns[*T.User].Position) + (T.Offset - F.Lag * T.Rows);
  for (auto [Own, Subscript] : zip(T.Cell->Subscripts, W.Subscripts))
    if (!T.Cell->Domain.isSubsetOf(
            equals(Own, subscriptAt(F, Subscript, Row, Column))))
      return false;
  const Access &Write = *T.User->Write;
  if (T.Cell == &Write)
    return !T.Rows && holdsCellsOnce(F, W) &&
           Write.Domain.isSubsetOf(certainInstances(N, *T.User, Write));
  // Where it reads the cell that it then writes, there is no dependence.
  Set Updates =
      T.Cell->Domain & T.Cell->overlap(Write, 0, [](Var) { return false; });
  return Updates.isEmpty() || (F.find(&Write).first == &W && W.IsLoaded);
}

/// Whether \p T is a write under a test, and some statement that may write the
/// cell in its place is not in \p Tile.
static bool leavesCellsToOthers(const Nest &N, const PlanNode &Tile,
                                const Window::Tap &T) {
  return T.Cell == T.User->Write && T.User->OnlyIf &&
         any_of(N.Statements, [&](const Statement &Other) {
           return Other.Loops == T.User->Loops &&
                  Other.Write->isObviouslySameCell(*T.Cell) &&
                  !Tile.contains(&Other);
         });
}

bool polly::verifyWindows(const Nest &N, const PlanNode &Tile,
                          ArrayRef<const Dependence *> Open,
                          function_ref<bool(const Access *)> IsCached) {
  const Front &F = *Tile.Stagger;
  if (!stepsAsSaid(Tile, F))
    return false;
  for (const Window &W : F.Windows) {
    bool FollowsRow = any_of(W.Subscripts, [&](const Linear &Subscript) {
      return Subscript[Var::counter(F.rowDepth())];
    });
    // The first tap gives the pointer to the row, for all columns.
    bool ChangesRow =
        W.Taps[0].Cell->Row && W.Subscripts[0][Var::counter(F.columnDepth())];
    if (W.Taps[0].Rows || ChangesRow ||
        (!W.IsTable && (FollowsRow || W.Width != F.Lag || !W.IsLoaded)) ||
        any_of(W.Taps, [&](const Window::Tap &T) {
          return !verifyTap(N, F, W, T) || IsCached(T.Cell) ||
                 any_of(Tile.Children[0].Held,
                        [&](const Access *Held) {
                          return Held->isObviouslySameCell(*T.Cell);
                        }) ||
                 (!W.IsLoaded && leavesCellsToOthers(N, Tile, T));
        }))
      return false;
  }
  return all_of(Open, [&](const Dependence *D) {
    const Window *W = F.find(D->SourceAccess).first;
    return W == F.find(D->TargetAccess).first &&
           (!W || W->IsLoaded || D->SourceAccess == D->Source->Write);
  });
}
