"""Measures the time and memory that the optimizer adds for hostile nests."""

import argparse
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import polly
from ..cli import UsageError, add_clang_option
from ..process import run, with_cpu_limit
from .nests import MANY_NESTS, SINGLE_NESTS

MEGABYTES_PER_NEST = 200
FEW_NESTS, MANY = 8, 80
# How much more each of many nests may cost than each of a few.
SCALING_SLACK = 1.5
_STALL_SECONDS = 90


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    optimized: int
    outcome: str
    compiled: bool

    @property
    def seconds_per_nest(self) -> float:
        """The nests within a refused one are optimized, and counted, one by one."""
        return self.seconds / max(self.optimized, 1)

    def is_within(self, seconds: float) -> bool:
        fits = self.megabytes <= MEGABYTES_PER_NEST
        return self.compiled and fits and self.seconds_per_nest <= seconds


def _measure(command: list[str], source: str) -> Cost:
    with tempfile.TemporaryDirectory(prefix="polly-cost-") as folder:
        Path(folder, "nest.c").write_text(source)
        command = [*command, "-c", "nest.c", "-fbracket-depth=1000"]
        plain = run(command, cwd=folder)
        command += [*polly.OPTIMIZE, *polly.REMARKS, "-fno-crash-diagnostics"]
        ours = run(with_cpu_limit(_STALL_SECONDS, *command), cwd=folder)
    if not plain.ok:
        raise UsageError(plain.explain())
    remarks = polly.parse_remarks(ours.stderr)
    refusals = [each.text.split(": ")[1] for each in remarks if not each.optimized]
    optimized = len(remarks) - len(refusals)
    outcome = "; ".join([f"{optimized} optimized", *refusals[:1]])
    return Cost(
        ours.cpu_seconds - plain.cpu_seconds,
        (ours.peak_kib - plain.peak_kib) / 1024,
        optimized,
        outcome if ours.ok else ours.ending,
        ours.ok,
    )


def main() -> int:
    parser = argparse.ArgumentParser("utils/compile-cost", description=__doc__)
    parser.add_argument(
        "filters", nargs="*", metavar="NAME", help="the families that contain one"
    )
    add_clang_option(parser)
    parser.add_argument(
        "--flags", default="-O3 -march=native", help="(default: %(default)s)"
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
        allowed = polly.SECONDS_PER_NEST
        for size in SINGLE_NESTS.get(family, [FEW_NESTS, MANY]):
            cost = _measure(command, family(size))
            results.append(cost.is_within(allowed))
            print(
                f"{'PASS' if results[-1] else 'FAIL'}: {family.__name__:<24}{size:>5}"
                f"{cost.seconds:>+7.2f} s{cost.megabytes:>+5.0f} MB  {cost.outcome}",
                flush=True,
            )
            if family in MANY_NESTS:
                allowed = SCALING_SLACK * cost.seconds_per_nest
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1
