"""What a campaign reached: a pass means little unless nests were transformed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import polly
from .judge import Fault, Verdict
from .tree import Program

_REFUSALS_SHOWN = 12


@dataclass
class Statistics:
    programs: int = 0
    trials: int = 0
    vetoed_trials: int = 0
    # By shape.
    nests: Counter[str] = field(default_factory=Counter)
    transformed: Counter[str] = field(default_factory=Counter)
    ran_transformed: int = 0
    transformations: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    faults: Counter[Fault] = field(default_factory=Counter)
    # Seconds added and seed.
    slowest: tuple[float, int] | None = None

    def add(self, seed: int, program: Program, verdict: Verdict) -> None:
        self.programs += 1
        self.trials += verdict.output.count("\n")
        self.vetoed_trials += verdict.output.count("vetoed")
        if self.slowest is None or verdict.added_seconds > self.slowest[0]:
            self.slowest = (verdict.added_seconds, seed)
        if verdict.fault:
            self.faults[verdict.fault] += 1
        for nest in program.nests:
            span = verdict.source.spans[nest.name]
            remarks = [each for each in verdict.remarks if each.line in span]
            self.nests[nest.shape] += 1
            self.transformed[nest.shape] += any(each.optimized for each in remarks)
            self.ran_transformed += any(
                each.outcomes["fast"] for each in verdict.reports if each.line in span
            )
        for remark in verdict.remarks:
            if remark.optimized:
                self.transformations.update(sorted(remark.transformations))
            else:
                self.refusals[polly.without_numbers(remark.text)] += 1
        for report in verdict.reports:
            self.outcomes.update(report.outcomes)

    def text(self) -> str:
        nests = self.nests.total()
        shapes = [
            (shape, _share(self.transformed[shape], count))
            for shape, count in self.nests.most_common()
        ]
        outcomes = [(name, self.outcomes[name]) for name in polly.GUARD_OUTCOMES]
        faults = [(fault.value, self.faults[fault]) for fault in Fault]
        lines = [
            *_section("Transformed, by shape", shapes),
            *_section("Transformations", self.transformations.most_common()),
            *_section("Commonest refusals", self.refusals.most_common(_REFUSALS_SHOWN)),
            *_section("Guard outcomes", outcomes),
            *_section("Failures", faults),
            f"Nests transformed: {_share(self.transformed.total(), nests)}",
            f"Nests whose new code ran: {_share(self.ran_transformed, nests)}",
            f"Trials vetoed as undefined: {_share(self.vetoed_trials, self.trials)}",
        ]
        if self.slowest:
            seconds, seed = self.slowest
            lines.append(f"Most time added to a compile: {seconds:.1f} s, seed {seed}")
        failed = self.faults.total()
        return "\n".join([*lines, f"{self.programs - failed} passed, {failed} failed"])


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def _section(title: str, rows: Sequence[tuple[str, object]]) -> list[str]:
    body = [f"  {value!s:>20}  {label}" for label, value in rows]
    return [f"{title}:", *(body or ["  none"])]
