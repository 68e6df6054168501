"""The nests that the remarks speak of, and which of them a sample belongs to."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..polly import Remark
from .profile import Place, Stack


@dataclass(frozen=True)
class Nest:
    file: str
    first: int
    last: int
    function: str
    optimized: bool
    remark: Remark = field(compare=False)

    def is_in(self, file: str) -> bool:
        """The compiler may have been given a path relative to anywhere."""
        own = posixpath.normpath(self.file).replace("../", "").lstrip("/")
        return f"/{posixpath.normpath(file)}".endswith(f"/{own}")

    def holds(self, place: Place) -> bool:
        return self.first <= place.line <= self.last and self.is_in(place.file)


def _to_nest(remark: Remark) -> Nest:
    def place(key: str, otherwise: tuple[str, int]) -> tuple[str, int]:
        file, *numbers = remark.arguments.get(key, "").rsplit(":", 2)
        return (file, int(numbers[0])) if numbers else otherwise

    file, first = place("Nest", (remark.file, remark.line))
    _, last = place("NestEnd", (file, first))
    return Nest(file, first, last, remark.function, remark.optimized, remark)


class Nests:
    def __init__(self, remarks: Iterable[Remark]) -> None:
        self._by_name: dict[str, list[Nest]] = defaultdict(list)
        # Of two remarks on one nest, the later counts.
        for nest in {each: each for each in map(_to_nest, remarks)}.values():
            self._by_name[posixpath.basename(nest.file)].append(nest)

    def around(self, inner: Nest) -> list[Nest]:
        """The refused nests that hold it, the innermost first."""
        outer = [
            each
            for each in self._by_name[posixpath.basename(inner.file)]
            if (each.file, each.function) == (inner.file, inner.function)
            and each.first < inner.first <= inner.last <= each.last
            and not each.optimized
        ]
        return sorted(outer, key=lambda each: -each.first)

    def find(self, stack: Stack) -> Nest | None:
        """The nest around the innermost place that has one."""
        functions = {place.function.partition(".")[0] for place in stack}
        for place in stack:
            near = self._by_name[posixpath.basename(place.file)]
            if around := [nest for nest in near if nest.holds(place)]:
                # A template or an included body has a nest in each instance.
                return min(
                    around,
                    key=lambda nest: (
                        nest.function.partition(".")[0] not in functions,
                        not nest.optimized,
                        nest.last - nest.first,
                    ),
                )
        return None
