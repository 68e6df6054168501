"""Races random ordinary nests against themselves without the optimizer."""

import argparse
import shlex
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from .. import ROOT, polly
from ..cli import UsageError, add_clang_option, in_parallel, whole_number
from . import plot, report
from .generate import generate
from .measure import Result, build, race
from .nest import Nest
from .sizes import choose_sizes
from .source import stand_alone

_NESTS_PER_FILE = 25
_PROGRESS_INTERVAL = 100


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_clang_option(parser)
    parser.add_argument(
        "--seed",
        metavar="S",
        type=whole_number,
        default=1,
        help="of the first nest; the next has S+1 (default: %(default)s)",
    )
    parser.add_argument(
        "--nests",
        metavar="N",
        type=whole_number,
        default=100,
        help="how many to race; for 1, every size is shown (default: %(default)s)",
    )
    parser.add_argument(
        "--flags",
        type=shlex.split,
        help="for both sides, as in --flags=-O2 (default: by seed)",
    )
    parser.add_argument(
        "--print",
        action="store_true",
        help="only print the nest of --seed, as a file that stands alone",
    )
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        type=Path,
        default=ROOT / "build/race",
        help="for results.json, gains.svg and the losers (default: build/race)",
    )
    return parser.parse_args()


def _batches(nests: list[Nest]) -> list[list[Nest]]:
    by_flags = defaultdict(list)
    for nest in nests:
        by_flags[nest.flags].append(nest)
    return [
        group[at : at + _NESTS_PER_FILE]
        for group in by_flags.values()
        for at in range(0, len(group), _NESTS_PER_FILE)
    ]


def _race_all(clang: str, nests: list[Nest]) -> list[Result]:
    """Builds on every core, before anything is timed."""
    with tempfile.TemporaryDirectory(prefix="polly-race-") as folder:
        print(f"Building {len(nests)} nests...", file=sys.stderr)
        built = in_parallel(lambda b: build(clang, b, Path(folder)), _batches(nests))
        results = [result for batch in built for result in batch]
        results.sort(key=lambda result: result.nest.seed)
        for done, result in enumerate(results, 1):
            race(result)
            if result.failure:
                print(f"FAIL: seed {result.nest.seed}: {result.failure}", flush=True)
            if done % _PROGRESS_INTERVAL == 0:
                print(f"{done} of {len(nests)} nests", file=sys.stderr)
    return results


def _save(results: list[Result], folder: Path) -> None:
    (folder / "results.json").write_text(report.to_json(results))
    (folder / "gains.svg").write_text(plot.to_svg(results))
    for result in results:
        if result.losses or result.failure:
            nest = result.nest
            calls = [run.sizes for run in result.losses if not result.failure]
            text = stand_alone(nest, calls or choose_sizes(nest))
            (folder / f"{nest.name}.c").write_text(text)


def main() -> int:
    options = _parse_arguments()
    if options.nests == 0:
        raise UsageError("--nests must be at least 1")
    nests = [generate(options.seed + at) for at in range(options.nests)]
    if options.flags is not None:
        nests = [replace(nest, flags=tuple(options.flags)) for nest in nests]
    if options.print:
        print(stand_alone(nests[0], choose_sizes(nests[0])), end="")
        return 0
    clang = polly.find_clang(options.clang)
    options.output.mkdir(parents=True, exist_ok=True)

    results = _race_all(clang, nests)
    if len(results) == 1:
        print("\n".join(report.describe(results[0], results[0].runs)), end="\n\n")
    print(report.summary(results))
    _save(results, options.output)
    print(f"Wrote results.json, gains.svg and each loser to {options.output}")
    return 0 if report.passes(results) else 1
