"""The optimizer as its users see it: flags, remarks and run reports."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .cli import UsageError, find_command
from .process import run

OPTIMIZE = ("-floop-optimize-aggressive",)
FORCE = ("-mllvm", "-polly-process-unprofitable")
PARALLEL = ("-mllvm", "-polly-parallel")
REPORT_RUNS = ("-mllvm", "-polly-report-runs")
REMARKS = ("-Rpass=polly", "-Rpass-missed=polly", "-fno-caret-diagnostics")

# The optimizer promises to add no more than this to a compile.
SECONDS_PER_NEST = 2.0

GUARD_OUTCOMES = ("fast", "small", "range", "shape", "overlap", "memory")

_REMARK = re.compile(
    r"^(.*?):(\d+):\d+: remark: (.*) \[-Rpass(-missed)?=polly\]$", re.M
)
_RUN_REPORT = re.compile(r"^polly: (.*?):(\d+): .*: (fast \d+.*)$", re.M)


def llvm_options(options: Iterable[str]) -> list[str]:
    return [word for option in options for word in ("-mllvm", option)]


def find_clang(path: str) -> str:
    """Returns the absolute path of a clang that has the optimizer."""
    clang = find_command(path, "run utils/build, or give --clang")
    probe = run([clang, "-O2", *OPTIMIZE, "-fsyntax-only", "-xc", os.devnull])
    if not probe.ok:
        raise UsageError(f"{path} is not our clang:\n{probe.explain()}")
    return clang


@dataclass(frozen=True)
class Remark:
    file: str
    line: int
    text: str
    optimized: bool

    @property
    def transformations(self) -> set[str]:
        """The kinds of things done, without their sizes and names."""
        done = self.text.partition("; runs when")[0]
        done = re.sub(r"('.*?'|loop \d+)( and ('.*?'|loop \d+))*", "X", done)
        return {without_numbers(step) for step in done.split(", ")}


def without_numbers(text: str) -> str:
    return re.sub(r"\d+(x\d+)*", "N", text)


def parse_remarks(diagnostics: str) -> list[Remark]:
    return [
        Remark(file, int(line), text, optimized=not missed)
        for file, line, text, missed in _REMARK.findall(diagnostics)
    ]


@dataclass(frozen=True)
class RunReport:
    """How often one nest's guards had each outcome."""

    file: str
    line: int
    outcomes: Counter[str]


def parse_run_reports(stderr: str) -> list[RunReport]:
    return [
        RunReport(file, int(line), _parse_outcomes(counts))
        for file, line, counts in _RUN_REPORT.findall(stderr)
    ]


def _parse_outcomes(counts: str) -> Counter[str]:
    pairs = re.findall(r"(\w+) (\d+)", counts)
    return Counter({outcome: int(count) for outcome, count in pairs})
