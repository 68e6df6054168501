"""Tests and times the Fortran programs of polly/benchmarks/fortran.

The test compares their bits with and without the flag, at edge sizes, also with
every nest transformed. Speeds are relative to plain flang, on one thread.
"""

import argparse
import re
import tempfile
from pathlib import Path
from statistics import geometric_mean

from .. import ROOT, polly
from ..cli import UsageError, in_parallel
from ..process import Finished, first_difference, run
from .compilers import EXACT, Compiler, add_compiler_options, find_compiler

_PROGRAMS = ROOT / "polly/benchmarks/fortran"
_HARNESS = _PROGRAMS / "harness.f90"
# The last stands for the program's own size.
_SIZES: list[list[str]] = [["0"], ["1"], ["2"], ["9"], ["33"], []]
_RUNS = 3


def _build(compiler: Compiler, source: Path, work: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=work))
    openmp = ["-fopenmp"] if "!$omp" in source.read_text() else []
    compiler.run([*openmp, _HARNESS, source, "-o", source.stem], folder)
    return folder / source.stem


def _run(program: Path, arguments: list[str], threads: int) -> Finished:
    finished = run([program, *arguments], environment={"OMP_NUM_THREADS": str(threads)})
    if not finished.ok:
        raise RuntimeError(finished.explain())
    return finished


def _test(source: Path, plain: Compiler, ours: Compiler, work: Path) -> str | None:
    """Describes the first fault, if there is one."""
    forced = ours.with_flags(*polly.FORCE, *polly.REPORT_RUNS)
    reference, *others = (
        _build(each.with_flags(EXACT), source, work) for each in (plain, ours, forced)
    )
    fast_runs = 0
    try:
        for size in _SIZES:
            expected = _run(reference, size, 2).stdout
            for program in others:
                finished = _run(program, size, 2)
                if difference := first_difference(expected, finished.stdout):
                    return f"{finished.command}: {difference}"
                reports = polly.parse_run_reports(finished.stderr)
                fast_runs += sum(report.outcomes["fast"] for report in reports)
    except RuntimeError as error:
        return str(error)
    return None if fast_runs else "the new code never ran"


def _time(source: Path, compilers: list[Compiler], work: Path) -> list[float]:
    programs = list(in_parallel(lambda each: _build(each, source, work), compilers))

    def seconds(program: Path) -> float:
        return float(re.findall(r"seconds +(\S+)", _run(program, [], 1).stderr)[0])

    rounds = [[seconds(program) for program in programs] for _ in range(_RUNS)]
    return [min(times) for times in zip(*rounds)]


def _print_speeds(sources: list[Path], compilers: list[Compiler], work: Path) -> None:
    print(f"{'':20}{'plain, s':>10}", *(f"{each.name:>9}" for each in compilers[1:]))
    rows = []
    for source in sources:
        plain, *others = _time(source, compilers, work)
        rows.append([plain / each for each in others])
        speeds = (f"{each:9.2f}" for each in rows[-1])
        print(f"{source.stem:20}{plain:10.3f}", *speeds, flush=True)
    means = (f"{geometric_mean(column):9.2f}" for column in zip(*rows))
    print(f"{'Geometric mean':30}", *means)


def main() -> int:
    known = {path.stem: path for path in sorted(_PROGRAMS.glob("*.f90"))}
    del known[_HARNESS.stem]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help="(default: all)")
    add_compiler_options(parser, ("gfortran", "graphite"))
    options = parser.parse_args()
    if unknown := set(options.names) - known.keys():
        raise UsageError(f"'{min(unknown)}' is not one of {', '.join(known)}")
    sources = [known[name] for name in options.names or known]
    plain, ours = (find_compiler(name, options) for name in ("plain", "ours"))

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if options.only != "test":
            peers = [find_compiler(peer, options) for peer in options.peers]
            _print_speeds(sources, [plain, ours, *peers], work)
        if options.only == "time":
            return 0
        faults = list(in_parallel(lambda each: _test(each, plain, ours, work), sources))
    for source, fault in zip(sources, faults):
        if fault:
            print(f"FAIL: {source.stem}: {fault}")
    failed = sum(map(bool, faults))
    print(f"{len(faults) - failed} passed, {failed} failed")
    return int(failed > 0)
