"""Equal outputs prove nothing unless the new code ran. This checks that it did."""

import re
from dataclasses import dataclass
from pathlib import Path

from .. import polly
from ..programs import Program
from .compare import Executable, Mode, TestFailure


@dataclass(frozen=True)
class Region:
    """The lines whose nests a test makes claims about."""

    file: str
    lines: range

    def holds(self, place: polly.Remark | polly.RunReport) -> bool:
        return Path(place.file).name == self.file and place.line in self.lines


@dataclass(frozen=True)
class Trial:
    """An optimized executable, and what its guards did in each of its runs."""

    mode: Mode
    executable: Executable
    runs: list[list[polly.RunReport]]

    def outcomes(self, region: Region) -> set[str]:
        """An empty nest passes any guard, so only the last size can count as fast."""
        by_run = [
            {name for each in run if region.holds(each) for name in +each.outcomes}
            for run in self.runs
        ]
        return by_run[-1].union(*(each - {"fast"} for each in by_run))

    def failure(self, region: Region, complaint: str) -> TestFailure:
        inside = filter(region.holds, self.executable.remarks)
        remarks = "".join(f"\n  {each.line}: {each.text}" for each in inside)
        return TestFailure(
            f"{self.executable.built.command}\n"
            f"lines {region.lines[0]} to {region.lines[-1]}: {complaint}{remarks}"
        )


def expect_optimized(trial: Trial, region: Region) -> None:
    inside = filter(region.holds, trial.executable.remarks)
    if not any(remark.optimized for remark in inside):
        raise trial.failure(region, "nothing is optimized")


def expect_outcomes(trial: Trial, region: Region, wanted: list[str]) -> None:
    reached = trial.outcomes(region)
    if missing := set(wanted) - reached:
        raise trial.failure(
            region,
            f"the runs ended as {sorted(reached)}, and not as {sorted(missing)}. "
            "If that is right, add a line '// NEVER-RUNS: reason'",
        )


def _expect_threads(trial: Trial, region: Region) -> None:
    steps = {step for each in trial.executable.remarks for step in each.transformations}
    if not any(step.endswith("among threads") for step in steps):
        raise trial.failure(region, "no loop is shared")


def kernels_of(program: Program) -> Region:
    """Leaves out a main that calls kernels, since its loops only make input."""
    before_main = program.text.partition("\nint main(")[0]
    has_kernels = re.search(r"\b(KERNEL|noinline)\b", before_main)
    text = before_main if has_kernels else program.text
    return Region(program.path.name, range(1, text.count("\n") + 2))


def check_expectations(program: Program, forced: list[Trial]) -> None:
    region = kernels_of(program)
    is_excused = bool(program.directive("NEVER-RUNS"))
    wanted = program.directive("EXPECT-RUNS") or ([] if is_excused else ["fast"])
    for trial in forced:
        expect_outcomes(trial, region, wanted)
        if trial.mode.options == polly.PARALLEL and program.suite == "threads":
            _expect_threads(trial, region)
    # One build is too few to tell: the reason may hold for another target.
    if is_excused and len(forced) > 1:
        if all("fast" in trial.outcomes(region) for trial in forced):
            raise forced[0].failure(region, "the new code runs; remove NEVER-RUNS")
