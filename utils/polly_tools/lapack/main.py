"""Builds the reference BLAS and LAPACK's factorizations, tests and times them.

Speeds are relative to plain flang. See polly/docs/fortran.md.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from .. import ROOT, debian, polly
from ..cli import UsageError, in_parallel, whole_number
from ..fortran.compilers import EXACT, add_compiler_options, find_compiler
from ..process import run
from .calls import Call, list_calls
from .library import build_library, find_routines
from .suites import LIBRARIES, PACKAGES, list_suites

_FOLDER = ROOT / "build/lapack"
# The time of a smaller factorization is lost in that of reading the clock.
_LEAST_FACTORIZATION = 32


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "routines", nargs="*", metavar="ROUTINE", help="such as dgemm (default: all)"
    )
    add_compiler_options(parser, ("gfortran", "graphite", "openblas"))
    parser.add_argument(
        "--precisions",
        nargs="+",
        choices=list("sdcz"),
        default=list("sdcz"),
        help="(default: all)",
    )
    parser.add_argument(
        "--sizes",
        nargs="+",
        type=whole_number,
        default=[8, 64, 1000],
        metavar="N",
        help="(default: 8 64 1000)",
    )
    parser.add_argument(
        "--force", action="store_true", help="transform whatever the cost model says"
    )
    options = parser.parse_args()
    if not all(0 < size <= 10000 for size in options.sizes):
        parser.error("sizes go from 1 to 10000")
    return options


def _select_calls(options: argparse.Namespace) -> list[Call]:
    precisions = dict.fromkeys(options.precisions)
    calls = [call for each in precisions for call in list_calls(each)]
    if unknown := set(options.routines) - {call.routine for call in calls}:
        raise UsageError(f"'{min(unknown)}' is not a routine that this tool times")
    return [each for each in calls if each.routine in options.routines] or calls


def _test(library: Path, precisions: str) -> tuple[int, int]:
    debian.install_packages(*PACKAGES)
    suites = list_suites(precisions)
    passed = failed = 0
    for suite, summary in zip(suites, in_parallel(lambda s: s.run(library), suites)):
        successes, failures = suite.judge(summary)
        print(f"{suite.program.name}: {successes} passed", *failures, sep="\n  ")
        passed, failed = passed + successes, failed + len(failures)
    return passed, failed


def _openblas_settings() -> dict[str, str]:
    """OpenBLAS takes its oldest kernels for a CPU that is newer than itself."""
    features = re.findall(r"\w+", Path("/proc/cpuinfo").read_text())
    settings = {"OPENBLAS_NUM_THREADS": "1"}
    for feature, core in ("avx2", "Haswell"), ("avx512vl", "SkylakeX"):
        if feature in features:
            settings["OPENBLAS_CORETYPE"] = core
    return settings


def _build_timer() -> Path:
    timer = _FOLDER / "timer"
    source = Path(__file__).with_name("timer.c")
    finished = run(["clang-19", "-O2", source, "-o", timer, "-lm"])
    if not finished.ok:
        raise UsageError(finished.explain())
    return timer


def _print_row(label: str, cells: Sequence[str]) -> None:
    print(f"{label:<28}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def _time(
    calls: list[Call], libraries: dict[str, Path], options: argparse.Namespace
) -> tuple[int, int]:
    """Also compares each result with that of plain flang."""
    timer, settings = _build_timer(), _openblas_settings()
    passed = failed = 0
    speeds: dict[str, list[list[float]]] = defaultdict(list)
    _print_row("", ["plain, us", *list(libraries)[1:]])
    for size in options.sizes:
        for call in calls:
            if call.group == "factorizations" and size < _LEAST_FACTORIZATION:
                continue
            letters = "".join(call.options + call.arguments)
            words = [f"{call.routine}_", str(size), letters]
            finished = run([timer, *words, *libraries.values()], environment=settings)
            if not finished.ok:
                print(finished.explain())
                failed += 1
                continue
            numbers = [float(word) for word in finished.stdout.split()]
            seconds, errors = numbers[::2], dict(zip(libraries, numbers[1::2]))
            row = [seconds[0] / each for each in seconds[1:]]
            speeds[f"{call.routine[0]}, {call.group}, n = {size}"].append(row)
            cells = [f"{seconds[0] * 1e6:.3f}", *(f"{each:.2f}" for each in row)]
            _print_row(f"{call}, n = {size}", cells)

            limits = dict.fromkeys(errors, 1e-3 if call.routine[0] in "sc" else 1e-9)
            if EXACT in options.flags:
                limits["ours"] = 0
            wrong = [name for name in errors if not errors[name] <= limits[name]]
            for name in wrong:
                print(f"  the result of {name} is off by {errors[name]}")
            passed, failed = passed + (not wrong), failed + bool(wrong)

    _print_row("Geometric mean (least)", ["", *list(libraries)[1:]])
    for label, rows in speeds.items():
        cells = [f"{geometric_mean(each):.2f} ({min(each):.2f})" for each in zip(*rows)]
        _print_row(label, ["", *cells])
    return passed, failed


def main() -> int:
    options = _parse_arguments()
    calls = _select_calls(options)
    names = ["ours"] if options.only == "test" else ["plain", "ours", *options.peers]
    compilers = [find_compiler(name, options) for name in names if name != "openblas"]
    sources = find_routines(debian.fetch_source("libblas3", "lapack"))
    routines = {call.routine for call in calls}

    libraries = {}
    for compiler in compilers:
        if options.force and compiler.name == "ours":
            compiler = compiler.with_flags(*polly.FORCE)
        folder = _FOLDER / compiler.name
        libraries[compiler.name] = build_library(compiler, sources, routines, folder)
    if "openblas" in names:
        debian.install_packages("libopenblas0-pthread")
        libraries["openblas"] = LIBRARIES / "openblas-pthread/libopenblas.so.0"

    counts = []
    if options.only != "time":
        precisions = "".join(sorted({routine[0] for routine in routines}))
        counts.append(_test(libraries["ours"], precisions))
    if options.only != "test":
        counts.append(_time(calls, libraries, options))
    passed, failed = map(sum, zip(*counts))
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)
