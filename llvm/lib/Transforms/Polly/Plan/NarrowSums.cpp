//===- NarrowSums.cpp - Sums that suit a dot-product instruction ----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Polly/Plan/Plan.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"

using namespace llvm;
using namespace llvm::polly;

static std::optional<NarrowSum::Factor>
asFactor(const Survey &Info, const Expr *E, unsigned Term, bool &Negates) {
  NarrowSum::Factor Result;
  if (E->Opcode == Instruction::Add || E->Opcode == Instruction::Sub) {
    Result.SubtractsOffset = E->Opcode == Instruction::Sub;
    bool IsSwapped = Info.follows(E->Operands[1]) & bit(Term);
    Result.Offset = E->Operands[!IsSwapped];
    E = E->Operands[IsSwapped];
    Negates ^= IsSwapped && Result.SubtractsOffset;
    if (Info.follows(Result.Offset) & bit(Term))
      return std::nullopt;
  }
  if (E->Opcode != Instruction::SExt && E->Opcode != Instruction::ZExt)
    return std::nullopt;
  Result.Narrow = E->Operands[0];
  Result.IsSigned = E->Opcode == Instruction::SExt;
  if (!(Info.follows(E) & bit(Term)) || !(Result.Narrow->Ty->isIntegerTy(8) ||
                                          Result.Narrow->Ty->isIntegerTy(16)))
    return std::nullopt;
  return Result;
}

static std::optional<DotInstruction> findDot(const Survey &Info, bool AreBytes,
                                             bool AreUnsigned) {
  const Function &F = *Info.N.Root->getHeader()->getParent();
  Triple Target(F.getParent()->getTargetTriple());
  auto Has = [&](StringRef Feature) {
    return is_contained(
        split(F.getFnAttribute("target-features").getValueAsString(), ','),
        Feature);
  };
  unsigned Bits = Info.Target.VScale ? 0 : Info.Target.VectorBits;
  if (Target.getArch() == Triple::aarch64 && Bits == 128 && AreBytes &&
      Has("+dotprod"))
    return DotInstruction{AreUnsigned ? Intrinsic::aarch64_neon_udot
                                      : Intrinsic::aarch64_neon_sdot,
                          8,
                          {!AreUnsigned, !AreUnsigned},
                          true};
  if (!Target.isX86() || !is_contained({128u, 256u, 512u}, Bits) ||
      !Has(Bits == 128   ? "+sse2"
           : Bits == 256 ? "+avx2"
                         : "+avx512bw"))
    return std::nullopt;
  using namespace Intrinsic;
  static constexpr ID Bytes[] = {x86_avx512_vpdpbusd_128,
                                 x86_avx512_vpdpbusd_256,
                                 x86_avx512_vpdpbusd_512},
                      Words[] = {x86_avx512_vpdpwssd_128,
                                 x86_avx512_vpdpwssd_256,
                                 x86_avx512_vpdpwssd_512},
                      Pairs[] = {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd,
                                 x86_avx512_pmaddw_d_512};
  unsigned Width = Log2_32(Bits / 128);
  if (!(Has("+avx512vnni") && (Bits == 512 || Has("+avx512vl"))) &&
      !(Has("+avxvnni") && Bits < 512))
    return DotInstruction{Pairs[Width], 16, {true, true}, false};
  return AreBytes ? DotInstruction{Bytes[Width], 8, {false, true}, true}
                  : DotInstruction{Words[Width], 16, {true, true}, true};
}

std::optional<NarrowSum> polly::findNarrowSum(const Survey &Info,
                                              const Statement &S) {
  const Expr *Sum = S.Stored;
  if (!Sum->Ty->isIntegerTy(32) || S.OnlyIf ||
      (Sum->Opcode != Instruction::Add && Sum->Opcode != Instruction::Sub))
    return std::nullopt;
  NarrowSum Result;
  Result.Subtracts = Sum->Opcode == Instruction::Sub;
  bool IsSwapped =
      !Result.Subtracts && Sum->Operands[0]->Opcode == Instruction::Mul;
  Result.Running = Sum->Operands[IsSwapped];
  const Expr *Product = Sum->Operands[!IsSwapped];
  DepthMask Summed = outside(S.depth()) & ~Info[S.Write].Follows;
  if (!Summed)
    return std::nullopt;
  unsigned Term = Result.Depth = Log2_32(Summed);
  // A short loop would leave most groups of terms half empty.
  if (Product->Opcode != Instruction::Mul || !Result.Running->Cell ||
      !Result.Running->Cell->isObviouslySameCell(*S.Write) ||
      Info.isTiny(S.Loops[Term]) || Info[S.Loops[Term]].IsWindow)
    return std::nullopt;
  auto &[X, Y] = Result.Factors;
  for (auto [Factor, Operand] : zip(Result.Factors, Product->Operands)) {
    std::optional<NarrowSum::Factor> Found =
        asFactor(Info, Operand, Term, Result.Subtracts);
    if (!Found || is_contained(postOrder(Operand), Result.Running))
      return std::nullopt;
    Factor = *Found;
  }
  std::optional<DotInstruction> Dot = findDot(
      Info, X.Narrow->Ty->isIntegerTy(8) && Y.Narrow->Ty->isIntegerTy(8),
      !X.IsSigned && !Y.IsSigned);
  if (!Dot)
    return std::nullopt;
  if (X.IsSigned && !Y.IsSigned)
    std::swap(X, Y);
  Result.Dot = *Dot;
  return Result;
}

std::optional<NarrowSum> polly::findNarrowSum(const Survey &Info,
                                              const Statement &S,
                                              const PlanNode &Tile) {
  if (Tile.Packs.size() < 2 ||
      32 * Tile.LanesPerVector != Info.Target.VectorBits)
    return std::nullopt;
  std::optional<NarrowSum> Result = findNarrowSum(Info, S);
  for (bool AlongLanes : {false, true})
    if (Result && none_of(Tile.Packs, [&](const Pack &P) {
          return P.User == &S && P.AlongLanes == AlongLanes &&
                 (P.Operand == Result->Factors[0].Narrow ||
                  P.Operand == Result->Factors[1].Narrow);
        }))
      return std::nullopt;
  // The terms of one statement only can go in groups.
  if (count_if(Tile.Statements, [&](const Statement *Other) {
        return Result && Other->commonDepth(S) > Result->Depth &&
               Other->depth() >= S.depth();
      }) != 1)
    return std::nullopt;
  return Result;
}
