"""What a campaign reached: a pass means little unless nests were transformed."""

from collections import Counter
from dataclasses import dataclass, field

from .. import polly
from ..cli import section, share
from .judge import Fault, Verdict
from .source import to_source
from .tree import Program

_REFUSALS_SHOWN = 12


@dataclass
class Statistics:
    """Of any programs."""

    programs: int = 0
    optimized: int = 0
    transformations: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    faults: Counter[Fault] = field(default_factory=Counter)
    # Seconds added and seed.
    slowest: tuple[float, int] = (0.0, 0)

    def add(self, seed: int, verdict: Verdict) -> None:
        self.programs += 1
        self.slowest = max(self.slowest, (verdict.added_seconds, seed))
        if verdict.fault:
            self.faults[verdict.fault] += 1
        for remark in verdict.remarks:
            if remark.optimized:
                self.optimized += 1
                self.transformations.update(sorted(remark.transformations))
            else:
                self.refusals[remark.name] += 1
        for report in verdict.reports:
            self.outcomes.update(report.outcomes)

    def reach(self) -> list[str]:
        seen = self.optimized + self.refusals.total()
        return [f"Nests transformed: {share(self.optimized, seen)}"]

    def text(self) -> str:
        outcomes = [(name, self.outcomes[name]) for name in polly.GUARD_OUTCOMES]
        faults = [(fault.value, self.faults[fault]) for fault in Fault]
        seconds, seed = self.slowest
        failed = self.faults.total()
        lines = [
            *section("Transformations", self.transformations.most_common()),
            *section("Commonest refusals", self.refusals.most_common(_REFUSALS_SHOWN)),
            *section("Guard outcomes", outcomes),
            *section("Failures", faults),
            *self.reach(),
            f"Most time added to a compile: {seconds:.1f} s, seed {seed}",
            f"{self.programs - failed} passed, {failed} failed",
        ]
        return "\n".join(lines)


@dataclass
class NestStatistics(Statistics):
    """Of our own programs, whose nests and trials are known."""

    trials: int = 0
    vetoed_trials: int = 0
    # By shape.
    nests: Counter[str] = field(default_factory=Counter)
    transformed: Counter[str] = field(default_factory=Counter)
    ran_transformed: int = 0

    def add_program(self, seed: int, program: Program, verdict: Verdict) -> None:
        self.add(seed, verdict)
        self.trials += verdict.output.count("\n")
        self.vetoed_trials += verdict.output.count("vetoed")
        spans = to_source(program).spans
        for nest in program.nests:
            span = spans[nest.name]
            remarks = [each for each in verdict.remarks if each.line in span]
            self.nests[nest.shape] += 1
            self.transformed[nest.shape] += any(each.optimized for each in remarks)
            self.ran_transformed += any(
                each.outcomes["fast"] for each in verdict.reports if each.line in span
            )

    def reach(self) -> list[str]:
        nests = self.nests.total()
        shapes = [
            (shape, share(self.transformed[shape], count))
            for shape, count in self.nests.most_common()
        ]
        return [
            *section("Transformed, by shape", shapes),
            f"Nests transformed: {share(self.transformed.total(), nests)}",
            f"Nests whose new code ran: {share(self.ran_transformed, nests)}",
            f"Trials vetoed as undefined: {share(self.vetoed_trials, self.trials)}",
        ]
