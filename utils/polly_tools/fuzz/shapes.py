"""The kinds of computation that nests are drawn from.

Wholly random nests seldom reach packing or time tiling, so most shapes are
real algorithms with their details varied. Their results need not mean much.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from . import tree as t
from .bands import bands, neighbourhood
from .builder import ZERO, Axis, Builder
from .lanes import complex_product, dynamic_program, narrow_product, rotations
from .stencils import stencil
from .tree import Access, Affine, Index, Layout, Value, affine
from .triangles import reflections, triangular_batch

Bounds = tuple[Index | int, Index]


def _open_loops(
    b: Builder, stack: ExitStack, count: int, outer: list[Axis]
) -> list[Axis]:
    """Rectangular mostly; sometimes triangular, banded or of constant length."""
    axes: list[Axis] = []
    for _ in range(count):
        extent = affine(b.random.randint(1, 9)) if b.chance(0.1) else b.size()
        bounds: Bounds = (0, extent)
        if outer + axes and b.chance(0.2):
            other = b.random.choice(outer + axes)
            i, extent = other.index, other.extent
            band_end = t.Formula("MIN({}, {})", (i + 9, extent))
            options: list[Bounds] = [(0, i), (0, i + 1), (i, extent), (i + 1, extent)]
            bounds = b.random.choice([*options, (i, band_end)])
        axes.append(Axis(stack.enter_context(b.loop(*bounds)), extent))
    return axes


def _shuffled(b: Builder, axes: list[Axis]) -> list[Axis]:
    return b.random.sample(axes, len(axes))


def _term(b: Builder, kept: list[Axis], summed: list[Axis]) -> tuple[str, Value]:
    """How to combine, and what: a product, a distance or a min-plus step."""
    cut = (len(kept) + 1) // 2
    left_axes, right_axes = kept[:cut] + summed, kept[cut:] + summed
    if b.chance(0.15):
        left_axes = [*kept[:-1], kept[-1] + summed[0], *summed[1:]][-3:]
    left: Value = b.fresh(*_shuffled(b, left_axes))
    right: Value = b.fresh(*_shuffled(b, right_axes))
    if isinstance(left, Access) and len(left_axes) == len(right_axes):
        if b.chance(0.1):
            right = b.at(left.array, *(axis.index for axis in right_axes))
    if b.chance(0.2):
        left = b.decorated(left)
    gap = b.op("-", left, right)
    return b.random.choice(
        [("+", b.op("*", left, right))] * 6
        + [("-", b.op("*", left, right)), ("min", b.op("+", left, right))]
        + [("+", b.op("*", gap, gap)), ("+", b.op("abs", gap))]
        + [("+", b.expression([left, right, b.fresh(summed[0])]))]
    )


def product(b: Builder) -> None:
    """A contraction that updates memory, with its loops in any order."""
    with ExitStack() as stack:
        axes = _shuffled(b, _open_loops(b, stack, b.random.choice([2, 3, 3, 3, 4]), []))
        kept_count = len(axes) - (2 if len(axes) == 4 and b.chance(0.5) else 1)
        kept, summed = axes[:kept_count], axes[kept_count:]
        operator, term = _term(b, kept, summed)
        condition = b.affine_condition(axes[0].index, axes[-1].index)
        with b.when(condition if b.chance(0.12) else None):
            b.update(b.fresh(*kept), operator, term)
        if b.chance(0.1):
            b.update(b.fresh(*kept), *_term(b, kept, summed))


def accumulated_product(b: Builder) -> None:
    """A contraction with a prologue and an epilogue around the sum."""
    last = b.scalar(b.factor()) if b.chance(0.2) else None
    with ExitStack() as outer:
        loops = _open_loops(b, outer, b.random.choice([1, 2, 2, 2, 2, 3]), [])
        kept = _shuffled(b, loops)
        result = b.fresh(*kept)
        initials: list[Value] = [ZERO, ZERO, result, b.fresh(kept[0]), b.factor()]
        initial = b.random.choice(initials)
        depth = 2 if len(kept) < 3 and b.chance(0.15) else 1
        total: Access | t.Scalar
        if b.chance(0.3):
            total = result
            b.assign(result, b.decorated(result) if initial == result else initial)
        elif last and b.chance(0.5):
            total = last
            b.assign(last, initial)
        else:
            total = b.scalar(initial, has_headroom=initial == ZERO and depth == 1)
        with ExitStack() as inner:
            b.update(total, *_term(b, kept, _open_loops(b, inner, depth, kept)))
        if total != result or b.chance(0.3):
            b.assign(result, b.expression([total, result][: b.random.randint(1, 2)]))
        if b.chance(0.05):
            b.update(result, "+", t.RANDOM)
        if b.chance(0.08):
            # A histogram of the results, through a list of indices.
            bins = b.array(affine(8), layout=Layout.FLAT)
            places = b.array(b.n, layout=Layout.FLAT, element=t.U8)
            b.update(b.at(bins, t.Indirect(b.at(places, kept[0].index))), "+", total)
        if b.chance(0.1):
            stream = b.array(b.n, layout=Layout.STREAM)
            b.assign(b.at(stream, affine(0)), total)
        if last and last != total:
            b.assign(last, total)
    if last:
        b.observe(last)


def quotients(b: Builder) -> None:
    """A contraction whose terms raise an exception on zeros, as idle lanes hold."""
    with ExitStack() as stack:
        i, j, k = _shuffled(b, _open_loops(b, stack, 3, []))
        left, right = b.fresh(*_shuffled(b, [i, k])), b.fresh(*_shuffled(b, [k, j]))
        term: Value = b.op("risky /", left, right)
        if b.chance(0.4):
            call = b.op(b.random.choice(["log", "sqrt"]), b.op("abs", right))
            term = b.random.choice([b.op("*", left, call), b.op("hypot", left, right)])
        with b.when(t.Comparison("!=", right, ZERO) if b.chance(0.3) else None):
            b.update(b.fresh(i, j), "+", term)


def chained_products(b: Builder) -> None:
    """Each product reads the one before; rows are cleared by memset."""
    left = b.array(b.m, b.p)
    for inner, columns in [(b.p, b.n), (b.n, b.size())][: b.random.randint(1, 2)]:
        right, result = b.array(inner, columns), b.array(b.m, columns)
        with b.loop(0, b.m) as i:
            if result.layout != Layout.PAIRS and b.chance(0.7):
                row = b.at(result, i, affine(0))
                b.statements.append(t.Bulk("memset", (row,), columns))
            with b.loop(0, inner) as k:
                factor = b.scalar(b.at(left, i, k))
                skip_zeros = t.Comparison("!=", factor, ZERO)
                with b.when(skip_zeros if b.chance(0.15) else None):
                    with b.loop(0, columns) as j:
                        term = b.op("*", factor, b.at(right, k, j))
                        b.update(b.at(result, i, j), "+", term)
        left = result


def _square(b: Builder) -> Callable[[Affine, Affine], Access]:
    array, transposed = b.any_array(b.n, b.n), b.chance(0.3)
    return lambda i, j: b.at(array, j, i) if transposed else b.at(array, i, j)


def _subtract_products(
    b: Builder, target: Access, end: Affine, term: Callable[[Affine], Value]
) -> None:
    total: Access | t.Scalar = b.scalar(target) if b.chance(0.5) else target
    with b.loop(0, end) as k:
        b.update(total, "-", term(k))
    if total != target:
        b.assign(target, total)


def elimination(b: Builder) -> None:
    a = _square(b)
    with b.loop(0, b.n) as k, b.loop(k + 1, b.n) as i:
        b.update(a(i, k), "/", a(k, k))
        with b.loop(k + b.random.choice([1, 1, 1, 0]), b.n) as j:
            b.update(a(i, j), "-", b.op("*", a(i, k), a(k, j)))


def factorization(b: Builder) -> None:
    """Row by row, as LU or as Cholesky."""
    a, symmetric = _square(b), b.chance(0.5)

    def term(i: Affine, j: Affine) -> Callable[[Affine], Value]:
        return lambda k: b.op("*", a(i, k), a(j, k) if symmetric else a(k, j))

    with b.loop(0, b.n) as i:
        with b.loop(0, i) as j:
            _subtract_products(b, a(i, j), j, term(i, j))
            b.update(a(i, j), "/", a(j, j))
        if symmetric:
            _subtract_products(b, a(i, i), i, term(i, i))
            b.assign(a(i, i), b.op("sqrt", b.op("abs", a(i, i))))
        else:
            with b.loop(i, b.n) as j:
                _subtract_products(b, a(i, j), i, term(i, j))


def substitution(b: Builder) -> None:
    a, x = _square(b), b.array(b.n, b.m)
    with b.loop(0, b.m) as r, b.loop(0, b.n, down=b.chance(0.3)) as i:
        target = b.at(x, i, r)
        _subtract_products(b, target, i, lambda k: b.op("*", a(i, k), b.at(x, k, r)))
        b.update(target, "/", a(i, i))


def closure(b: Builder) -> None:
    """Shortest paths or interval programming: a cell from a row and a column."""
    a, combine = _square(b), b.random.choice(["min", "max"])
    if b.chance(0.5):
        with b.loop(0, b.n) as k, b.loop(0, b.n) as i, b.loop(0, b.n) as j:
            b.update(a(i, j), combine, b.op("halve", b.op("+", a(i, k), a(k, j))))
    else:
        with b.loop(0, b.n, down=True) as i, b.loop(i + 1, b.n) as j:
            with b.loop(i, j) as k:
                b.update(a(i, j), combine, b.op("+", a(i, k), a(k + 1, j)))


def line_recurrence(b: Builder) -> None:
    """Independent lines, each filtered through scalars or a work vector."""
    array, by_column = b.any_array(b.n, b.n), b.chance(0.5)

    def cell(line: Affine, step: Affine) -> Access:
        return b.at(array, step, line) if by_column else b.at(array, line, step)

    last, before = b.scalar(ZERO), b.scalar(b.factor())
    with b.loop(0, b.n) as line:
        if b.chance(0.85):
            b.assign(last, ZERO)
            b.assign(before, b.factor())
        work = b.work_vector(b.n) if b.chance(0.5) else None
        with b.loop(0, b.n) as i:
            feedback = b.op("halve", b.op("*", b.factor(), b.op("-", last, before)))
            value = b.scalar(b.expression([cell(line, i), feedback]))
            b.assign(b.at(work, i) if work else cell(line, i), value)
            b.assign(before, last)
            b.assign(last, value)
        if work:
            with b.loop(0, b.n - 1, down=True) as i:
                term = b.op("*", b.at(work, i), cell(line, i + 1))
                b.assign(cell(line, i), b.op("-", b.at(work, i + 1), term))
    if b.chance(0.4):
        b.observe(last, before)


def short_rows(b: Builder) -> None:
    """A recurrence within each row, which is short enough to be unrolled."""
    width = affine(b.random.randint(2, 4))
    table = b.array(b.m, width + 1, layout=Layout.FLAT)
    with b.loop(0, b.m) as i, b.loop(0, width) as j:
        row, column = Axis(i, b.m), Axis(j, width)
        earlier = b.op("halve", b.at(table, i, j))
        b.assign(b.at(table, i, j + 1), b.op("+", earlier, b.fresh(row, column)))
        if b.chance(0.7):
            b.update(b.fresh(row), "+", b.expression([b.fresh(row, column)]))


def wavefront(b: Builder) -> None:
    table = b.array(b.m + 1, b.n + 2)
    with b.loop(1, b.m + 1) as i, b.loop(1, b.n + 1) as j:
        near = [(i - 1, j), (i, j - 1), (i - 1, j - 1), (i - 1, j + 1), (i, j + 1)]
        leaves = [b.at(table, *each) for each in b.random.sample(near, 3)]
        leaves += [b.fresh(Axis(i, b.m + 1)), b.fresh(Axis(j, b.n + 1))]
        b.assign(b.at(table, i, j), b.op("halve", b.expression(leaves)))


def column_statistics(b: Builder) -> None:
    """Several passes down each column; the root may well set errno."""
    data = b.any_array(b.m, b.n)
    grand_total = b.scalar(ZERO)
    with b.loop(0, b.n) as j:
        total = b.scalar(ZERO, t.DOUBLE if b.type.floating else None)
        with b.loop(0, b.m) as i:
            term = b.expression([b.at(data, i, j)])
            b.assign(total, t.Operation("+", (total, term), total.type))
        root = b.scalar(ZERO)
        positive = t.Comparison(">", total, ZERO)
        with b.when(positive if b.chance(0.5) else None):
            b.assign(root, b.op("sqrt", total))
        b.assign(b.fresh(Axis(j, b.n)), root)
        if b.chance(0.6):
            operator = b.random.choice(["/", "-", "risky /"])
            with b.loop(0, b.m) as i:
                b.update(b.at(data, i, j), operator, total)
        if b.chance(0.3):
            b.update(grand_total, b.random.choice(["+", "max"]), total)
    b.observe(grand_total)


def nearest(b: Builder) -> None:
    """An arg-min over sums."""
    with b.loop(0, b.m) as i:
        point = Axis(i, b.m)
        best, where = b.scalar(b.factor()), b.scalar(ZERO, t.I32)
        with b.loop(0, b.n) as j:
            total = b.scalar(ZERO, has_headroom=True)
            with b.loop(0, b.p) as k:
                b.update(total, *_term(b, [point, Axis(j, b.n)], [Axis(k, b.p)]))
            with b.when(b.compare(total, best)):
                b.assign(best, total)
                b.assign(where, t.IndexValue(j))
        b.assign(b.fresh(point), best)
        b.assign(b.at(b.array(b.m, element=t.I32), i), where)


def flags(b: Builder) -> None:
    """Whether any or all terms pass a test, for each cell or for the whole."""
    operator = b.random.choice(["||", "||", "&&", "^"])
    overall = b.scalar(ZERO, t.BOOL)
    with ExitStack() as outer:
        kept = _open_loops(b, outer, b.random.choice([1, 2, 2]), [])
        array = b.array(*(axis.extent for axis in kept), element=t.BOOL)
        cell = b.at(array, *(axis.index for axis in kept))
        initial = t.IndexValue(affine(int(operator == "&&")))
        flag: Access | t.Scalar = cell if b.chance(0.3) else b.scalar(initial, t.BOOL)
        with ExitStack() as inner:
            _, term = _term(b, kept, _open_loops(b, inner, 1, kept))
            test = b.compare(term, b.factor())
            if b.chance(0.3):
                with b.when(test):
                    b.assign(flag, t.IndexValue(affine(1)))
            else:
                b.assign(flag, t.Operation(operator, (flag, test), t.I32))
        with b.when(t.Comparison("!=", flag, ZERO) if b.chance(0.4) else None):
            b.assign(cell if b.chance(0.6) else b.fresh(*kept), flag)
        if b.chance(0.4):
            b.assign(overall, t.Operation("^", (overall, flag), t.I32))
    b.observe(overall)


def work_array(b: Builder) -> None:
    """A vector that each row fills and uses, though perhaps not all of it."""
    work = b.work_vector(b.n + 1)
    with b.loop(0, b.m) as i:
        row = Axis(i, b.m)
        with b.loop(b.random.choice([0, 0, 0, 0, 1]), b.n) as j:
            column = Axis(j, b.n)
            with b.when(b.affine_condition(i, j) if b.chance(0.15) else None):
                b.assign(b.at(work, j), ZERO if b.chance(0.5) else b.fresh(row, column))
            with b.loop(0, b.p) as k:
                b.update(b.at(work, j), *_term(b, [row, column], [Axis(k, b.p)]))
        with b.loop(0, b.n) as j:
            used = b.at(work, j + b.random.choice([0, 0, 0, 0, 1]))
            b.assign(b.fresh(row, Axis(j, b.n)), b.expression([used]))
    if b.chance(0.3):
        b.observe(b.at(work, affine(0)))


def layers(b: Builder) -> None:
    """Two products for each sample, with a vector between them."""
    hidden = b.work_vector(b.p + 1)
    with b.loop(0, b.m) as i:
        sample = Axis(i, b.m)
        with b.loop(0, b.p) as j:
            unit, cell = Axis(j, b.p), b.at(hidden, j + b.chance(0.2))
            with b.loop(0, b.n) as k:
                b.update(cell, *_term(b, [sample, unit], [Axis(k, b.n)]))
            with b.when(b.compare(cell, b.factor()) if b.chance(0.5) else None):
                b.assign(cell, b.decorated(cell))
        with b.loop(0, b.n) as k:
            result = b.fresh(sample, Axis(k, b.n))
            with b.loop(0, b.p) as j:
                weight = b.fresh(*_shuffled(b, [Axis(k, b.n), Axis(j, b.p)]))
                b.update(result, "+", b.op("*", weight, b.at(hidden, j)))


def passes(b: Builder) -> None:
    """Nests that follow each other through the rows of a few matrices."""
    matrices = [b.array(b.m + 2, b.n + 2) for _ in range(b.random.randint(1, 3))]
    total = b.scalar(ZERO)
    for _ in range(b.random.randint(2, 5)):
        factor = b.scalar(total if b.chance(0.15) else b.factor())
        with b.loop(1, b.m + b.chance(0.7)) as i, b.loop(1, b.n + 1) as j:
            shifts = b.random.choices([0, 0, 0, 0, -1, 1], k=b.random.randint(1, 2))
            cells = [b.at(b.random.choice(matrices), i + s, j) for s in shifts]
            value = b.op("halve", b.expression([factor, *cells]))
            if b.chance(0.8):
                b.assign(b.at(b.random.choice(matrices), i, j), value)
            else:
                row, column = b.fresh(Axis(i, b.m + 1)), b.fresh(Axis(j, b.n + 1))
                sums: list[Access | t.Scalar] = [total, row, column]
                b.update(b.random.choice(sums), "+", value)
    b.observe(total)


def shifted_rows(b: Builder) -> None:
    """memmove within one array, ahead of sums down its columns."""
    array = b.array(b.m + 2, b.n + 2, layout=Layout.FLAT)
    with b.loop(0, b.p):
        with b.loop(0, b.m) as i:
            rows, columns = (b.random.choices(range(3), k=2) for _ in range(2))
            places = (b.at(array, i + r, affine(c)) for r, c in zip(rows, columns))
            b.statements.append(t.Bulk("memmove", tuple(places), b.n))
        with b.loop(0, b.n) as j, b.loop(0, b.m) as i:
            b.update(b.fresh(Axis(j, b.n)), "+", b.at(array, i, j))


def sized_rows(b: Builder) -> None:
    """A product whose bounds are the sizes of vectors."""
    if not b.is_cxx:
        return product(b)
    left, result = (b.array(b.m, each, layout=Layout.TABLE) for each in (b.p, b.n))
    right = b.array(b.p, b.n)

    def size(array: t.Array, i: Affine) -> t.RowLength:
        return t.RowLength(array, i if b.chance(0.7) else affine(0))

    # Upwards, a short row makes a loop touch only cells that the probe found.
    with b.loop(0, b.m) as i, b.loop(0, size(result, i), down=False) as j:
        with b.loop(0, size(left, i), down=False) as k:
            term = b.op("*", b.at(left, i, k), b.at(right, k, j))
            b.update(b.at(result, i, j), "+", term)


def permutation(b: Builder) -> None:
    with ExitStack() as stack:
        axes = _open_loops(b, stack, b.random.choice([2, 2, 3]), [])
        sources = [b.fresh(*_shuffled(b, axes)) for _ in range(b.random.randint(1, 2))]
        b.assign(b.fresh(*_shuffled(b, axes)), b.expression(sources))


class _FreeForm:
    """Arbitrary statements over a few shared arrays, for odd dependences."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        ranks = b.random.choices([1, 2, 2, 2], k=b.random.randint(2, 4))
        self.arrays = [b.any_array(*[b.n + 3] * rank) for rank in ranks]
        self.scalars = [b.scalar(b.factor()) for _ in range(b.random.randint(0, 2))]

    def subscript(self, counter: Affine) -> Index:
        b = self.b
        if b.chance(0.85):
            return counter + b.random.choice([0, 0, 0, 0, 1, 1, 2])
        halved = t.Formula(b.random.choice(["({} / 2)", "({} % 3)"]), (counter,))
        options: list[Index] = [b.n - counter, b.n - counter, affine(1), b.n, halved]
        return b.random.choice(options)

    def access(self, counters: list[Affine]) -> Access:
        b = self.b
        array = b.random.choice(self.arrays)
        rank = len(array.extents) + 1
        pool = counters * (rank if len(counters) < rank or b.chance(0.1) else 1)
        return b.at(array, *map(self.subscript, b.random.sample(pool, rank)))

    def leaf(self, counters: list[Affine]) -> Value:
        b = self.b
        if self.scalars and b.chance(0.2):
            return b.random.choice(self.scalars)
        if b.chance(0.08):
            return b.index_value(b.random.choice(counters))
        if b.chance(0.04):
            return b.op("*", b.compare(self.access(counters), ZERO), b.factor())
        return self.access(counters)

    def statement(self, counters: list[Affine]) -> None:
        b = self.b
        leaves = [self.leaf(counters) for _ in range(b.random.randint(1, 3))]
        value = b.expression(leaves)
        target: Access | t.Scalar = self.access(counters)
        if self.scalars and b.chance(0.25):
            target = b.random.choice(self.scalars)
        if b.chance(0.5):
            b.update(target, b.random.choice(["+", "+", "-", "max"]), value)
        else:
            b.assign(target, value)

    def conditional(self, counters: list[Affine]) -> None:
        b = self.b
        *outer, inner = counters
        on_indices = b.affine_condition(inner, b.random.choice([*outer, b.m]))
        on_data = b.compare(self.leaf(counters), b.factor())
        if b.chance(0.15):
            b.leave(on_indices if b.chance(0.6) else on_data)
            return
        with b.when(on_indices if b.chance(0.6) else on_data):
            self.statement(counters)
        if b.chance(0.4):
            with b.otherwise():
                self.statement(counters)

    def loop(self, outer: list[Affine], depth: int) -> None:
        b = self.b
        bounds: list[Bounds] = [(0, b.n)] * 5
        bounds += [(1, b.n), (0, t.Formula("MIN({}, {})", (b.n, b.m)))]
        for i in outer:
            bounds += [(0, i), (i, b.n), (0, b.n - i)]
        with b.loop(*b.random.choice(bounds)) as counter:
            counters = [*outer, counter]
            main: Callable[[list[Affine]], None] = self.statement
            if depth > 1:
                main = partial(self.loop, depth=depth - 1)
            parts = [main, self.statement, self.conditional]
            extra = b.random.choices(parts, k=b.random.choice([0, 0, 1, 1, 2]))
            for part in b.random.sample([main, *extra], len(extra) + 1):
                part(counters)


def free_form(b: Builder) -> None:
    form = _FreeForm(b)
    for _ in range(b.random.choice([1, 1, 2])):
        form.loop([], b.random.choice([2, 2, 3]))
    b.observe(*form.scalars)


def near_miss(b: Builder) -> None:
    """A product with one thing that forbids the usual reordering."""
    faults = ["exit", "exit", "call", "gather", "scatter", "bound", "volatile", "errno"]
    fault = b.random.choice([*faults, "wrap", "square", "feedback", "partial sums"])
    layout = Layout.VOLATILE if fault == "volatile" else Layout.FLAT
    result, left = b.array(b.m, b.n, layout=layout), b.array(b.m, b.p)
    right = b.array(b.p, b.n, layout=Layout.FLAT)
    indices = b.array(b.n, layout=Layout.FLAT, element=t.U8)
    with b.loop(0, b.m) as i, b.loop(0, b.n) as j:
        from_data = t.Indirect(b.at(indices, j))
        target = b.at(result, i, from_data if fault == "scatter" else j)
        if fault == "bound":
            # Under overlap the bound could change while the loop runs.
            b.needs_disjoint_arrays = True
        with b.loop(0, from_data if fault == "bound" else b.p, down=False) as k:
            columns: dict[str, Index] = {
                "gather": from_data,
                "wrap": t.Formula("(uint8_t)({} + 230)", (j,)),
                "square": t.Formula("({} * {})", (j, k)),
            }
            operand = b.at(right, k, columns.get(fault, j))
            if fault == "feedback":
                operand = b.at(result, k, j + b.random.randint(0, 1))
            b.update(target, "+", b.op("*", b.at(left, i, k), operand))
            if fault == "exit":
                on_data = b.compare(target, b.factor())
                b.leave(on_data if b.chance(0.5) else b.affine_condition(k, j))
            elif fault == "errno":
                b.assign(b.fresh(Axis(i, b.m), Axis(k, b.p)), b.op("sqrt", operand))
                b.update(target, "+", t.ERRNO)
            elif fault == "partial sums":
                b.assign(b.fresh(Axis(k, b.p), Axis(j, b.n)), target)
        if fault == "call":
            b.observe(target)


WEIGHTS: dict[Callable[[Builder], None], int] = {
    product: 14,
    accumulated_product: 14,
    quotients: 5,
    chained_products: 4,
    elimination: 3,
    factorization: 4,
    substitution: 3,
    triangular_batch: 8,
    reflections: 3,
    closure: 3,
    stencil: 11,
    line_recurrence: 5,
    short_rows: 3,
    wavefront: 3,
    dynamic_program: 8,
    rotations: 3,
    complex_product: 3,
    narrow_product: 3,
    column_statistics: 4,
    nearest: 3,
    flags: 4,
    work_array: 4,
    layers: 3,
    passes: 3,
    bands: 5,
    neighbourhood: 2,
    shifted_rows: 2,
    sized_rows: 3,
    permutation: 3,
    free_form: 18,
    near_miss: 8,
}
