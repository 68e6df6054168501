"""Compares our compiler's speed with plain clang and with its peers."""

import argparse
import itertools
import shlex
import sys
import tempfile
from pathlib import Path

from .. import ROOT
from ..cli import UsageError, add_clang_option, find_command, whole_number
from ..programs import BENCHMARKS, Program, find_programs
from . import baseline, chart, record, table
from .compilers import NAMES, ONE_CORE, OURS, find_compiler
from .measure import Result, build_all, time_runs


def _compiler_names(text: str) -> list[str]:
    chosen = {"plain", *text.split(",")}
    if unknown := chosen - set(NAMES):
        raise argparse.ArgumentTypeError(
            f"unknown compiler '{min(unknown)}'; there are {','.join(NAMES)}"
        )
    return [name for name in NAMES if name in chosen]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="run the benchmarks whose suite/name contains one of these",
    )
    add_clang_option(parser)
    parser.add_argument(
        "--compilers",
        metavar="LIST",
        type=_compiler_names,
        default=",".join(ONE_CORE),
        help=f"from {','.join(NAMES)} (default: %(default)s; plain always runs)",
    )
    parser.add_argument(
        "--flags",
        type=shlex.split,
        default="-O3 -march=native",
        help="for all compilers, as in --flags=-O2 (default: %(default)s)",
    )
    parser.add_argument(
        "--size",
        metavar="N",
        type=whole_number,
        help="problem size (default: each benchmark's own)",
    )
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        type=Path,
        default=ROOT / "build/bench",
        help="for results.json and speedups.svg (default: build/bench)",
    )
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        type=Path,
        help="fail on a regression against this earlier results.json",
    )
    return parser.parse_args()


def _select(names: list[str]) -> list[Program]:
    programs = find_programs(BENCHMARKS)
    for name in names:
        if not any(name in program.name for program in programs):
            known = ", ".join(program.name for program in programs)
            raise UsageError(f"no benchmark matches '{name}' among {known}")
    return [
        program
        for program in programs
        if not names or any(name in program.name for name in names)
    ]


def _is_sound(result: Result) -> bool:
    """A peer's fault is reported, but is not ours to fail on."""
    return (
        result.failures.keys().isdisjoint({"plain", *OURS})
        and result.identical["plain"]
        and all(result.identical.get(name, True) for name in OURS)
    )


def _load_baseline(
    options: argparse.Namespace, programs: list[Program]
) -> baseline.Baseline:
    if options.baseline is None:
        return baseline.Baseline({})
    if "ours" not in options.compilers:
        raise UsageError("--baseline needs 'ours' among the compilers")
    names = [program.name for program in programs]
    return baseline.load(options.baseline, options.flags, options.size, names)


def main() -> int:
    options = _parse_arguments()
    programs = _select(options.names)
    saved = _load_baseline(options, programs)
    find_command("size", "install binutils")
    compilers = [
        find_compiler(name, options.clang, options.flags)
        for name in options.compilers
    ]
    options.output.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        results = build_all(programs, compilers, options.size, Path(scratch))
        print(table.heading(options.compilers))
        for result in results:
            saved.time(result, lambda: time_runs(result, options.size))
            print(table.row(result, options.compilers), flush=True)
            for name, failure in result.failures.items():
                print(f"{name}: {failure}", file=sys.stderr)
    for suite, group in itertools.groupby(results, lambda r: r.program.suite):
        print("\n" + table.summary(suite, list(group), options.compilers))

    title = (
        f"Speed-up over clang-19 {shlex.join(options.flags)}, "
        f"one core of {record.processor_name()}"
    )
    data = record.to_json(results, compilers, options.size)
    (options.output / "results.json").write_text(data)
    (options.output / "speedups.svg").write_text(chart.to_svg(results, title))
    print(f"\nWrote results.json and speedups.svg to {options.output}")

    unsound = [each.program.name for each in results if not _is_sound(each)]
    if unsound:
        print(f"Failed or differs: {', '.join(unsound)}", file=sys.stderr)
    regressions = saved.regressions(results)
    for name, share in regressions.items():
        print(f"Regression: {name} kept {share:.0%} of its speed-up", file=sys.stderr)
    failed = {*unsound, *regressions}
    passed = sum(each.program.name not in failed for each in results)
    print(f"{passed} passed, {len(failed)} failed")
    return 1 if failed else 0
