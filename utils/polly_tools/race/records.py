"""Reads the optimizer's plans from the YAML of -fsave-optimization-record."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import geometric_mean

from .. import polly

# LLVM writes each value on one line, except for blocks, which it indents further.
_FIELD = re.compile(r"^(?:  - )?(\w+): +(.*)$", re.M)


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
        text = ", ".join(self.transformations)
        return polly.Remark("", 0, text, optimized=True).transformations


def _unquoted(scalar: str) -> str:
    if scalar.startswith("'"):
        return scalar[1:-1].replace("''", "'")
    return scalar.strip('"')


def read_plans(yaml: str) -> dict[str, Plan]:
    """By function, for those that were optimized."""
    plans: dict[str, Plan] = defaultdict(Plan)
    for record in re.split(r"^--- ", yaml, flags=re.M):
        fields = {key: _unquoted(value) for key, value in _FIELD.findall(record)}
        if fields.get("Pass") != "polly":
            continue
        plan = plans[fields["Function"]]
        if fields["Name"] == "Optimized":
            plan.transformations.append(fields["Transformations"])
            plan.conditions.append(fields.get("Conditions", ""))
        elif fields["Name"] == "NewLoops" and "Gain" in fields:
            plan.gains.append(float(fields["Gain"]))
    return {name: plan for name, plan in plans.items() if plan.transformations}
