//===- Options.cpp - What the user can adjust -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Options.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Polly/Passes.h"

using namespace llvm;
using namespace llvm::polly;

static cl::OptionCategory Category("Polly options");

static cl::opt<bool> Requested("polly", cl::cat(Category),
                               cl::desc("Optimize loop nests at -O2 and -O3"));

static cl::opt<bool> ProcessUnprofitable(
    "polly-process-unprofitable", cl::cat(Category),
    cl::desc("Transform nests whatever the cost model says, at every size"));

static cl::opt<unsigned>
    PlanSeed("polly-plan-seed", cl::cat(Category), cl::Hidden,
             cl::desc("For testing: choose plans at random, with tiny blocks"));

static cl::opt<uint64_t>
    Budget("polly-budget", cl::cat(Category), cl::init(4000000),
           cl::desc("The most isl operations to spend on one nest"));

static cl::opt<bool>
    AllowHeap("polly-heap-scratch", cl::cat(Category), cl::init(true),
              cl::desc("Let optimized nests take scratch memory from malloc"));

static cl::opt<bool> ReportRuns(
    "polly-report-runs", cl::cat(Category),
    cl::desc("Make the program report at exit which way each nest went"));

static cl::opt<unsigned> Level1("polly-target-1st-cache-level-size",
                                cl::cat(Category),
                                cl::desc("Bytes of first-level data cache"));
static cl::opt<unsigned> Level2("polly-target-2nd-cache-level-size",
                                cl::cat(Category),
                                cl::desc("Bytes of second-level cache"));
static cl::opt<unsigned>
    Level3("polly-target-3rd-cache-level-size", cl::cat(Category),
           cl::desc("Bytes of last-level cache that one core can count on"));

bool polly::isRequested() { return Requested; }

Options Options::fromCommandLine() {
  return {::ProcessUnprofitable, ::PlanSeed,   ::Budget,
          ::AllowHeap,           ::ReportRuns, {Level1, Level2, Level3}};
}
