//===- Polly.cpp - Options for the loop nest optimizer --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Polly.h"
#include "ToolChains/CommonArgs.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/DriverDiagnostic.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/Options.h"
#include "llvm/Config/polly.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#ifndef LLVM_POLLY_DEFAULT_AT_O3
#define LLVM_POLLY_DEFAULT_AT_O3 0
#endif

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// One of Polly's options, in any spelling that clang or a linker takes.
struct PollyOption {
  StringRef Name, Value;

  static std::optional<PollyOption> parse(StringRef Text);
  bool isTrue() const {
    return Value != "0" && !Value.equals_insensitive("false");
  }
};

} // namespace

std::optional<PollyOption> PollyOption::parse(StringRef Text) {
  for (StringRef Prefix : {"-plugin-opt=", "--plugin-opt=", "-mllvm=",
                           "--mllvm=", "-mllvm:", "/mllvm:"})
    Text.consume_front(Prefix);
  auto [Name, Value] = Text.ltrim('-').split('=');
  if (Text.starts_with("-") &&
      (Name == "polly" || Name.starts_with("polly-") ||
       Name.starts_with("enable-polly-") || Name.starts_with("disable-polly-")))
    return PollyOption{Name, Value};
  return std::nullopt;
}

/// What \p A sets the Boolean option \p Name to, if anything.
static std::optional<bool> getSetting(const Arg &A, StringRef Name) {
  std::optional<bool> Setting;
  for (StringRef Text : A.getValues())
    if (auto Option = PollyOption::parse(Text); Option && Option->Name == Name)
      Setting = Option->isTrue();
  return Setting;
}

/// The last argument that says whether to run Polly. \p Carriers are the
/// options whose values reach the tool in question.
template <typename... Ids>
static const Arg *getLastRequest(const ArgList &Args, Ids... Carriers) {
  for (const Arg *A : Args.filtered_reverse(
           options::OPT_floop_optimize_aggressive,
           options::OPT_fno_loop_optimize_aggressive, Carriers...))
    if (A->getNumValues() == 0 || getSetting(*A, "polly").has_value())
      return A;
  return nullptr;
}

static bool is(const Arg *A, options::ID Id) {
  return A && A->getOption().matches(Id);
}

/// Makes each -polly say false. Removing it would strand the word before it.
static void cancelRequests(const ArgList &Args, ArgStringList &CmdArgs) {
  for (const char *&Text : CmdArgs)
    if (auto Option = PollyOption::parse(Text);
        Option && Option->Name == "polly")
      Text = Args.MakeArgString(StringRef(Text, Option->Name.end() - Text) +
                                "=false");
}

/// The number of \p Level, or 0 for one that optimizes for size or debugging.
static unsigned getSpeedLevel(const Arg &Level) {
  if (!is(&Level, options::OPT_O))
    return is(&Level, options::OPT_O0) ? 0 : 3; // -O4 or -Ofast
  unsigned Number;
  return StringRef(Level.getValue()).getAsInteger(10, Number) ? 0 : Number;
}

/// Whether \p JA runs the optimizer.
static bool optimizes(const Driver &D, const JobAction &JA) {
  // Bitcode is optimized as it is written if it is to be embedded, or by flang.
  return isa<BackendJobAction, AssembleJobAction>(JA) ||
         ((D.embedBitcodeInObject() || D.IsFlangMode()) &&
          JA.getType() == types::TY_LLVM_BC);
}

void tools::renderPollyOptions(const Driver &D, const JobAction &JA,
                               const ArgList &Args, ArgStringList &CmdArgs) {
  const Arg *Flag = Args.getLastArg(options::OPT_floop_optimize_aggressive,
                                    options::OPT_fno_loop_optimize_aggressive);
  const Arg *Last =
      getLastRequest(Args, options::OPT_mllvm, options::OPT_Xclang);
  if (is(Last, options::OPT_fno_loop_optimize_aggressive))
    cancelRequests(Args, CmdArgs);
  const Arg *Level = Args.getLastArgNoClaim(options::OPT_O_Group);
  unsigned Speed = Level ? getSpeedLevel(*Level) : 0;
  bool ByDefault = LLVM_POLLY_DEFAULT_AT_O3 && !Last && Speed >= 3;
  if (!(ByDefault || is(Flag, options::OPT_floop_optimize_aggressive)) ||
      !optimizes(D, JA))
    return;

  if (!LLVM_POLLY_LINK_INTO_TOOLS) {
    if (Args.hasArg(options::OPT_Qunused_arguments))
      return;
    D.Diag(diag::warn_drv_unused_argument) << Flag->getAsString(Args);
    D.Diag(D.getDiags().getCustomDiagID(DiagnosticsEngine::Note,
                                        "this %0 was built without Polly"))
        << (D.IsFlangMode() ? "flang" : "clang");
    return;
  }

  // Like -fvectorize, the flag is silent where it has no effect: build systems
  // pass it to their probes, which have no -O and may have -Werror.
  if (Speed < 2)
    return;
  if (Last == Flag)
    CmdArgs.append({"-mllvm", "-polly"});

  // Without debug information, remarks take the source's names from the IR.
  if (!Args.hasArgNoClaim(options::OPT_fdiscard_value_names) &&
      (Args.hasArgNoClaim(options::OPT_R_value_Group) || willEmitRemarks(Args)))
    llvm::erase(CmdArgs, StringRef("-discard-value-names"));
}

/// The words with which \p Link takes an option for LLVM: all but the last
/// stand alone, and the last is joined to the option. There are none if it may
/// run another build of LLVM, whose -polly would be another optimizer.
static SmallVector<const char *, 2> getOptionPrefix(const Driver &D,
                                                    const Command &Link) {
  SmallString<128> Linker;
  if (fs::real_path(Link.getExecutable(), Linker))
    return {};

  // Unlike -plugin-opt, -mllvm is part of the key in lld's cache for ThinLTO.
  if (path::stem(Linker) == "lld" &&
      fs::equivalent(path::parent_path(Linker), D.Dir)) {
    if (path::filename(Link.getExecutable()).starts_with("lld-link"))
      return {"-mllvm:"};
    return {"-mllvm", ""};
  }

  // These load our plugin, whereas an lld by any name would disregard it.
  if (llvm::is_contained(Link.getArguments(), StringRef("-plugin")) &&
      (Linker.ends_with("ld.bfd") || Linker.ends_with("ld.gold") ||
       fs::equivalent(Linker, Linker + ".bfd")))
    return {"-plugin-opt="};
  return {};
}

/// Claims Polly's options among those after -mllvm, which build systems pass to
/// any link, and returns them as one word each. Leaves out -polly itself.
static SmallVector<std::string> takeOptions(const ArgList &Args) {
  SmallVector<std::string> Options;
  bool MayTakeValue = false;
  for (const Arg *A : Args.filtered(options::OPT_mllvm)) {
    StringRef Text = A->getValue();
    std::optional<PollyOption> Option = PollyOption::parse(Text);
    bool IsValue = std::exchange(MayTakeValue, false) && !Text.starts_with("-");
    if (Option || IsValue)
      A->claim();
    if (IsValue) {
      Options.back() += ("=" + Text).str();
    } else if (Option && Option->Name != "polly") {
      Options.emplace_back(Text);
      MayTakeValue = !Text.contains('=');
    }
  }
  return Options;
}

void tools::forwardPollyOptions(const Driver &D, const ArgList &Args,
                                Command &Link) {
  SmallVector<std::string> Options = takeOptions(Args);
  ArgStringList CmdArgs = Link.getArguments();
  // A link has no default: it would override the files that have opted out.
  const Arg *Last = getLastRequest(Args, options::OPT_mllvm,
                                   options::OPT_Wl_COMMA, options::OPT_Xlinker);
  if (is(Last, options::OPT_floop_optimize_aggressive) ||
      (is(Last, options::OPT_mllvm) && *getSetting(*Last, "polly")))
    Options.push_back("-polly");
  else if (is(Last, options::OPT_fno_loop_optimize_aggressive) ||
           is(Last, options::OPT_mllvm))
    cancelRequests(Args, CmdArgs);

  // Without a level, linkers optimize at -O2.
  const Arg *Level = Args.getLastArgNoClaim(options::OPT_O_Group);
  if (LLVM_POLLY_LINK_INTO_TOOLS && !Options.empty() && D.isUsingLTO() &&
      (!Level || getSpeedLevel(*Level) >= 2))
    if (auto Prefix = getOptionPrefix(D, Link); !Prefix.empty())
      for (const std::string &Option : Options) {
        CmdArgs.append(Prefix.begin(), Prefix.end() - 1);
        CmdArgs.push_back(Args.MakeArgString(Prefix.back() + Option));
      }
  Link.replaceArguments(std::move(CmdArgs));
}

bool tools::addPollyRuntime(const ToolChain &TC, const ArgList &Args,
                            ArgStringList &CmdArgs, bool IsStatic) {
  bool IsWanted = false;
  for (const Arg *A : Args.filtered(options::OPT_mllvm, options::OPT_Wl_COMMA,
                                    options::OPT_Xlinker))
    IsWanted = getSetting(*A, "polly-parallel").value_or(IsWanted);
  // Threads are for Linux. Polly refers to the runtime weakly, so a static link
  // need not fail for want of its archive: the program runs on one thread.
  if (!IsWanted || !TC.getTriple().isOSLinux() || TC.getTriple().isAndroid() ||
      Args.hasArg(options::OPT_static, options::OPT_static_pie))
    return false;

  CmdArgs.append({"--push-state", "--no-as-needed", "-lm"});
  if (!Args.hasFlag(options::OPT_fopenmp, options::OPT_fopenmp_EQ,
                    options::OPT_fno_openmp, false) ||
      TC.getDriver().getOpenMPRuntime(Args) == Driver::OMPRT_OMP) {
    if (IsStatic) {
      // A weak reference takes nothing out of an archive.
      for (const char *Symbol :
           {"__kmpc_barrier", "__kmpc_bound_thread_num",
            "__kmpc_dispatch_init_8", "__kmpc_dispatch_next_8",
            "__kmpc_fork_call", "__kmpc_global_thread_num",
            "__kmpc_push_num_threads", "omp_get_level", "omp_get_max_threads"})
        CmdArgs.append({"-u", Symbol});
      CmdArgs.push_back("-Bstatic");
    }
    CmdArgs.push_back("-lomp");
  }
  CmdArgs.push_back("--pop-state");
  addArchSpecificRPath(TC, Args, CmdArgs);
  addOpenMPRuntimeLibraryPath(TC, Args, CmdArgs);
  return true;
}
