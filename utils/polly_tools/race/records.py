"""The optimizer's plans, from its records."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from .. import polly


@dataclass
class Plan:
    """A function may have several nests, each with an entry here."""

    transformations: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)

    @property
    def predicted_gain(self) -> float | None:
        gains = [each for each in self.gains if each > 0]
        return geometric_mean(gains) if gains else None

    @property
    def kinds(self) -> set[str]:
        return polly.kinds_of(", ".join(self.transformations))


def read_plans(records: Path) -> dict[str, Plan]:
    """By function, for those that were optimized."""
    plans: dict[str, Plan] = defaultdict(Plan)
    for remark in polly.read_records(records):
        plan = plans[remark.function]
        if remark.optimized:
            plan.transformations.append(remark.arguments["Transformations"])
            plan.conditions.append(remark.arguments.get("Conditions", ""))
        elif remark.name == "NewLoops":
            plan.gains.append(float(remark.arguments["Gain"]))
    return {name: plan for name, plan in plans.items() if plan.transformations}
