"""Collects the loops, arrays and statements of one nest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ..fuzz import tree as t
from ..fuzz.index_text import affine_text, flattened, indented
from ..fuzz.tree import Affine, Type, affine
from .nest import Array, Nest

_ELEMENTS = [t.DOUBLE, t.FLOAT] * 4 + [t.I32, t.I32, t.I64, t.I16, t.U16, t.I8, t.U8]
_DENSITIES = [0.02, 0.1, 0.5, 0.9, 1.0]


@dataclass(frozen=True)
class Axis:
    """A subscript, and the extent that holds it."""

    index: str
    extent: Affine


@dataclass
class Level:
    """A loop, and what its body holds around the next loop."""

    axis: Axis
    heading: str
    condition: str | None = None
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def text(extent: Affine) -> str:
    return affine_text(extent, {})


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.element = random.choice(_ELEMENTS)
        # Of results and sums.
        self.result = self.element.promoted if self.chance(0.5) else self.element
        self.stride = random.choice([1, 1, 1, 2, 3])
        self.levels: list[Level] = []
        self._index = random.choice(["int"] * 4 + ["long", "size_t"])
        self._has_one_size = self.chance(0.35)
        self._has_strides = self.chance(0.2)
        self._has_vlas = not self._has_strides and self.chance(0.25)
        self._restrict = "restrict " if self.chance(0.25) else ""
        self._arrays: dict[str, Array] = {}
        self._scalars = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def some(self, axes: Sequence[Axis], most: int) -> list[Axis]:
        """At least one, in any order."""
        count = min(len(axes), self.random.choice([1, most, most]))
        return self.random.sample(axes, count)

    @property
    def axes(self) -> list[Axis]:
        return [level.axis for level in self.levels]

    def size(self) -> Affine:
        return affine("n" if self._has_one_size else "mnpq"[len(self.levels)])

    def loop(self, extent: Affine, start: str = "0", end: str | None = None) -> Axis:
        axis = Axis("ijkl"[len(self.levels)], extent)
        self.levels.append(Level(axis, self.heading(axis, start, end)))
        return axis

    def heading(self, axis: Axis, start: str = "0", end: str | None = None) -> str:
        i, end = axis.index, end or text(axis.extent)
        return f"for ({self._index} {i} = {start}; {i} < {end}; {i}++)"

    def loops(self, depth: int) -> list[Axis]:
        """Rectangles mostly; also triangles, and short constant inner loops."""
        for at in range(depth):
            long = [each for each in self.axes if each.extent.terms]
            if at and at >= depth - 2 and self.chance(0.12):
                self.loop(affine(self.random.choice([2, 3, 3, 4, 5, 8, 16])))
            elif long and self.chance(0.18):
                outer = self.random.choice(long)
                edge = outer.index + self.pick("", " + 1")
                bounds = self.random.choice([("0", edge), (edge, None)])
                self.loop(outer.extent, *bounds)
            else:
                self.loop(self.size())
        return self.axes

    def array(
        self,
        axes: Sequence[Axis],
        kind: Type | None = None,
        density: float = 1.0,
        limit: Affine | None = None,
    ) -> str:
        name = chr(ord("A") + len(self._arrays))
        extents = tuple(each.extent for each in axes)
        if self._has_strides and self.chance(0.5):
            extents += (affine("stride"),)
        kind = kind or self.element
        self._arrays[name] = Array(name, kind, extents, False, density, limit)
        return name

    def output(self, axes: Sequence[Axis], kind: Type | None = None) -> str:
        name = self.array(axes, kind or self.result)
        self._arrays[name] = replace(self._arrays[name], is_written=True)
        return name

    def at(self, name: str, *subscripts: Axis | str) -> str:
        indices = [each if isinstance(each, str) else each.index for each in subscripts]
        if self._has_vlas:
            return name + "".join(f"[{each}]" for each in indices)
        pitches = [text(each) for each in self._arrays[name].extents[1:]]
        if len(pitches) == len(indices):
            return f"{name}[{flattened([*indices, '0'], pitches).removesuffix(' + 0')}]"
        return f"{name}[{flattened(indices, pitches)}]"

    def load(self, axes: Sequence[Axis]) -> str:
        """A cell of a new input, now and then through a list of indices."""
        if self.chance(0.07):
            at = self.random.randrange(len(axes))
            listed = self.random.choice([axes, axes[at : at + 1]])
            indices = self.array(listed, t.I32, limit=axes[at].extent)
            gathered = Axis(self.at(indices, *listed), axes[at].extent)
            axes = [*axes[:at], gathered, *axes[at + 1 :]]
        return self.at(self.array(axes), *axes)

    def sparse_load(self, axes: Sequence[Axis]) -> str:
        return self.at(self.array(axes, density=self.random.choice(_DENSITIES)), *axes)

    def store(self, axes: Sequence[Axis], kind: Type | None = None) -> str:
        return self.at(self.output(axes, kind), *axes)

    def scalar(self) -> str:
        self._scalars += 1
        return f"s{self._scalars}"

    def real(self, number: float) -> str:
        return f"{number:.4}" + "f" * (self.element == t.FLOAT)

    def divided(self, dividend: str, divisor: int) -> str:
        if self.element.floating:
            return f"{self.real(1 / divisor)} * {dividend}"
        return f"{dividend} / {divisor}"

    def _parameter(self, array: Array) -> str:
        kind = "const " * (not array.is_written) + array.type.name
        pointer = f"*{self._restrict}{array.name}"
        if self._has_vlas and len(array.extents) > 1:
            pitches = "".join(f"[{text(each)}]" for each in array.extents[1:])
            return f"{kind} ({pointer}){pitches}"
        return f"{kind} {pointer}"

    def finish(self, seed: int, flags: tuple[str, ...]) -> Nest:
        body: list[str] = []
        for level in reversed(self.levels):
            if level.condition:
                body = [f"if ({level.condition}) {{", *indented(body), "}"]
            inside = [*level.before, *body, *level.after]
            body = [f"{level.heading} {{", *indented(inside), "}"]
        lengths = tuple(each.extent for each in self.axes)
        symbols = sorted({name for each in lengths for name, _ in each.terms})
        arrays = tuple(self._arrays.values())
        parameters = [f"{self._index} {name}" for name in (*symbols, "stride")]
        parameters += map(self._parameter, arrays)
        return Nest(
            seed,
            flags,
            tuple(symbols),
            self.stride,
            lengths,
            arrays,
            tuple(parameters),
            tuple(body),
        )
