//===- Scratch.cpp - Memory for the buffers of a nest ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"
#include "llvm/Transforms/Polly/Plan/Machine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// Object files of different releases share these. A new layout needs new
/// names.
static constexpr StringLiteral ClaimName = "__polly_claim_scratch",
                               ReleaseName = "__polly_release_scratch",
                               UnloadName = "__polly_unload_scratch",
                               SlotsName = "__polly_scratch_slots",
                               ArenasName = "__polly_scratch_arenas";

namespace {

/// How Linux is called directly, which leaves errno alone.
struct SystemCalls {
  Triple::ArchType Arch;
  StringLiteral Instruction, Registers;
  unsigned Map, Unmap;
};

constexpr SystemCalls KnownCalls[] = {
    {Triple::x86_64, "syscall",
     "={rax},{rax},{rdi},{rsi},{rdx},{r10},{r8},{r9},~{rcx},~{r11},~{flags},~{"
     "memory}",
     9, 11},
    {Triple::aarch64, "svc #0",
     "={x0},{x8},{x0},{x1},{x2},{x3},{x4},{x5},~{memory}", 222, 215},
    {Triple::riscv64, "ecall",
     "={x10},{x17},{x10},{x11},{x12},{x13},{x14},{x15},~{memory}", 222, 215}};

/// Defines the table and its functions in one module.
class ScratchRuntime {
public:
  explicit ScratchRuntime(Function &User);
  void define();

private:
  enum Field { Owner, Block, Size };

  bool isShared() const {
    return Target.isX86() || Target.isAArch64() || Target.isRISCV64();
  }
  void share(GlobalObject &G);
  GlobalVariable *addZeros(StringRef Name, uint64_t Bytes);
  Function *begin(StringRef Name, Type *Result, ArrayRef<Type *> Parameters);
  void when(Value *Condition, function_ref<void()> Then);
  void forEachSlot(function_ref<void(Value *, Value *)> Visit);
  Value *field(Value *Slot, Field Which);
  Value *load(Value *Slot, Field Which);
  void store(Value *Content, Value *Slot, Field Which);
  Value *tryToTake(Value *Slot, Value *Ticket);
  void giveUp(Value *Slot);
  Value *callSystem(unsigned Number, ArrayRef<Value *> Arguments);
  void unmap(Value *Slot);
  Value *map(Value *Slot, Value *Bytes);
  void defineClaim();
  void defineRelease();
  void defineUnload();

  const Function &User;
  Module &M;
  Triple Target;
  IRBuilder<> B;
  IntegerType *Word;
  /// Null where memory cannot be mapped. Then each slot has an arena.
  const SystemCalls *Linux = nullptr;
  unsigned NumSlots = 4, NumArenas = 4;
  GlobalVariable *Slots = nullptr, *Arenas = nullptr;
};

} // namespace

static bool hasFeature(const Function &F, StringRef Feature) {
  return is_contained(
      split(F.getFnAttribute("target-features").getValueAsString(), ','),
      Feature);
}

ScratchRuntime::ScratchRuntime(Function &User)
    : User(User), M(*User.getParent()), Target(M.getTargetTriple()),
      B(M.getContext()), Word(M.getDataLayout().getIntPtrType(M.getContext())) {
  for (const SystemCalls &Calls : KnownCalls)
    if (Target.isOSLinux() && Target.getArch() == Calls.Arch &&
        Word->getBitWidth() == 64) {
      Linux = &Calls;
      NumSlots = 256;
      NumArenas = 1;
    }
}

/// Leaves one copy in each program or shared library, which is not exported.
void ScratchRuntime::share(GlobalObject &G) {
  G.setLinkage(GlobalValue::LinkOnceODRLinkage);
  G.setVisibility(GlobalValue::HiddenVisibility);
  if (Target.supportsCOMDAT())
    G.setComdat(M.getOrInsertComdat(G.getName()));
}

GlobalVariable *ScratchRuntime::addZeros(StringRef Name, uint64_t Bytes) {
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Type *Ty = ArrayType::get(B.getInt8Ty(), Bytes);
  auto *G = new GlobalVariable(M, Ty, /*isConstant=*/false,
                               GlobalValue::ExternalLinkage,
                               Constant::getNullValue(Ty), Name);
  G->setAlignment(Align(Machine::LineBytes));
  share(*G);
  // Mach-O would store a weak variable in the file, zeros and all.
  if (Target.isOSBinFormatMachO())
    G->setLinkage(GlobalValue::CommonLinkage);
  return G;
}

/// The copy that the linker picks must run wherever any caller does, so it uses
/// no optional instruction. Where we do not know which those are, it is local.
Function *ScratchRuntime::begin(StringRef Name, Type *Result,
                                ArrayRef<Type *> Parameters) {
  Function *F = Function::createWithDefaultAttr(
      FunctionType::get(Result, Parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, User.getAddressSpace(), Name, &M);
  F->addFnAttr(Attribute::NoInline);
  F->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  auto UseOnly = [&](StringRef Cpu, StringRef Features) {
    F->addFnAttr("target-cpu", Cpu);
    F->addFnAttr("target-features", Features);
    share(*F);
  };
  if (Target.isX86())
    UseOnly(Target.isArch64Bit() ? "x86-64" : "i686", "");
  else if (Target.isAArch64())
    UseOnly("generic", "-outline-atomics");
  else if (Target.isRISCV64())
    UseOnly("generic-rv64",
            hasFeature(User, "+d") ? "+64bit,+a,+d,+f" : "+64bit,+a");
  return F;
}

/// \p Then may end in a return.
void ScratchRuntime::when(Value *Condition, function_ref<void()> Then) {
  Function *F = B.GetInsertBlock()->getParent();
  BasicBlock *Yes = BasicBlock::Create(M.getContext(), "", F),
             *After = BasicBlock::Create(M.getContext(), "", F);
  B.CreateCondBr(Condition, Yes, After);
  B.SetInsertPoint(Yes);
  Then();
  if (!B.GetInsertBlock()->getTerminator())
    B.CreateBr(After);
  B.SetInsertPoint(After);
}

/// Visits the number and the address of each.
void ScratchRuntime::forEachSlot(function_ref<void(Value *, Value *)> Visit) {
  BasicBlock *Before = B.GetInsertBlock(),
             *Header =
                 BasicBlock::Create(M.getContext(), "", Before->getParent());
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Number = B.CreatePHI(Word, 2);
  Number->addIncoming(ConstantInt::get(Word, 0), Before);
  Visit(Number,
        B.CreatePtrAdd(
            Slots,
            B.CreateMul(Number, ConstantInt::get(Word, Machine::LineBytes))));
  Value *Next = B.CreateAdd(Number, ConstantInt::get(Word, 1));
  when(B.CreateICmpULT(Next, ConstantInt::get(Word, NumSlots)), [&] {
    Number->addIncoming(Next, B.GetInsertBlock());
    B.CreateBr(Header);
  });
}

Value *ScratchRuntime::field(Value *Slot, Field Which) {
  return B.CreateConstGEP1_32(Word, Slot, Which);
}

// These are volatile, so that a slot makes sense wherever a longjmp leaves it.
Value *ScratchRuntime::load(Value *Slot, Field Which) {
  return B.CreateLoad(Word, field(Slot, Which), /*isVolatile=*/true);
}

void ScratchRuntime::store(Value *Content, Value *Slot, Field Which) {
  B.CreateStore(Content, field(Slot, Which), /*isVolatile=*/true);
}

/// Gives the earlier owner, who stays unless there was none.
Value *ScratchRuntime::tryToTake(Value *Slot, Value *Ticket) {
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(field(Slot, Owner), ConstantInt::get(Word, 0),
                            Ticket, MaybeAlign(), AtomicOrdering::Acquire,
                            AtomicOrdering::Acquire),
      0);
}

void ScratchRuntime::giveUp(Value *Slot) {
  B.CreateAlignedStore(ConstantInt::get(Word, 0), field(Slot, Owner),
                       Align(Word->getBitWidth() / 8))
      ->setAtomic(AtomicOrdering::Release);
}

Value *ScratchRuntime::callSystem(unsigned Number,
                                  ArrayRef<Value *> Arguments) {
  SmallVector<Value *, 7> All{B.getInt64(Number)};
  append_range(All, Arguments);
  All.resize(7, B.getInt64(0));
  return B.CreateCall(
      InlineAsm::get(FunctionType::get(Word, SmallVector<Type *, 7>(7, Word),
                                       /*isVarArg=*/false),
                     Linux->Instruction, Linux->Registers,
                     /*hasSideEffects=*/true),
      All);
}

void ScratchRuntime::unmap(Value *Slot) {
  Value *Bytes = load(Slot, Size);
  when(B.CreateIsNotNull(Bytes), [&] {
    store(B.getInt64(0), Slot, Size);
    callSystem(Linux->Unmap, {load(Slot, Block), Bytes});
  });
}

/// Gives \p Slot at least \p Bytes. Returns whether it has them.
Value *ScratchRuntime::map(Value *Slot, Value *Bytes) {
  constexpr uint64_t ReadAndWrite = 3, PrivateAndAnonymous = 0x22;
  when(B.CreateICmpULT(load(Slot, Size), Bytes), [&] {
    unmap(Slot);
    Value *Length =
        B.CreateBinaryIntrinsic(Intrinsic::umax, Bytes, B.getInt64(ArenaBytes));
    Value *Start = callSystem(
        Linux->Map, {B.getInt64(0), Length, B.getInt64(ReadAndWrite),
                     B.getInt64(PrivateAndAnonymous), B.getInt64(-1)});
    when(B.CreateIsNotNeg(Start), [&] {
      store(Start, Slot, Block);
      store(Length, Slot, Size);
    });
  });
  return B.CreateIsNotNull(load(Slot, Size));
}

void ScratchRuntime::defineClaim() {
  PointerType *Pointer = B.getPtrTy();
  Function *F = begin(ClaimName, Pointer, {Word, Pointer});
  Value *Bytes = F->getArg(0), *Ticket = F->getArg(1),
        *Self = B.CreatePtrToInt(Ticket, Word),
        *Arena = ConstantInt::get(Word, ArenaBytes);
  forEachSlot([&](Value *Number, Value *Slot) {
    Value *Earlier = tryToTake(Slot, Self);
    when(B.CreateOr(B.CreateIsNull(Earlier), B.CreateICmpEQ(Earlier, Self)),
         [&] {
           B.CreateStore(Slot, Ticket);
           when(B.CreateAnd(
                    B.CreateICmpULT(Number, ConstantInt::get(Word, NumArenas)),
                    B.CreateICmpULE(Bytes, Arena)),
                [&] {
                  B.CreateRet(
                      B.CreatePtrAdd(Arenas, B.CreateMul(Number, Arena)));
                });
           if (Linux)
             when(map(Slot, Bytes), [&] {
               B.CreateRet(B.CreateIntToPtr(load(Slot, Block), Pointer));
             });
           giveUp(Slot);
           B.CreateRet(ConstantPointerNull::get(Pointer));
         });
  });
  B.CreateRet(ConstantPointerNull::get(Pointer));
}

/// A slot keeps memory of the usual size, since new pages are slow to touch.
void ScratchRuntime::defineRelease() {
  Function *F = begin(ReleaseName, B.getVoidTy(), B.getPtrTy());
  Value *Slot = B.CreateLoad(B.getPtrTy(), F->getArg(0));
  if (Linux)
    when(B.CreateICmpUGT(load(Slot, Size), B.getInt64(ArenaBytes)),
         [&] { unmap(Slot); });
  giveUp(Slot);
  B.CreateRetVoid();
}

/// Without this, each dlclose would lose what the slots have kept.
void ScratchRuntime::defineUnload() {
  Function *F = begin(UnloadName, B.getVoidTy(), {});
  forEachSlot([&](Value *, Value *Slot) {
    when(B.CreateIsNotNull(load(Slot, Size)), [&] {
      when(B.CreateIsNull(tryToTake(Slot, B.getInt64(1))), [&] {
        unmap(Slot);
        giveUp(Slot);
      });
    });
  });
  B.CreateRetVoid();
  appendToGlobalDtors(M, F, /*Priority=*/65535, F);
}

void ScratchRuntime::define() {
  // At link time, earlier definitions may have been made local, and then fitted
  // to their callers.
  for (StringRef Name :
       {ClaimName, ReleaseName, UnloadName, SlotsName, ArenasName})
    if (GlobalValue *Earlier = M.getNamedValue(Name);
        Earlier && Earlier->hasLocalLinkage() && isShared())
      Earlier->setName(Name + ".earlier");
  if (M.getFunction(ClaimName) && M.getFunction(ReleaseName))
    return;
  Slots = addZeros(SlotsName, NumSlots * Machine::LineBytes);
  Arenas = addZeros(ArenasName, NumArenas * ArenaBytes);
  if (!M.getFunction(ClaimName))
    defineClaim();
  if (!M.getFunction(ReleaseName))
    defineRelease();
  if (Linux && !M.getFunction(UnloadName))
    defineUnload();
}

bool polly::canEmitScratch(const Function &F) {
  // A bare machine has no room for an arena, nor has the tiny code model. Code
  // in a section of its own may be unable to call out of it.
  const Module &M = *F.getParent();
  Triple Target(M.getTargetTriple());
  return Target.getOS() != Triple::UnknownOS &&
         M.getCodeModel() != CodeModel::Tiny && !hasMatrixState(F) &&
         !F.hasSection() && (!Target.isRISCV() || hasFeature(F, "+a"));
}

static CallInst *callScratch(IRBuilder<> &B, StringRef Name,
                             ArrayRef<Value *> Arguments) {
  Function &User = *B.GetInsertBlock()->getParent();
  ScratchRuntime(User).define();
  CallInst *Call = B.CreateCall(User.getParent()->getFunction(Name), Arguments);
  Call->setDoesNotThrow();
  return Call;
}

Value *polly::emitClaim(IRBuilder<> &B, Value *Bytes, Value *Ticket) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  CallInst *Call = callScratch(
      B, ClaimName, {B.CreateTrunc(Bytes, B.getIntPtrTy(DL)), Ticket});
  Call->addRetAttr(
      Attribute::getWithAlignment(B.getContext(), Align(Machine::LineBytes)));
  return Call;
}

void polly::emitRelease(IRBuilder<> &B, Value *Ticket) {
  callScratch(B, ReleaseName, Ticket);
}
