"""Compiles a program with and without the optimizer and compares the runs."""

import tempfile
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from .. import polly
from ..process import first_difference, run
from ..programs import TESTS
from .source import Source, llvm_options, to_source
from .tree import Program

# The optimizer promises to add no more than this to a compile.
SLOW_SECONDS_PER_NEST = 2.0
RUN_LIMIT_SECONDS = 30.0


class Fault(Enum):
    WRONG_RESULT = "wrong result"
    PROGRAM_CRASH = "program crashed or hung"
    COMPILER_CRASH = "compiler crashed"
    SLOW_COMPILE = "slow compile"
    INVALID_PROGRAM = "fails without the optimizer"


@dataclass
class Verdict:
    source: Source
    fault: Fault | None = None
    detail: str = ""
    added_seconds: float = 0.0
    output: str = ""
    remarks: list[polly.Remark] = field(default_factory=list)
    reports: list[polly.RunReport] = field(default_factory=list)

    def failing(self, fault: Fault, detail: str) -> "Verdict":
        self.fault, self.detail = fault, detail
        return self


def commands(clang: str, program: Program, path: Path) -> list[list[str]]:
    """Plain, then optimized; the last word of each is the executable."""
    common = [clang, *program.flags, "-w", f"-I{TESTS}", str(path), "-lm"]
    optimizing = [*polly.OPTIMIZE, *llvm_options(program), *polly.REMARKS]
    return [
        [*common, "-o", str(path.with_suffix(".plain"))],
        [*common, *optimizing, *polly.REPORT_RUNS, "-fno-crash-diagnostics"]
        + ["-o", str(path.with_suffix(".optimized"))],
    ]


def judge(clang: str, program: Program) -> Verdict:
    verdict = Verdict(to_source(program))
    with tempfile.TemporaryDirectory(prefix="polly-fuzz-") as folder:
        path = Path(folder, "fuzzed.c")
        path.write_text(verdict.source.text)
        plain_command, our_command = commands(clang, program, path)

        plain_build = run(plain_command)
        expected = run(plain_command[-1:]) if plain_build.ok else plain_build
        if not expected.ok:
            return verdict.failing(Fault.INVALID_PROGRAM, expected.explain())
        verdict.output = expected.stdout

        allowance = SLOW_SECONDS_PER_NEST * len(program.nests)
        our_build = run(our_command, limit=60 + 3 * allowance)
        verdict.added_seconds = our_build.cpu_seconds - plain_build.cpu_seconds
        if not our_build.ok:
            fault = Fault.SLOW_COMPILE if our_build.timed_out else Fault.COMPILER_CRASH
            messages = our_build.stderr.splitlines()
            cause = [line for line in messages if ": remark: " not in line][:12]
            return verdict.failing(fault, "\n".join([our_build.ending, *cause]))
        verdict.remarks = polly.parse_remarks(our_build.stderr)

        actual = run(our_command[-1:], limit=RUN_LIMIT_SECONDS)
    verdict.reports = polly.parse_run_reports(actual.stderr)
    if not actual.ok:
        last_trial = actual.stdout.rpartition("\n")[2]
        return verdict.failing(Fault.PROGRAM_CRASH, last_trial + actual.ending)
    if difference := first_difference(expected.stdout, actual.stdout):
        return verdict.failing(Fault.WRONG_RESULT, difference)
    if verdict.added_seconds > allowance:
        detail = f"the optimizer added {verdict.added_seconds:.1f} s"
        return verdict.failing(Fault.SLOW_COMPILE, detail)
    return verdict
