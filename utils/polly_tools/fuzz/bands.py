"""Loops whose range slides along with an outer counter, and neighbourhoods."""

from contextlib import ExitStack

from . import tree as t
from .builder import ZERO, Axis, Builder
from .tree import Affine, Index, affine


def _around(b: Builder, stack: ExitStack, centre: Axis, reach: Affine) -> Axis:
    """Opens a loop over the neighbours, whose ends may be clamped."""
    before = b.random.choice([reach, reach, affine(0)])
    start: Index = centre.index - before
    end: Index = centre.index + reach + 1
    if before == reach or b.chance(0.3):
        start = t.Formula("MAX({}, {})", (start, affine(0)))
    if b.chance(0.7):
        end = t.Formula("MIN({}, {})", (end, centre.extent))
    return Axis(stack.enter_context(b.loop(start, end)), centre.extent + reach)


def bands(b: Builder) -> None:
    reach = b.p if b.chance(0.5) else affine(b.random.randint(1, 3))
    with ExitStack() as outer:
        sizes = [b.m, b.n][b.random.randint(0, 1) :]
        centres = [Axis(outer.enter_context(b.loop(0, n)), n) for n in sizes]
        total = b.scalar(ZERO)
        with ExitStack() as inner:
            others = [
                _around(b, inner, each, reach) if b.chance(0.85) else each
                for each in centres
            ]
            centre, other = centres[-1], others[-1]
            tap = Axis(other.index - centre.index + reach, reach + reach + 1)
            choices: list[t.Value] = [b.fresh(tap), b.fresh(centre, other)]
            choices.append(t.IndexValue(other.index))
            term = b.scalar(b.expression([b.fresh(*others), b.random.choice(choices)]))
            ends = (centres[0].index, others[0].index, centre.index, other.index)
            hole = t.Formula("{} != {} || {} != {}", ends)
            with b.when(hole if b.chance(0.3) else None):
                b.update(total, b.random.choice(["+", "+", "max"]), term)
                if b.chance(0.25):
                    b.update(b.fresh(*others), "+", term)
        b.assign(b.fresh(*centres), total)


def neighbourhood(b: Builder) -> None:
    """The cells around each, with a test for the borders and perhaps the middle."""
    source = b.array(b.m, b.n)
    with b.loop(0, b.m) as i, b.loop(0, b.n) as j:
        total = b.scalar(ZERO)
        with b.loop(0, 3) as p, b.loop(0, 3) as q:
            tests = ["{0} >= 1", "{0} <= {2}", "{1} >= 1", "{1} <= {3}"]
            tests += b.random.choice([[], ["({4} != 1 || {5} != 1)"]])
            b.random.shuffle(tests)
            operands = (i + p, j + q, b.m, b.n, p, q)
            with b.when(t.Formula(" && ".join(tests), operands)):
                b.update(total, "+", b.at(source, i + p - 1, j + q - 1))
        b.assign(b.fresh(Axis(i, b.m), Axis(j, b.n)), total)
