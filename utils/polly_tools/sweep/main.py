"""Compiles the execution tests with ever larger budgets, and checks the results."""

import argparse
import itertools
import tempfile
import textwrap
import zlib
from collections import Counter
from pathlib import Path

from .. import polly
from ..cli import UsageError, add_clang_option, in_parallel
from ..execution.compare import NATIVE, Mode, TestFailure
from ..execution.program_tests import all_programs, check_program
from ..process import Finished, run
from ..programs import TESTS, Program

_FIRST_BUDGET, _LAST_BUDGET, _GROWTH = 100, 3_000_000, 2.0


def _succeed(command: list[str]) -> Finished:
    finished = run(command)
    if not finished.ok:
        raise TestFailure(finished.explain())
    return finished


def _sweep(clang: str, program: Program, folder: Path) -> Counter[str]:
    """Runs the program whenever a budget changes which nests are optimized."""
    flags = [*NATIVE, "-w", *program.directive("FLAGS"), "-flto=thin", "-c"]
    parsed = str(folder / "parsed.bc")
    _succeed(
        [*program.clang_driver(clang), *flags, *program.defines, f"-I{TESTS}"]
        + [str(program.path), "-Xclang", "-disable-llvm-passes", "-g1", "-o", parsed]
    )
    records = folder / "records.yaml"
    counts: Counter[str] = Counter()
    known: list[list[polly.Remark]] = []
    # Each program starts elsewhere, so that together they leave no gaps.
    offset = zlib.crc32(program.name.encode()) / 2**32
    for step in itertools.count():
        budget = int(_FIRST_BUDGET * _GROWTH ** (step + offset))
        option = ("-mllvm", f"-polly-budget={budget}")
        mode = Mode(NATIVE, forced=False, options=option)
        command = [clang, *flags, *mode.optimizer_flags, *polly.record_to(records)]
        _succeed([*command, parsed, "-o", "-"])
        remarks = polly.read_remarks(records)
        spent = sum(each.name == "OutOfBudget" for each in remarks)
        if not spent or budget > _LAST_BUDGET:
            break
        counts.update(compilations=1, spent=spent)
        optimized = [each for each in remarks if each.optimized]
        if optimized not in known:
            known.append(optimized)
            check_program(clang, program, [mode], folder)
            counts.update(runs=1)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "filters", nargs="*", metavar="FILTER", help="as for polly/test/run"
    )
    add_clang_option(parser)
    options = parser.parse_args()
    clang = polly.find_clang(options.clang)
    programs = [
        program
        for program in all_programs()
        if any(text in program.name for text in options.filters or [""])
    ]
    if not programs:
        raise UsageError(f"no test's name contains '{options.filters[0]}'")

    def attempt(program: Program) -> Counter[str]:
        try:
            with tempfile.TemporaryDirectory(prefix="polly-sweep-") as folder:
                return _sweep(clang, program, Path(folder))
        except TestFailure as failure:
            print(f"FAIL: {program.name}\n{textwrap.indent(str(failure), '    ')}")
            return Counter(failed=1)

    total: Counter[str] = sum(in_parallel(attempt, programs), Counter())
    print(
        f"The budget ran out {total['spent']} times in {total['compilations']} "
        f"compilations, with {total['runs']} different outcomes."
    )
    if not total["spent"] and not total["failed"]:
        raise UsageError("the budget never ran out, so nothing was tested")
    print(f"{len(programs) - total['failed']} passed, {total['failed']} failed")
    return 1 if total["failed"] else 0
