"""The outcome of the races, as text and as JSON."""

import json
import shlex
from collections import Counter
from dataclasses import asdict
from statistics import geometric_mean

from ..bench.record import processor_name
from ..cli import section, share
from .measure import SLOWER, Result, Run

FORMAT_VERSION = 1
# No run may be below this, and fewer than this share of them below SLOWER.
MUCH_SLOWER = 0.75
TOLERATED_SHARE = 0.01


def _ratios(results: list[Result]) -> list[float]:
    return [run.ratio for result in results for run in result.runs]


def passes(results: list[Result]) -> bool:
    ratios = _ratios(results)
    losses = sum(each < SLOWER for each in ratios)
    return (
        not any(each.failure for each in results)
        and min(ratios, default=1) >= MUCH_SLOWER
        and losses < TOLERATED_SHARE * max(len(ratios), 1)
    )


def mean_gain(results: list[Result]) -> float:
    """Each nest has the same weight, and a declined one counts as 1."""
    return geometric_mean(geometric_mean(_ratios([each]) or [1]) for each in results)


def describe(result: Result, runs: list[Run]) -> list[str]:
    nest, plan = result.nest, result.plan
    heading = f"seed {nest.seed}, {shlex.join(nest.flags)}"
    if plan is None:
        return [f"{heading}: not optimized"]
    gain = f"{plan.predicted_gain:.1f}x" if plan.predicted_gain else "nothing"
    lines = [f"{heading}: predicted {gain}; {'; '.join(plan.transformations)}"]
    for run in runs:
        sizes = " ".join(f"{name}={size}" for name, size in run.sizes.items())
        lines.append(f"  {run.ratio:6.2f}x at {sizes} ({run.plain_seconds:.1e} s)")
    return lines


def _under(results: list[Result], limit: float) -> str:
    ratios = _ratios(results)
    count = sum(each < limit for each in ratios)
    return f"{count} of {len(ratios)} ({count / max(len(ratios), 1):.1%})"


def summary(results: list[Result]) -> str:
    losers = [each for each in results if each.losses]
    losers.sort(key=lambda each: min(_ratios([each])))
    lines = [line for each in losers for line in describe(each, each.losses)]
    planned, lost = (
        Counter(kind for each in group if each.plan for kind in sorted(each.plan.kinds))
        for group in (results, losers)
    )
    by_kind = [(kind, share(n, planned[kind])) for kind, n in lost.most_common()]
    places = Counter(each.runs.index(run) + 1 for each in losers for run in each.losses)
    by_size = [(f"size {place} of 5", places[place]) for place in sorted(places)]
    optimized = sum(each.plan is not None for each in results)
    return "\n".join(
        [
            *lines,
            *section("Nests that lose, by transformation", by_kind),
            *section("Runs that lose, by size", by_size),
            f"Nests optimized: {share(optimized, len(results))}",
            f"Optimized runs under {SLOWER}x: {_under(results, SLOWER)}",
            f"Optimized runs under {MUCH_SLOWER}x: {_under(results, MUCH_SLOWER)}",
            f"Geometric mean over all nests: {mean_gain(results):.3f}x",
            f"Nests that failed: {sum(each.failure is not None for each in results)}",
        ]
    )


def to_json(results: list[Result]) -> str:
    nests = [
        {
            "seed": each.nest.seed,
            "flags": each.nest.flags,
            "plan": each.plan and asdict(each.plan),
            "runs": [{**asdict(run), "ratio": run.ratio} for run in each.runs],
            "failure": each.failure,
        }
        for each in results
    ]
    document = {
        "format_version": FORMAT_VERSION,
        "processor": processor_name(),
        "mean_gain": mean_gain(results),
        "nests": nests,
    }
    return json.dumps(document, indent=1) + "\n"
