"""Measures the time and memory that the optimizer adds to a compile."""

import argparse
import json
import shlex
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import meter, polly
from ..cli import UsageError, add_clang_option
from ..process import with_cpu_limit
from .nests import MANY_NESTS, SINGLE_NESTS, Family

MEGABYTES_PER_NEST = 200
# How much more each of many nests may cost than each of fewer.
SCALING_SLACK = 1.5
# Beneath this, the allocator's steps hide any trend.
_NOISE_MEGABYTES = 20
_STALL_SECONDS = 90


@dataclass(frozen=True)
class Cost:
    """What the flag adds. The effort is in instructions, or else in seconds."""

    seconds: float
    effort: float
    plain_effort: float
    megabytes: float
    optimized: int
    refused: int
    # How the compile ended, if it failed.
    failure: str = ""

    @property
    def is_bounded(self) -> bool:
        """The nests within a refused one are optimized, and counted, one by one."""
        allowed = polly.SECONDS_PER_NEST * max(self.optimized, 1)
        fits = self.megabytes <= MEGABYTES_PER_NEST
        return not self.failure and fits and self.seconds <= allowed

    def is_in_proportion(self, fewer: "Cost") -> bool:
        """Some of LLVM's passes are quadratic in a function, and so in its guards."""
        growth = SCALING_SLACK * self.optimized / max(fewer.optimized, 1)
        plain_growth = SCALING_SLACK * self.plain_effort / fewer.plain_effort
        return self.effort <= max(growth, plain_growth) * fewer.effort and (
            self.megabytes <= growth * max(fewer.megabytes, _NOISE_MEGABYTES)
        )

    def __str__(self) -> str:
        counted = f"{self.effort / 1e9:>+8.2f} G" * meter.counts_instructions()
        outcome = self.failure or f"{self.optimized} optimized, {self.refused} refused"
        return (
            f"{self.seconds:>+8.2f} s{counted}{self.effort / self.plain_effort:>+8.0%}"
            f"{self.megabytes:>+6.0f} MB  {outcome}"
        )


def _measure(command: list[str], source: str, cpu_limit: float) -> Cost:
    with tempfile.TemporaryDirectory(prefix="polly-cost-") as name:
        folder = Path(name)
        (folder / "nest.c").write_text(source)
        command = [*command, "-c", "nest.c", "-fbracket-depth=1000"]
        plain = meter.read(command, folder)
        if not plain.finished.ok:
            raise UsageError(plain.finished.explain())
        # Remarks would cost time of their own, as remedies are tried for them.
        command += [*polly.OPTIMIZE, "-save-stats", "-fno-crash-diagnostics"]
        ours = meter.read(with_cpu_limit(cpu_limit, *command), folder)
        stats = "".join(each.read_text() for each in folder.glob("*.stats"))
    counts = json.loads(stats or "{}")
    return Cost(
        ours.finished.cpu_seconds - plain.finished.cpu_seconds,
        ours.effort - plain.effort,
        plain.effort,
        (ours.finished.peak_kib - plain.finished.peak_kib) / 1024,
        counts.get("polly.NumOptimized", 0),
        counts.get("polly.NumRefused", 0),
        "" if ours.finished.ok else ours.finished.ending,
    )


def _judge(
    command: list[str], family: Family, counts: list[int]
) -> Iterator[tuple[int, Cost, bool]]:
    if family in SINGLE_NESTS:
        for size in SINGLE_NESTS[family]:
            cost = _measure(command, family(size), _STALL_SECONDS)
            yield size, cost, cost.is_bounded
        return
    fewer: Cost | None = None
    for size in counts:
        limit = _STALL_SECONDS + size * polly.SECONDS_PER_NEST
        cost = _measure(command, family(size), limit)
        is_whole = not cost.failure and cost.optimized == size
        holds = cost.is_in_proportion(fewer) if fewer else cost.is_bounded
        yield size, cost, is_whole and holds
        fewer = cost


def _counts(text: str) -> list[int]:
    words = [each.strip() for each in text.split(",")]
    if not all(each.isdecimal() and int(each) for each in words):
        raise argparse.ArgumentTypeError(f"'{text}' is no list of positive numbers")
    return sorted({int(each) for each in words})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "filters", nargs="*", metavar="NAME", help="the families that contain one"
    )
    add_clang_option(parser)
    parser.add_argument(
        "--flags", default="-O3 -march=native", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--nests",
        type=_counts,
        default="10,100,1000",
        metavar="LIST",
        help="how many the nests_in families have (default: %(default)s)",
    )
    options = parser.parse_args()
    command = [polly.find_clang(options.clang), *shlex.split(options.flags)]
    families = [
        family
        for family in (*SINGLE_NESTS, *MANY_NESTS)
        if any(text in family.__name__ for text in options.filters or [""])
    ]
    if not families:
        raise UsageError(f"no family's name contains '{options.filters[0]}'")

    results = []
    for family in families:
        for size, cost, passed in _judge(command, family, options.nests):
            results.append(passed)
            verdict = "PASS" if passed else "FAIL"
            print(f"{verdict}: {family.__name__:<24}{size:>5}{cost}", flush=True)
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1
