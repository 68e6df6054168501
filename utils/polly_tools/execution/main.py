"""Checks that programs print the same with and without the optimizer."""

import argparse
import shutil
import tempfile
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .. import polly
from ..cli import UsageError, add_clang_option, in_parallel
from ..programs import Program
from .compare import TestFailure
from .emulation import QEMU_FAULT, TARGETS, find_missing
from .program_tests import all_programs, check_program, native_modes
from .spelling_tests import SpellingFile, batches
from .spellings import Spelling, pairwise_sample

# Maps the names of some tests to why each failed, or to None.
Verdicts = dict[str, str | None]
# Runs them, with a folder for their files.
Job = Callable[[Path], Verdicts]


def _verdict(check: Callable[[], None]) -> str | None:
    try:
        check()
    except TestFailure as failure:
        return str(failure)
    return None


def _spelling_name(spelling: Spelling) -> str:
    return f"spellings/{spelling.name}"


def _test_program(
    clang: str, program: Program, is_brief: bool, folder: Path
) -> Verdicts:
    modes = native_modes(program, is_brief)
    check = partial(check_program, clang, program, modes, folder)
    return {program.name: _verdict(check)}


def _emulate(clang: str, program: Program, unit: str, folder: Path) -> Verdicts:
    check = partial(check_program, clang, program, [TARGETS[unit]], folder)
    name, failure = f"{unit}/{program.name}", _verdict(check)
    if failure and QEMU_FAULT in failure:
        print(f"SKIP: {name}, on which qemu itself aborts", flush=True)
        return {}
    return {name: failure}


def _test_batch(clang: str, batch: list[Spelling], folder: Path) -> Verdicts:
    file = SpellingFile(clang, batch, folder)
    return {
        _spelling_name(spelling): _verdict(partial(file.check, spelling))
        for spelling in batch
    }


def _choose(names: list[str], filters: list[str]) -> set[str]:
    for text in filters:
        if not any(text in name for name in names):
            raise UsageError(f"no test's name contains '{text}'")
    return {
        name for name in names if any(text in name for text in filters or [""])
    }


def _emulated_jobs(clang: str, filters: list[str]) -> list[Job]:
    tests = {
        f"{unit}/{program.name}": (program, unit)
        for program in all_programs()
        if not program.directive("NATIVE-ONLY")
        for unit in TARGETS
    }
    chosen = _choose([*tests], filters)
    missing = {unit: find_missing(clang, TARGETS[unit]) for unit in TARGETS}
    for unit, lack in missing.items():
        if lack:
            print(f"SKIP: all of {unit}/, for lack of {lack}")
    return [
        partial(_emulate, clang, program, unit)
        for name, (program, unit) in tests.items()
        if name in chosen and not missing[unit]
    ]


def _native_jobs(clang: str, filters: list[str], is_brief: bool) -> list[Job]:
    programs, spellings = all_programs(), pairwise_sample()
    names = [each.name for each in programs] + [*map(_spelling_name, spellings)]
    chosen = _choose(names, filters)
    spellings = [each for each in spellings if _spelling_name(each) in chosen]
    # The long jobs go first, so that the cores finish together.
    return [
        *(partial(_test_batch, clang, batch) for batch in batches(spellings)),
        *(
            partial(_test_program, clang, program, is_brief)
            for program in programs
            if program.name in chosen
        ),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "filters",
        nargs="*",
        metavar="FILTER",
        help="run the tests whose folder/name contains one of these",
    )
    ways = parser.add_mutually_exclusive_group()
    ways.add_argument(
        "--brief",
        action="store_true",
        help="leave out most builds for baseline x86-64 and with threads",
    )
    ways.add_argument(
        "--emulate",
        action="store_true",
        help="run under qemu instead, as neon/NAME, sve/NAME and rvv/NAME",
    )
    add_clang_option(parser)
    options = parser.parse_args()
    clang = polly.find_clang(options.clang)
    if options.emulate:
        jobs = _emulated_jobs(clang, options.filters)
    else:
        jobs = _native_jobs(clang, options.filters, options.brief)

    scratch = Path(tempfile.mkdtemp(prefix="polly-test-"))
    passed, failed = 0, 0
    try:
        for verdicts in in_parallel(
            lambda number: jobs[number](scratch / str(number)), range(len(jobs))
        ):
            for name, failure in verdicts.items():
                print(f"{'FAIL' if failure else 'PASS'}: {name}", flush=True)
                if failure:
                    print(textwrap.indent(failure, "    "), flush=True)
                    failed += 1
                else:
                    passed += 1
    finally:
        if failed:
            print(f"The files named above are kept in {scratch}")
        else:
            shutil.rmtree(scratch)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
