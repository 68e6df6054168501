"""The figures of each project, and the table of all."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean

from .timing import Parts


@dataclass(frozen=True)
class Figures:
    """Ours relative to plain."""

    speed: float
    compile_time: float
    code_size: float


def total_seconds(parts: Parts) -> float:
    return sum(each.seconds for each in parts.values())


def change(plain: float, ours: float, form: str) -> str:
    return f"{form.format(plain)} to {form.format(ours)} ({ours / plain - 1:+.1%})"


def describe_parts(plain: Parts, ours: Parts, peer: Parts) -> list[str]:
    """A line for each part, then the mean of each group: a name up to its last /."""
    others = [plain, peer] if peer else [plain]
    rows = {
        name: [each[name].seconds / ours[name].seconds for each in others]
        for name in plain
    }
    groups = defaultdict(list)
    for name, ratios in rows.items():
        if "/" in name:
            groups[f"mean of {name.rpartition('/')[0]}"].append(ratios)
    times = {name: f"{each.seconds * 1000:10.3f} ms" for name, each in plain.items()}
    for name, members in groups.items():
        rows[name] = [geometric_mean(column) for column in zip(*members)]
    return [
        f"{name:26} {times.get(name, ''):13} {speed:6.2f}x"
        + "".join(f"  {share:.2f} of the peer" for share in rest)
        for name, (speed, *rest) in rows.items()
    ]


def table(rows: dict[str, Figures], averaged: list[str]) -> list[str]:
    if len(averaged) > 1:
        columns = zip(*(vars(rows[name]).values() for name in averaged))
        mean = Figures(*map(geometric_mean, columns))
        rows = {**rows, f"mean of {len(averaged)} numeric": mean}
    return [f"{'':20} {'Speed':>7} {'Compile':>8} {'Code':>8}"] + [
        f"{name:20} {each.speed:6.2f}x {each.compile_time - 1:+8.1%}"
        f" {each.code_size - 1:+8.1%}"
        for name, each in rows.items()
    ]
