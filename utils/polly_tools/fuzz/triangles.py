"""Triangular problems with many right-hand sides, in every order of the loops."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from . import tree as t
from .builder import ZERO, Builder
from .tree import Access, Affine, Value


def triangular_batch(b: Builder) -> None:
    """A solve or product in place, or a symmetric product. Not all make sense."""
    matrix, is_transposed = b.any_array(b.n, b.n), b.chance(0.5)
    by_rows, is_in_place = b.chance(0.5), b.chance(0.7)
    shape = (b.m, b.n) if by_rows else (b.n, b.m)
    source = b.array(*shape)
    result = source if is_in_place else b.array(*shape)
    # The depth of the loop over the problems.
    depth = b.random.randrange(3)
    open_problems = [t.affine(0)]
    is_single = b.chance(0.2)

    @contextmanager
    def problems(at: int) -> Iterator[None]:
        with ExitStack() as stack:
            if at == depth and not is_single:
                loop = b.loop(0, b.m, down=False)
                open_problems.append(stack.enter_context(loop))
            yield

    def a(i: Affine, k: Affine) -> Access:
        return b.at(matrix, k, i) if is_transposed else b.at(matrix, i, k)

    def cell(i: Affine, array: t.Array = result) -> Access:
        j = open_problems[-1]
        return b.at(array, j, i) if by_rows else b.at(array, i, j)

    def unless_zero(value: Value, probability: float) -> t.Comparison | None:
        return t.Comparison("!=", value, ZERO) if b.chance(probability) else None

    def scale(i: Affine) -> None:
        if b.chance(0.6):
            with b.when(unless_zero(a(i, i), 0.2)), problems(2):
                b.update(cell(i), b.random.choice("*/+"), a(i, i))

    def terms(i: Affine, is_below: bool, total: t.Scalar | None) -> None:
        own = int(b.chance(0.1))
        start, end = (Affine(), i + own) if is_below else (i + 1 - own, b.n)
        with b.loop(start, end, down=b.chance(0.2)) as k:
            with b.when(unless_zero(a(i, k), 0.2)), problems(2):
                factor = b.decorated(a(i, k)) if b.chance(0.2) else a(i, k)
                gathers = bool(total) or b.chance(0.4)
                if not gathers or b.chance(0.3):
                    b.update(cell(k), "-", b.op("*", factor, cell(i, source)))
                if gathers:
                    term = b.op("*", factor, cell(k, source))
                    b.update(total or cell(i), "+", term)

    with problems(0), b.loop(0, b.n, down=b.chance(0.5)) as i, problems(1):
        with b.when(unless_zero(cell(i, source), 0.3) if depth < 2 else None):
            scale(i)
            total = b.scalar(cell(i)) if depth < 2 and b.chance(0.4) else None
            for is_below in b.random.sample([True, False], 1 + b.chance(0.15)):
                terms(i, is_below, total)
            if total:
                b.assign(cell(i), b.expression([total]))
            scale(i)


def reflections(b: Builder) -> None:
    """Each column is finished, and then updates those beside it."""
    by_rows = b.chance(0.5)
    matrix = b.array(b.n, b.m) if by_rows else b.array(b.m, b.n)

    def q(i: Affine, j: Affine) -> Access:
        return b.at(matrix, j, i) if by_rows else b.at(matrix, i, j)

    with b.loop(0, b.n, down=b.chance(0.1)) as k:
        start = k if b.chance(0.5) else Affine()
        if b.chance(0.7):
            with b.loop(start, b.m) as i:
                b.update(q(i, k), "*", b.factor())
        with b.loop(k + b.random.choice([1, 1, 1, 0, 2]), b.n, down=False) as j:
            total = b.scalar(ZERO)
            with b.loop(start, b.m) as i:
                b.update(total, "+", b.op("*", q(i, k), q(i, j)))
            with b.loop(start, b.m) as i:
                b.update(q(i, j), "-", b.op("halve", b.op("*", total, q(i, k))))
