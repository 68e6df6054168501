//===- Options.cpp - What the user can adjust -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Options.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include <atomic>

using namespace llvm;
using namespace llvm::polly;

namespace {

/// Reads a whole number from Min to Max.
template <unsigned Min, unsigned Max = std::numeric_limits<unsigned>::max()>
struct BoundedParser : cl::parser<unsigned> {
  using parser::parser;

  bool parse(cl::Option &O, StringRef Name, StringRef Text, unsigned &Value) {
    if (!Text.getAsInteger(0, Value) && Min <= Value && Value <= Max)
      return false;
    return O.error("'" + Text + "' is not a whole number from " + Twine(Min) +
                   " to " + Twine(Max));
  }
};

struct RegexParser : cl::parser<std::string> {
  using parser::parser;

  bool parse(cl::Option &O, StringRef Name, StringRef Text,
             std::string &Value) {
    if (std::string Error; !Regex(Text).isValid(Error))
      return O.error("'" + Text + "' is not a regular expression: " + Error);
    Value = Text;
    return false;
  }
};

using CacheSizeOption = cl::opt<unsigned, false, BoundedParser<1024>>;
using RegexListOption = cl::list<std::string, bool, RegexParser>;

} // namespace

static cl::OptionCategory Category("Polly options");

static cl::opt<bool> Requested("polly", cl::cat(Category),
                               cl::desc("Optimize loop nests at -O2 and -O3"));

static cl::opt<bool> ProcessUnprofitable(
    "polly-process-unprofitable", cl::cat(Category),
    cl::desc("Transform nests whatever the cost model says, at every size"));

static cl::opt<unsigned>
    PlanSeed("polly-plan-seed", cl::cat(Category), cl::Hidden,
             cl::desc("For testing: choose plans at random, with tiny blocks"));

static cl::opt<unsigned, false, BoundedParser<1>>
    Budget("polly-budget", cl::cat(Category), cl::init(DefaultBudget),
           cl::desc("The most isl operations to spend on one nest"));

static cl::opt<bool> AllowHeap(
    "polly-heap-scratch", cl::cat(Category), cl::init(true),
    cl::desc("Let optimized nests take scratch memory beyond the stack"));

static cl::opt<bool> ReportRuns(
    "polly-report-runs", cl::cat(Category),
    cl::desc("Make the program report at exit which way each nest went"));

static CacheSizeOption Level1("polly-target-1st-cache-level-size",
                              cl::cat(Category),
                              cl::desc("Bytes of first-level data cache"));
static CacheSizeOption Level2("polly-target-2nd-cache-level-size",
                              cl::cat(Category),
                              cl::desc("Bytes of second-level cache"));
static CacheSizeOption
    Level3("polly-target-3rd-cache-level-size", cl::cat(Category),
           cl::desc("Bytes of last-level cache that one core can count on"));

static cl::opt<bool> Tiling("polly-tiling", cl::cat(Category), cl::init(true),
                            cl::desc("Cut loops into blocks for the caches"));

static cl::list<unsigned, bool, BoundedParser<1, 1 << 20>>
    TileSizes("polly-tile-sizes", cl::cat(Category), cl::CommaSeparated,
              cl::desc("Iterations in a block, from the outermost loop in"));

static cl::opt<bool>
    Parallel("polly-parallel", cl::cat(Category),
             cl::desc("Run large nests on the threads of the OpenMP runtime"));

static cl::opt<unsigned, false, BoundedParser<0, 4096>>
    NumThreads("polly-num-threads", cl::cat(Category),
               cl::desc("The most threads for a nest (0: as OpenMP says)"));

static cl::opt<Schedule> Scheduling(
    "polly-scheduling", cl::cat(Category),
    cl::desc("How threads divide the iterations of a loop"),
    cl::values(clEnumValN(Schedule::Static, "static", "In fixed shares"),
               clEnumValN(Schedule::Dynamic, "dynamic", "On demand"),
               clEnumValN(Schedule::Guided, "guided", "In shrinking chunks"),
               clEnumValN(Schedule::Runtime, "runtime", "By OMP_SCHEDULE")));

static cl::opt<unsigned, false, BoundedParser<0, 1 << 20>>
    ChunkSize("polly-scheduling-chunksize", cl::cat(Category),
              cl::desc("The iterations that a thread takes at once"));

static RegexListOption
    OnlyFunctions("polly-only-func", cl::cat(Category), cl::CommaSeparated,
                  cl::value_desc("regex"),
                  cl::desc("Optimize only functions whose name matches"));

static RegexListOption
    IgnoredFunctions("polly-ignore-func", cl::cat(Category), cl::CommaSeparated,
                     cl::value_desc("regex"),
                     cl::desc("Leave alone functions whose name matches"));

static cl::opt<unsigned>
    BisectLimit("polly-bisect-limit", cl::cat(Category),
                cl::init(std::numeric_limits<unsigned>::max()),
                cl::desc("Optimize only so many nests, the first of the file"));

namespace {

/// An option of upstream Polly with which a user turns off something that we do
/// too. Whatever its default is there, only an explicit value turns it off
/// here.
template <typename T> struct Switch : cl::opt<T> {
  Switch(StringRef Name, T Default, StringRef Help)
      : cl::opt<T>(Name, cl::cat(Category), cl::Hidden, cl::init(Default),
                   cl::desc(Help)) {}
};

} // namespace

static Switch<bool> Reschedule("polly-reschedule", true,
                               "If false, optimize nothing");
static Switch<bool> OnlyDetect("polly-only-scop-detection", false,
                               "Optimize nothing");
static Switch<bool>
    PostOpts("polly-postopts", true,
             "If false, make no cache blocks, register tiles or vectors");
static Switch<bool> RegisterTiling("polly-register-tiling", true,
                                   "Run iterations together in register tiles");
static Switch<bool> PatternMatching("polly-pattern-matching-based-opts", true,
                                    "If false, pack no operands");
static Switch<bool> MatMul("polly-matmul-opt", true,
                           "If false, pack no operands");
static Switch<bool>
    DeLICM("polly-enable-delicm", true,
           "Let accumulators live in the cells of their results");
static Switch<bool>
    Expansion("polly-enable-mse", true,
              "Give iterations their own copies of work arrays");
static Switch<bool>
    DetectReductions("polly-detect-reductions", true,
                     "If false, keep the order of every reduction");
static Switch<bool>
    UseReductions("polly-dependences-use-reductions", true,
                  "If false, keep the order of every reduction");
static Switch<bool> NoProducts("polly-disable-multiplicative-reductions", false,
                               "Keep the order of reductions that multiply");
static Switch<bool> AliasChecks("polly-use-runtime-alias-checks", true,
                                "Optimize nests that need a check for overlap");
static Switch<bool>
    LoadHoisting("polly-invariant-load-hoisting", true,
                 "Optimize nests whose sizes or pointers must be loaded ahead");
static Switch<bool>
    Delinearize("polly-delinearize", true,
                "Optimize nests with strides that are not constant");
static Switch<bool> NonAffine("polly-allow-nonaffine", true,
                              "Optimize nests with computed addresses");
static Switch<bool> NonAffineBranches("polly-allow-nonaffine-branches", true,
                                      "Optimize nests with branches on data");
static Switch<bool> ModRefCalls("polly-allow-modref-calls", true,
                                "Optimize nests with calls that read memory");
static Switch<bool>
    DifferingTypes("polly-allow-differing-element-types", true,
                   "Optimize nests that access one array as several types");
static Switch<bool> Unsigned("polly-allow-unsigned-operations", true,
                             "Optimize nests with unsigned operations");
static Switch<bool>
    ErrorBlocks("polly-allow-error-blocks", true,
                "Optimize nests with checks that abort or throw");

// These take any text, since releases of upstream differ in their values.
static Switch<std::string> Optimizer("polly-optimizer", "",
                                     "If none, optimize nothing");
static Switch<std::string> CodeGeneration("polly-code-generation", "",
                                          "If none or ast, optimize nothing");
static Switch<std::string>
    Vectorizer("polly-vectorizer", "",
               "If none, leave all vectors to LLVM's vectorizers");
// Upstream 19 no longer has this one, but many build scripts pass it.
static Switch<std::string> FusionKind("polly-opt-fusion", "",
                                      "If min, fuse no loops");
static Switch<std::string>
    OnlyRegion("polly-only-region", "",
               "Optimize only nests whose first block has this in its name");

namespace {

template <typename T> struct IgnoredOption : cl::opt<T> {
  IgnoredOption(const char *Name)
      : cl::opt<T>(StringRef(Name), cl::cat(Category), cl::Hidden,
                   cl::desc("Accepted for compatibility; does nothing")) {}
};

} // namespace

static IgnoredOption<bool> IgnoredFlags[] = {
#define POLLY_IGNORED_FLAG(Name) Name,
#include "IgnoredOptions.def"
};

static IgnoredOption<std::string> IgnoredValues[] = {
#define POLLY_IGNORED_VALUE(Name) Name,
#include "IgnoredOptions.def"
};

static bool matchesAny(const RegexListOption &Patterns, StringRef Name) {
  return any_of(Patterns,
                [&](StringRef Pattern) { return Regex(Pattern).match(Name); });
}

bool polly::isEnabledByOption() { return Requested; }

bool polly::isSwitchedOff() {
  return !Reschedule || OnlyDetect || Optimizer == "none" ||
         CodeGeneration == "none" || CodeGeneration == "ast";
}

bool polly::hasOnlyFunctions() { return !OnlyFunctions.empty(); }

bool polly::isOnlyFunction(StringRef Name) {
  return matchesAny(OnlyFunctions, Name);
}

bool polly::isIgnoredFunction(StringRef Name) {
  return matchesAny(IgnoredFunctions, Name);
}

// LLVM's DebugCounter counts only in builds with assertions, and on one thread.
bool polly::passesBisection() {
  static std::atomic<uint64_t> NumReady = 0;
  return ++NumReady <= BisectLimit;
}

bool polly::isBisecting() { return BisectLimit.getNumOccurrences(); }

Options Options::fromCommandLine() {
  Options Result{::ProcessUnprofitable,
                 ::PlanSeed,
                 ::Budget,
                 ::AllowHeap,
                 ::ReportRuns,
                 {Level1, Level2, Level3},
                 ::Tiling && PostOpts,
                 to_vector(::TileSizes),
                 ::Parallel,
                 ::NumThreads,
                 ::Scheduling,
                 ::ChunkSize};
  Result.RegisterTiling = ::RegisterTiling && PostOpts;
  Result.Vectorization = Vectorizer != "none";
  Result.Packing = PatternMatching && MatMul;
  Result.Fusion = FusionKind != "min";
  Result.ScalarMapping = DeLICM;
  Result.Expansion = ::Expansion;
  Result.Reductions = DetectReductions && UseReductions;
  Result.MultiplicativeReductions = !NoProducts;
  Result.AliasChecks = ::AliasChecks;
  Result.LoadHoisting = ::LoadHoisting;
  Result.Delinearization = Delinearize;
  Result.NonAffineAccesses = NonAffine;
  Result.NonAffineBranches = ::NonAffineBranches;
  Result.MemoryCalls = ModRefCalls;
  Result.MixedElementTypes = DifferingTypes;
  Result.UnsignedOperations = Unsigned;
  Result.ErrorBlocks = ::ErrorBlocks;
  Result.OnlyRegion = ::OnlyRegion;
  return Result;
}
