"""Draws a program from a seed: its nests, their trials and the flags."""

from dataclasses import replace
from random import Random

from .builder import Builder
from .shapes import WEIGHTS
from .tree import SIZES, Loop, Nest, Node, Program, Sizes, Trial, children

NESTS_PER_PROGRAM = 10

# Nothing beyond the host's instruction set, since the programs must run.
_TARGETS = [
    *[["-march=native"]] * 4,
    *[["-march=x86-64"]] * 2,
    ["-march=x86-64-v2"],
    ["-march=native", "-mno-fma"],
    ["-march=native", "-mtune=skylake"],
    ["-march=native", "-mprefer-vector-width=128"],
]
_OCCASIONAL_FLAGS = [
    "-g",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-ffp-contract=off",
]
_LARGEST_SIZE_BY_DEPTH = {4: 26, 5: 14}


def generate(seed: int) -> Program:
    random = Random(seed)
    flags = [random.choice(["-O2", "-O3", "-O3"]), *random.choice(_TARGETS)]
    flags += [flag for flag in _OCCASIONAL_FLAGS if random.random() < 0.08]
    optimizer_flags = []
    if random.random() < 0.85:
        optimizer_flags.append("-polly-process-unprofitable")
        if random.random() < 0.75:
            optimizer_flags.append(f"-polly-plan-seed={random.randint(1, 9999)}")
    if random.random() < 0.06:
        optimizer_flags.append(f"-polly-budget={int(10 ** random.uniform(2, 6))}")
    nests = (_nest(random, f"nest{number}") for number in range(NESTS_PER_PROGRAM))
    return Program(tuple(nests), tuple(flags), tuple(optimizer_flags))


def _nest(random: Random, name: str) -> Nest:
    builder = Builder(random)
    (shape,) = random.choices(list(WEIGHTS), list(WEIGHTS.values()))
    shape(builder)
    nest = Nest(
        name,
        shape.__name__,
        builder.index_type,
        builder.factor_type,
        tuple(builder.statements),
        trials=(),
        sizes=random.choices(list(Sizes), [7, 2, 1])[0],
        restrict=builder.restrict,
        shifted=builder.shifted,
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
        trial(sizes(2, 24), "SHORT"),
        trial(sizes(2, 24), random.choice(["ZERO", "NEGATIVE"])),
        trial(sizes(2, 24), "EXACT", overlap=True),
        trial(sizes(2, 12), "PADDED", overlap=True),
    ]
