"""Finds regressions against the saved results of an earlier run.

It compares speed-ups over plain clang rather than times, so that a machine
which is busier than it was does not look like a regression.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from ..cli import UsageError
from .measure import Result
from .record import FORMAT_VERSION, processor_name

# The least share of the saved speed-up; polly/docs/builders.md has the noise.
BENCHMARK_SHARE = 0.85
TIMINGS = 5
SUITE_SHARE = 0.96
SMALLEST_SUITE = 10


@dataclass(frozen=True)
class Baseline:
    speedups: dict[str, float]

    def share(self, result: Result) -> float | None:
        saved, now = self.speedups.get(result.program.name), result.speedup("ours")
        return now / saved if saved and now else None

    def has_regressed(self, result: Result) -> bool:
        share = self.share(result)
        return share is not None and share < BENCHMARK_SHARE

    def time(self, result: Result, time_runs: Callable[[], None]) -> None:
        """Starts afresh after a loss: another process may have been in the way."""
        for _ in range(TIMINGS):
            for measurement in result.measurements.values():
                measurement.seconds.clear()
            time_runs()
            if not self.has_regressed(result):
                break

    def regressions(self, results: list[Result]) -> dict[str, float]:
        """The benchmarks and suites that got slower, with the share they kept."""
        found, suites = {}, defaultdict(list)
        for result in results:
            if share := self.share(result):
                suites[result.program.suite].append(share)
                if self.has_regressed(result):
                    found[result.program.name] = share
        for suite, shares in suites.items():
            if len(shares) >= SMALLEST_SUITE and geometric_mean(shares) < SUITE_SHARE:
                found[f"{suite} as a whole"] = geometric_mean(shares)
        return found


def _cautious_speedup(ours: dict[str, Any]) -> float:
    """By our median run, since timing again cannot undo a lucky baseline."""
    seconds = ours.get("seconds", [1])
    return float(ours["speedup"] * min(seconds) / median(seconds))


def load(path: Path, flags: list[str], size: int | None, names: list[str]) -> Baseline:
    """Refuses results that a run with these settings cannot be compared with."""
    try:
        saved = json.loads(path.read_bytes())
        if saved["format_version"] > FORMAT_VERSION:
            raise UsageError(f"'{path}' was written by a later utils/tool bench")
        settings = {
            "processor": (saved["processor"], processor_name()),
            "flags": (saved["compilers"]["plain"]["flags"], flags),
            "size": (saved["size"], size),
        }
        speedups = {
            name: _cautious_speedup(entry["ours"])
            for name, entry in saved["benchmarks"].items()
            if entry.get("ours", {}).get("speedup") is not None
        }
    except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
        raise UsageError(f"'{path}' is not a results.json of benchmarks: {error!r}")

    for setting, (then, now) in settings.items():
        if then != now:
            raise UsageError(f"'{path}' has {setting} {then}, but this run has {now}")
    if speedups.keys().isdisjoint(names):
        raise UsageError(f"'{path}' has our speed-up for none of these benchmarks")
    return Baseline(speedups)
