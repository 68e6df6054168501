"""Builds a batch of nests with and without the optimizer, and races them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .. import polly
from ..process import run, with_cpu_limit
from .generate import FAST_MATH
from .nest import Nest, Sizes
from .records import Plan, read_plans
from .sizes import choose_sizes
from .source import arguments, objects, padding, to_source

# A run below this speed-up has lost.
SLOWER = 0.9
# How many times the usual rounds each reading of a low ratio gets.
_EFFORTS = (1, 2, 3)
_RUN_LIMIT_SECONDS = 60


class Failure(Exception):
    """A crash, a wrong result, or data that cannot be timed fairly."""


@dataclass(frozen=True)
class Run:
    sizes: Sizes
    plain_seconds: float
    our_seconds: float

    @property
    def ratio(self) -> float:
        return self.plain_seconds / self.our_seconds


@dataclass
class Result:
    nest: Nest
    # Neither is there if the optimizer declined.
    plan: Plan | None = None
    executable: Path | None = None
    runs: list[Run] = field(default_factory=list)
    failure: str | None = None

    @property
    def losses(self) -> list[Run]:
        return [each for each in self.runs if each.ratio < SLOWER]


def _checked(*command: str | Path, folder: Path | None = None) -> str:
    finished = run(command, cwd=folder)
    if not finished.ok:
        raise Failure(finished.explain())
    return finished.stdout


def build(clang: str, nests: Sequence[Nest], scratch: Path) -> list[Result]:
    """The nests must have the same flags."""
    try:
        return _build(clang, nests, scratch / f"{nests[0].name}-{len(nests)}")
    except Failure as failure:
        if len(nests) == 1:
            return [Result(nests[0], failure=str(failure))]
        return [each for nest in nests for each in build(clang, [nest], scratch)]


def _build(clang: str, nests: Sequence[Nest], folder: Path) -> list[Result]:
    folder.mkdir()
    source, executable = folder / "nests.c", folder / "race"
    plain, ours = folder / "plain.o", folder / "ours.o"
    command = [clang, *nests[0].flags, "-c", str(source)]
    # The driver's test for NaN must stay. Other flags may matter to the link.
    link = [each for each in nests[0].flags if each != FAST_MATH]
    source.write_text(to_source(nests))
    _checked(*command, "-DSIDE=ours", *polly.OPTIMIZE, *polly.RECORD, "-o", ours)
    plans = read_plans(ours.with_suffix(".opt.yaml"))
    results = [Result(nest, plans.get(nest.name)) for nest in nests]
    if optimized := [each for each in results if each.plan]:
        source.write_text(to_source([each.nest for each in optimized]))
        _checked(*command, "-DSIDE=plain", "-o", plain)
        for words in padding(source.name):
            _checked(clang, *words, folder=folder)
        link += [source.name, *objects(), "-lm", "-o", executable.name]
        _checked(clang, "-O2", *link, folder=folder)
    for result in optimized:
        result.executable = executable
    return results


def confirmed(read: Callable[[int], Run]) -> Run:
    """Believes a loss only if longer readings, in new processes, show it too."""
    readings = []
    for effort in _EFFORTS:
        readings.append(read(effort))
        if readings[-1].ratio >= SLOWER:
            break
    return max(readings, key=lambda each: each.ratio)


def _read(executable: Path, nest: Nest, sizes: Sizes, effort: int) -> Run:
    command = str(executable), *arguments(nest, sizes, effort)
    output = _checked(*with_cpu_limit(_RUN_LIMIT_SECONDS, *command))
    plain, ours, is_same, is_normal = map(float, output.split())
    if not is_same and FAST_MATH not in nest.flags:
        raise Failure(f"the results differ at {dict(sizes)}")
    if not is_normal:
        raise Failure(f"the data did not stay normal at {dict(sizes)}")
    return Run(sizes, plain, ours)


def race(result: Result) -> None:
    if (executable := result.executable) is None:
        return
    try:
        for sizes in choose_sizes(result.nest):
            read = partial(_read, executable, result.nest, sizes)
            result.runs.append(confirmed(read))
    except Failure as failure:
        result.failure = str(failure)
