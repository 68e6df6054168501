"""A nest to be raced: its text, and enough of its shape to choose sizes."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod

from ..fuzz.tree import Affine, Type

Sizes = Mapping[str, int]


def value(extent: Affine, sizes: Sizes) -> int:
    return extent.constant + sum(sizes[name] * c for name, c in extent.terms)


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    extents: tuple[Affine, ...]
    is_written: bool = False
    # The share of cells that are not zero.
    density: float = 1.0
    # It holds indices below this.
    limit: Affine | None = None

    def cells(self, sizes: Sizes) -> int:
        return prod(value(each, sizes) for each in self.extents)


@dataclass(frozen=True)
class Nest:
    seed: int
    flags: tuple[str, ...]
    # The names of the sizes, which are the first parameters.
    symbols: tuple[str, ...]
    # The value of the parameter `stride`.
    stride: int
    # The greatest length of each loop, from the outside in.
    lengths: tuple[Affine, ...]
    arrays: tuple[Array, ...]
    parameters: tuple[str, ...]
    body: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"nest{self.seed}"

    def iterations(self, sizes: Sizes) -> int:
        return prod(value(each, sizes) for each in self.lengths)

    def bytes(self, sizes: Sizes) -> int:
        return sum(each.cells(sizes) * each.type.bits // 8 for each in self.arrays)
