"""The optimizer as its users see it: flags, remarks and run reports."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .cli import UsageError, find_command
from .process import run

OPTIMIZE = ("-floop-optimize-aggressive",)
FORCE = ("-mllvm", "-polly-process-unprofitable")
PARALLEL = ("-mllvm", "-polly-parallel")
REPORT_RUNS = ("-mllvm", "-polly-report-runs")
# Writes the remarks of NAME.o to NAME.opt.yaml.
RECORD = ("-fsave-optimization-record", "-foptimization-record-passes=polly")

# The optimizer promises to add no more than this to a compile.
SECONDS_PER_NEST = 2.0

GUARD_OUTCOMES = ("fast", "small", "range", "shape", "overlap", "memory")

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


def record_to(path: Path) -> tuple[str, ...]:
    """Like RECORD, but into one file, also when clang goes on to link."""
    return (*RECORD, f"-foptimization-record-file={path}")


@dataclass(frozen=True)
class Remark:
    """One record, such as Passed/Optimized or Missed/NonAffineBound."""

    kind: str
    name: str
    function: str
    file: str
    line: int
    # The named parts of the message, such as Transformations, Reason and Gain.
    arguments: Mapping[str, str]
    # For people to read.
    text: str

    @property
    def optimized(self) -> bool:
        return self.kind == "Passed"

    @property
    def refused(self) -> bool:
        return self.kind == "Missed"

    @property
    def forbids_traps(self) -> bool:
        return "floating-point traps are off" in self.arguments.get("Conditions", "")

    @property
    def transformations(self) -> set[str]:
        return kinds_of(self.arguments.get("Transformations", ""))


def kinds_of(transformations: str) -> set[str]:
    """The kinds of things done, without their sizes and names."""
    done = re.sub(r"('.*?'|loop \d+)( and ('.*?'|loop \d+))*", "X", transformations)
    return {without_numbers(step) for step in done.split(", ") if step}


def without_numbers(text: str) -> str:
    return re.sub(r"\d+(x\d+)*", "N", text)


class _Loader(yaml.CBaseLoader):
    """Keeps each value as text, and a record's tag as its Kind."""

    def construct_document(self, node: Any) -> Any:
        return self.construct_mapping(node, deep=True) | {"Kind": node.tag.lstrip("!")}


def read_records(path: Path) -> list[Remark]:
    """All of the optimizer's remarks in a file that clang wrote."""
    text = path.read_text(encoding="utf-8", errors="replace")
    return [_to_remark(record) for record in yaml.load_all(text, _Loader)]


def read_remarks(path: Path) -> list[Remark]:
    """One for each nest: it was either optimized or refused."""
    return [each for each in read_records(path) if each.optimized or each.refused]


def _to_remark(record: dict[str, Any]) -> Remark:
    place = record.get("DebugLoc", {"File": "", "Line": 0})
    # An argument may have a place of its own, after its value.
    parts = [next(iter(each.items())) for each in record.get("Args", [])]
    return Remark(
        record["Kind"],
        record["Name"],
        record["Function"],
        place["File"],
        int(place["Line"]),
        {key: value for key, value in parts if key != "String"},
        "".join(value for _, value in parts),
    )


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
