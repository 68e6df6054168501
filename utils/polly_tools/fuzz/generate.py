"""Draws a program from a seed: its nests, their trials and the flags."""

from contextlib import nullcontext
from dataclasses import replace
from random import Random

from ..execution import emulation
from . import hazards, obstacles, surprises
from .builder import Builder
from .campaign import draw_flags
from .shapes import WEIGHTS
from .tree import (
    SIZES,
    Call,
    Hazard,
    Loop,
    Nest,
    Node,
    Program,
    Sizes,
    Swap,
    Trial,
    children,
    find,
)

NESTS_PER_PROGRAM = 10
_LARGEST_SIZE_BY_DEPTH = {4: 26, 5: 14, 6: 10}
_VECTOR_LIBRARY = ("-fveclib=libmvec", "-fno-math-errno")
# As polly/test/fuzz_own_library.h defines them.
_OWN_MATH = [name + f for name in ("sqrt", "exp", "log", "hypot") for f in ("", "f")]
_OWN_LIBRARIES = [
    ("-DOWN_LIBRARY=static",),
    ("-DOWN_LIBRARY=extern", *(f"-fno-builtin-{name}" for name in _OWN_MATH)),
]


def generate(seed: int, target: str = "x86-64") -> Program:
    random = Random(seed)
    is_cxx = random.random() < 0.25
    flags, optimizer_flags = draw_flags(random, target)
    kinds = random.sample(hazards.ANYWHERE, random.choice([0, 1, 1, 2]))
    kinds += random.sample(obstacles.KINDS + surprises.KINDS, random.randint(0, 3))
    # For Arm and RISC-V, LLVM's vectorizer unfuses the products of a sum.
    same_flags_only = target in emulation.TARGETS
    if random.random() < 0.2:
        same_flags_only = True
        kinds += random.sample(hazards.SAME_FLAGS_ONLY, 2)
    if random.random() < 0.06 and target == "x86-64":
        same_flags_only = True
        flags += _VECTOR_LIBRARY
        kinds += [hazards.vector_math] * 2
    elif random.random() < 0.15 and not is_cxx:
        flags += random.choice(_OWN_LIBRARIES)
    if random.random() < 0.15:
        flags += ("-DREAL_SCRATCH",)
    names = [f"nest{at}" for at in range(NESTS_PER_PROGRAM)]
    nests: list[Nest | Hazard] = [
        hazards.draw_hazard(random, kind, name, is_cxx)
        for kind, name in zip(kinds, names)
    ]
    nests += (_nest(random, name, is_cxx) for name in names[len(kinds) :])
    return Program(tuple(nests), flags, optimizer_flags, same_flags_only)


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
    # The probe takes the loops once, and a swap may outlast them.
    if builder.chance(0.5 if nest.sizes == Sizes.CONSTANT else 0.12):
        calls = [Call.HELPER] + [Call.IN_LOOP] * 2 * (not find(nest, Swap))
        nest = replace(nest, call=random.choice(calls))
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
        replace(trial(sizes(9, 70), "EXACT"), traps=True),
        replace(trial(sizes(9, 36), "EXACT"), out_of_memory=True),
        trial(sizes(2, 24), "SHORT"),
        trial(sizes(2, 24), random.choice(["ZERO", "NEGATIVE"])),
        trial(sizes(2, 24), "EXACT", overlap=True),
        trial(sizes(2, 12), "PADDED", overlap=True),
    ]
