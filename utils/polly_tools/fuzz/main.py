"""Compares random loop nests compiled with and without the optimizer."""

import argparse
import shlex
import textwrap
from pathlib import Path

from .. import ROOT, polly
from ..cli import UsageError, add_clang_option, in_parallel, whole_number
from .generate import NESTS_PER_PROGRAM, generate
from .judge import Fault, Verdict, commands, judge
from .reduce import reduce
from .statistics import Statistics
from .tree import Program

# One fault tends to fail many programs, and reducing each would take hours.
REDUCTIONS_PER_FAULT = 2
REDUCTION_ATTEMPTS = 200
PROGRESS_INTERVAL = 50


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("utils/fuzz", description=__doc__)
    add_clang_option(parser)
    parser.add_argument(
        "--seed",
        metavar="S",
        type=whole_number,
        default=1,
        help="of the first program; the next has S+1 (default: %(default)s)",
    )
    parser.add_argument(
        "--programs",
        metavar="N",
        type=whole_number,
        default=20,
        help=f"each has {NESTS_PER_PROGRAM} nests (default: %(default)s)",
    )
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        type=Path,
        default=ROOT / "build/fuzz",
        help="for the failing programs (default: build/fuzz)",
    )
    return parser.parse_args()


def _reduced(clang: str, program: Program, fault: Fault) -> Program:
    def still_fails(variant: Program) -> bool:
        return judge(clang, variant).fault == fault

    # Each attempt at a slow compile is slow: settle for finding the nest.
    attempts = NESTS_PER_PROGRAM if fault == Fault.SLOW_COMPILE else REDUCTION_ATTEMPTS
    return reduce(program, still_fails, attempts)


def _save(clang: str, program: Program, verdict: Verdict, path: Path) -> None:
    path.write_text(verdict.source.text)
    plain, ours = commands(clang, program, path)
    runs = " ".join(f"<({shlex.quote(each[-1])})" for each in (plain, ours))
    command = f"{shlex.join(plain)} && {shlex.join(ours)} && diff {runs}"
    print(textwrap.indent(verdict.detail, "    "))
    print(f"  Saved as {path}. To reproduce it in bash:\n    {command}", flush=True)


def main() -> int:
    options = _parse_arguments()
    if options.programs == 0:
        raise UsageError("--programs must be at least 1")
    clang = polly.find_clang(options.clang)
    options.output.mkdir(parents=True, exist_ok=True)

    def attempt(seed: int) -> tuple[Program, Verdict]:
        program = generate(seed)
        return program, judge(clang, program)

    statistics = Statistics()
    seeds = range(options.seed, options.seed + options.programs)
    for seed, (program, verdict) in zip(seeds, in_parallel(attempt, seeds)):
        statistics.add(seed, program, verdict)
        if fault := verdict.fault:
            print(f"FAIL: seed {seed}: {fault.value}", flush=True)
            # Any variant that does not compile would pass for an invalid program.
            reducible = fault != Fault.INVALID_PROGRAM
            if reducible and statistics.faults[fault] <= REDUCTIONS_PER_FAULT:
                program = _reduced(clang, program, fault)
                verdict = judge(clang, program)
            _save(clang, program, verdict, options.output.resolve() / f"seed{seed}.c")
        if statistics.programs % PROGRESS_INTERVAL == 0:
            print(f"{statistics.programs} of {len(seeds)} programs", flush=True)
    print(statistics.text())
    return 1 if statistics.faults else 0
