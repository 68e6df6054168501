"""Equal outputs prove nothing unless the new code ran. This checks that it did."""

import re
from dataclasses import dataclass
from pathlib import Path

from .. import polly
from ..programs import Program
from .compare import Executable, Mode, TestFailure
from .emulation import TARGETS


@dataclass(frozen=True)
class Region:
    """The lines whose nests a test makes claims about."""

    file: str
    lines: range

    def holds(self, place: polly.Remark | polly.RunReport) -> bool:
        return Path(place.file).name == self.file and place.line in self.lines


@dataclass(frozen=True)
class Trial:
    """An optimized executable, and what its guards did in all of its runs."""

    mode: Mode
    executable: Executable
    reports: list[polly.RunReport]

    def outcomes(self, region: Region) -> set[str]:
        inside = filter(region.holds, self.reports)
        return {outcome for report in inside for outcome in +report.outcomes}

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


def expect_outcomes(trials: list[Trial], region: Region, wanted: list[str]) -> None:
    reached = {outcome for trial in trials for outcome in trial.outcomes(region)}
    if missing := set(wanted) - reached:
        raise trials[-1].failure(
            region,
            f"no run ended as {sorted(missing)}, only as {sorted(reached)}. "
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


def _is_excused(program: Program, mode: Mode) -> bool:
    """The reason may start with targets, as in `NEVER-RUNS: sve rvv: why`."""
    reason = " ".join(program.directive("NEVER-RUNS"))
    named = reason.partition(":")[0].split()
    if named and set(named) <= TARGETS.keys():
        return any(TARGETS[name] == mode for name in named)
    return bool(reason)


def check_expectations(program: Program, forced: list[Trial]) -> None:
    region = kernels_of(program)
    excused = [each for each in forced if _is_excused(program, each.mode)]
    for mode in dict.fromkeys(each.mode for each in forced):
        trials = [each for each in forced if each.mode == mode]
        default = [] if _is_excused(program, mode) else ["fast"]
        expect_outcomes(trials, region, program.directive("EXPECT-RUNS") or default)
        if mode.options == polly.PARALLEL and program.suite == "threads":
            _expect_threads(trials[-1], region)
    # One mode is too few to tell: the excuse may be for another target.
    if len(excused) > 1 and all("fast" in each.outcomes(region) for each in excused):
        raise excused[0].failure(region, "the new code runs; remove NEVER-RUNS")
