"""Shapes for which tiles have a form of their own: dynamic programs, plane rotations,
and sums of complex or of narrow products."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from . import tree as t
from .builder import ZERO, Axis, Builder
from .tree import Affine, Layout, Value, affine

_NEIGHBOURS = [(-1, 0), (0, -1), (-1, -1), (-1, 1), (0, 1), (1, 0), (0, -2), (0, 0)]


def _follow_best(b: Builder) -> Callable[[Value, Affine, Affine], None]:
    """Declares a running value, and returns what updates it."""
    best, row, column = b.scalar(ZERO), b.scalar(ZERO, t.I32), b.scalar(ZERO, t.I32)
    kind = b.random.choice(["none", "max", "min", "+", "place", "place"])
    comparison = b.random.choice(["<", ">", ">", ">=", "<="])

    def update(value: Value, i: Affine, j: Affine) -> None:
        if kind == "place":
            with b.when(t.Comparison(comparison, value, best)):
                b.assign(best, value)
                b.assign(row, t.IndexValue(i))
                b.assign(column, t.IndexValue(j))
        elif kind != "none":
            b.update(best, kind, value)

    return update


def _store(b: Builder, cell: t.Access, leaves: list[Value]) -> Value:
    """Stores on one path or on both sides of a branch, and gives the new value."""
    if b.chance(0.7):
        value = b.scalar(b.op("halve", b.expression(leaves)))
        b.assign(cell, value)
        return value
    with b.when(b.compare(leaves[-1], leaves[-2])):
        b.assign(cell, b.op("halve", b.expression(leaves[:2])))
    if b.chance(0.8):
        with b.otherwise():
            b.assign(cell, b.op("halve", b.expression(leaves[1:])))
    return cell


def rotations(b: Builder) -> None:
    """Each pass goes down two columns, and may compute its factor from the last."""
    table, factor = b.array(b.m, b.n + 3), b.scalar(b.factor())
    with b.loop(0, b.n, down=b.chance(0.4)) as j:
        if b.chance(0.5):
            step = b.expression([factor, b.fresh(Axis(j, b.n))])
            b.assign(factor, b.op("halve", step))
        with b.loop(0, b.m) as i:
            other = b.random.choice([j + 1] * 4 + [j + 2, b.n + 1])
            cells = [b.at(table, i, column) for column in (j, other)]
            leaves: list[Value] = [b.scalar(cell) for cell in cells]
            leaves.append(factor if b.chance(0.6) else b.fresh(Axis(j, b.n)))
            leaves += [b.fresh(Axis(i, b.m))] * b.chance(0.2)
            for cell in b.random.sample(cells, b.random.choice([2, 2, 2, 1])):
                _store(b, cell, leaves)
    b.observe(factor)


def dynamic_program(b: Builder) -> None:
    """In a full table, in one row, or in two that take turns."""
    scheme = b.random.choice(["table"] * 3 + ["row", "row", "swap", "copy", "parity"])
    width = b.n + 3
    if scheme in ("table", "parity"):
        old = new = b.array(b.m + 2, width)
    else:
        old = b.array(width, layout=None if scheme == "row" else Layout.FLAT)
        new = old if scheme == "row" else replace(old, name=b.array(width).name)

    def cell(i: Affine, rows: int, column: Affine) -> t.Access:
        if scheme == "table":
            return b.at(new, i + rows, column)
        if scheme == "parity":
            return b.at(new, t.Formula("({} & 1)", (i + rows,)), column)
        return b.at(old if rows else new, column)

    first = len(b.statements)
    follow = _follow_best(b)
    running = [s.target for s in b.statements[first:] if isinstance(s, t.Declare)]
    with b.loop(1, b.m + 1) as i:
        at = partial(cell, i)
        corner = b.scalar(at(-1, affine(1)) if b.chance(0.5) else ZERO)
        if b.chance(0.5):
            b.assign(at(0, affine(1)), b.index_value(i))
        is_triangle = scheme == "table" and b.chance(0.15)
        with b.loop(i + 1 if is_triangle and b.signed else 2, b.n + 2) as j:
            near = [(0, -1), *b.random.sample(_NEIGHBOURS, b.random.randint(1, 3))]
            leaves: list[Value] = [at(rows, j + columns) for rows, columns in near]
            leaves += [corner] * b.chance(0.4)
            if b.chance(0.3):
                leaves.append(b.fresh(Axis(i, b.m + 1), Axis(j, width)))
            leaves += [b.fresh(Axis(i, b.m + 1)), b.fresh(Axis(j, width))]
            above = b.scalar(at(-1, j))
            follow(_store(b, at(0, j), leaves), i, j)
            b.assign(corner, above)
        if b.chance(0.25):
            b.assign(b.fresh(Axis(i, b.m + 1)), at(0, b.n + 1))
        if scheme == "swap":
            b.statements.append(t.Swap(old, new))
        elif scheme == "copy":
            with b.loop(0, width) as j:
                b.assign(at(-1, j), at(0, j))
    b.observe(*running)


def complex_product(b: Builder) -> None:
    """The parts are interleaved. A division supplies infinities and NaNs."""
    if not b.type.floating:
        return narrow_product(b)
    left, right, result = (
        b.array(rows, columns * 2, element=b.type)
        for rows, columns in [(b.m, b.p), (b.p, b.n), (b.m, b.n)]
    )
    is_risky = b.chance(0.5)
    with b.loop(0, b.m) as i, b.loop(0, b.n) as j:
        sums = [b.scalar(ZERO), b.scalar(ZERO)]
        with b.loop(0, b.p) as k:
            parts: list[Value] = [b.at(left, i, k * 2 + part) for part in (0, 1)]
            parts += [b.at(right, k, j * 2 + part) for part in (0, 1)]
            if is_risky:
                zero_at_times = b.op("builtin", parts[1], ZERO)
                parts[:2] = (b.op("risky /", x, zero_at_times) for x in parts[:2])
            for total, part in zip(sums, ["real part", "imaginary part"]):
                b.update(total, "+", b.op(part, *parts))
        for at, total in enumerate(sums):
            b.assign(b.at(result, i, j * 2 + at), total)


def narrow_product(b: Builder) -> None:
    def operand(rows: Axis, terms: Axis) -> Value:
        axes = b.random.sample([rows, terms], 2)
        element = b.random.choice([t.I8, t.U8, t.I8, t.U8, t.I16, t.U16])
        array = b.array(*(axis.extent for axis in axes), element=element)
        value: Value = b.at(array, *(axis.index for axis in axes))
        if b.chance(0.4):
            zero = b.at(b.array(rows.extent, element=t.I32), rows.index)
            pair = b.random.sample([value, zero], 2)
            value = t.Operation(b.random.choice("+-"), tuple(pair), t.U32)
        return value

    result = b.array(b.m, b.n, element=t.U32)
    with b.loop(0, b.m) as i, b.loop(0, b.n) as j:
        with b.loop(b.random.choice([0, 0, 1]), b.p) as k:
            terms = Axis(k, b.p)
            factors = operand(Axis(i, b.m), terms), operand(Axis(j, b.n), terms)
            total, term = b.at(result, i, j), t.Operation("*", factors, t.U32)
            b.assign(total, t.Operation(b.random.choice("++-"), (total, term), t.U32))
