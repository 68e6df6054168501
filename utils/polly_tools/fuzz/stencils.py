"""The shape of a stencil: its borders, and how its buffers take turns."""

import itertools
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from . import tree as t
from .builder import ZERO, Builder
from .tree import Access, Affine, Array, Index, Layout, affine

Grid = Callable[..., Access]


def _over_border(border: str, index: Affine, extent: Affine) -> Index:
    if border == "clamp":
        return t.Formula("clamp({}, 0, {})", (index, extent - 1))
    if border == "periodic":
        operands = (index + extent, extent)
        return t.Formula("({} % {})", operands, "checked_remainder({}, {})")
    return index


def _sweep(b: Builder, source: Grid, target: Grid, extents: list[Affine]) -> None:
    radius = b.random.choice([1, 1, 1, 2])
    border = b.random.choice(["skip"] * 5 + ["periodic"] + ["clamp", "test"] * b.signed)
    margin = radius if border == "skip" else 0
    window = list(itertools.product(range(-radius, radius + 1), repeat=len(extents)))
    offsets = b.random.sample(window, b.random.randint(2, min(6, len(window))))
    with ExitStack() as stack:
        point = [stack.enter_context(b.loop(margin, e - margin)) for e in extents]
        total = b.scalar(ZERO, has_headroom=True)
        for offset in offsets:
            near = [i + d for i, d in zip(point, offset)]
            inside = None
            if border == "test":
                template = " && ".join(["{} >= 0 && {} < {}"] * len(near))
                operands = [x for i, e in zip(near, extents) for x in (i, i, e)]
                inside = t.Formula(template, tuple(operands))
            subscripts = map(partial(_over_border, border), near, extents)
            with b.when(inside):
                b.update(total, b.random.choice("++-"), source(*subscripts))
        b.assign(target(*point), b.op("halve", b.expression([total])))


def _by_parity(b: Builder, extents: list[Affine]) -> None:
    both = b.array(affine(2), *extents)
    template = b.random.choice(["({} & 1)", "({} % 2)"])
    with b.loop(0, b.p) as step:
        old, new = (t.Formula(template, (each,)) for each in (step, step + 1))
        _sweep(b, partial(b.at, both, old), partial(b.at, both, new), extents)


def _copy(b: Builder, how: str, old: Array, new: Array, extents: list[Affine]) -> None:
    """By cells, by rows, or as one flat array."""
    if how == "flat copy":
        rows, columns = extents
        with b.loop(0, t.Formula("({} * {})", (rows, columns))) as cell:
            b.assign(b.at(old, affine(0), cell), b.at(new, affine(0), cell))
        return
    with ExitStack() as stack:
        looped = extents[:-1] if how == "memcpy" else extents
        point = [stack.enter_context(b.loop(0, e)) for e in looped]
        if how == "memcpy":
            row = (*point, affine(0))
            b.copy_row(b.at(old, *row), b.at(new, *row), extents[-1])
        else:
            b.assign(b.at(old, *point), b.at(new, *point))


def stencil(b: Builder) -> None:
    extents = b.random.choice([[b.n], [b.m, b.n], [b.m, b.n], [b.n, b.m, b.n]])
    schemes = ["in place", "two sweeps", "swap", "swap", "parity", "copy", "memcpy"]
    scheme = b.random.choice(schemes + ["flat copy"] * (len(extents) == 2))
    if scheme == "parity":
        return _by_parity(b, extents)
    layout = Layout.FLAT if scheme in ("memcpy", "flat copy") else None
    if scheme == "swap":
        layouts = [Layout.FLAT, Layout.VIEW] + [Layout.VECTOR] * 2 * b.is_cxx
        layout = b.random.choice(layouts)
    old = b.array(*extents, layout=layout)
    if scheme == "swap" and old.layout != Layout.VIEW:
        old = replace(old, own_pitch=False)
    new = replace(old, name=b.array(*extents).name)
    first, second = partial(b.at, old), partial(b.at, new)
    with b.loop(0, b.p):
        _sweep(b, first, first if scheme == "in place" else second, extents)
        if scheme == "two sweeps":
            _sweep(b, second, first, extents)
        elif scheme == "swap":
            b.statements.append(t.Swap(old, new))
        elif scheme != "in place":
            _copy(b, scheme, old, new, extents)
