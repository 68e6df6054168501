"""Draws a program from a seed: its nests, their trials and the flags."""

from contextlib import nullcontext
from dataclasses import replace
from random import Random

from .builder import Builder
from .campaign import draw_flags
from .shapes import WEIGHTS
from .tree import SIZES, Loop, Nest, Node, Program, Sizes, Trial, children

NESTS_PER_PROGRAM = 10
_LARGEST_SIZE_BY_DEPTH = {4: 26, 5: 14, 6: 10}


def generate(seed: int, target: str = "x86-64") -> Program:
    random = Random(seed)
    is_cxx = random.random() < 0.25
    nests = (_nest(random, f"nest{at}", is_cxx) for at in range(NESTS_PER_PROGRAM))
    return Program(tuple(nests), *draw_flags(random, target))


def _add_shape(builder: Builder) -> str:
    (shape,) = builder.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
    shape(builder)
    return shape.__name__


def _add_neighbours(builder: Builder) -> str:
    """Two shapes that share values, now and then within one more loop."""
    with builder.loop(0, 2) if builder.chance(0.25) else nullcontext():
        _add_shape(builder)
        builder.share_with_later_loops()
        _add_shape(builder)
    return "neighbours"


def _nest(random: Random, name: str, is_cxx: bool) -> Nest:
    builder = Builder(random, is_cxx)
    shape = _add_neighbours(builder) if builder.chance(0.1) else _add_shape(builder)
    nest = Nest(
        name,
        shape,
        builder.index_type,
        builder.factor_type,
        tuple(builder.statements),
        trials=(),
        sizes=random.choices(list(Sizes), [7, 2, 1, 1])[0],
        restrict=builder.restrict,
        shifted=builder.shifted,
        is_cxx=is_cxx,
    )
    trials = _trials(builder, _LARGEST_SIZE_BY_DEPTH.get(_depth(nest), 70))
    if nest.sizes == Sizes.CONSTANT:
        sizes = random.choice(trials[:3]).sizes
        trials = [replace(trial, sizes=sizes) for trial in trials[-4:] + trials[:1]]
    return replace(nest, trials=tuple(trials))


def _depth(node: Node) -> int:
    return isinstance(node, Loop) + max(map(_depth, children(node)), default=0)


def _trials(builder: Builder, largest: int) -> list[Trial]:
    """Ordinary calls first, then the ones that aim at the guards."""
    random = builder.random

    def sizes(low: int, high: int) -> tuple[int, ...]:
        return tuple(random.randint(low, min(high, largest)) for _ in SIZES)

    def edge_sizes() -> tuple[int, ...]:
        edges = [0, 0, 1, 1, 2, 8, 9, 13] + [-1, -5] * builder.signed
        return tuple(random.choices(edges, k=len(SIZES)))

    def trial(sizes: tuple[int, ...], pitch: str, overlap: bool = False) -> Trial:
        origin = random.choice(["AT_ZERO", "AT_BOTTOM", "AT_MIDDLE", "AT_TOP"])
        overlap &= not builder.needs_disjoint_arrays
        return Trial(sizes, random.getrandbits(24), pitch, origin, overlap)

    return [
        trial(sizes(largest // 2, largest), "EXACT"),
        trial(sizes(3, 36), "PADDED"),
        trial(sizes(1, 9), "EXACT"),
        trial((random.choice([4, 8, min(16, largest)]),) * len(SIZES), "EXACT"),
        *(trial(edge_sizes(), "PADDED", builder.chance(0.2)) for _ in range(4)),
        replace(trial(sizes(9, 36), "EXACT"), out_of_memory=True),
        trial(sizes(2, 24), "SHORT"),
        trial(sizes(2, 24), random.choice(["ZERO", "NEGATIVE"])),
        trial(sizes(2, 24), "EXACT", overlap=True),
        trial(sizes(2, 12), "PADDED", overlap=True),
    ]
