"""Draws a nest, as people write them, and its flags from a seed.

Inputs are zero, or small and positive. A statement adds a bounded term, chooses
among values or averages them, so that repeated calls keep the data normal.
"""

from collections.abc import Callable, Sequence
from random import Random

from ..fuzz import tree as t
from ..fuzz.index_text import grouped, indented
from ..fuzz.tree import affine
from .nest import Nest
from .writer import Axis, Writer, text

FLAG_SETS = [("-O3", "-march=native"), ("-O2",), ("-O3", "-march=x86-64-v3")]
FAST_MATH = "-ffast-math"


def _combined(w: Writer, a: str, b: str) -> str:
    forms = [f"{a} * {b}"] * 4 + [f"{a} + {b}"] * 2 + [f"({a} - {b}) * ({a} - {b})"]
    if w.element.floating:
        f = "f" * (w.element == t.FLOAT)
        forms += [w.pick(f"{a} / ({b} + 1)", f"{a} * sqrt{f}({b})")]
        forms += [f"fabs{f}({a} - {b})"]
    return w.pick(*forms)


def _term(w: Writer, axes: Sequence[Axis]) -> str:
    """A value that depends on each of the axes."""
    first = w.random.sample(axes, min(len(axes), w.random.choice([2, 2, 2, 3])))
    rest = [each for each in axes if each not in first]
    if not rest and w.chance(0.3):
        return w.load(first)
    second = rest + w.some(first, 2 if not rest else 1)
    return _combined(w, w.load(first), w.load(w.random.sample(second, len(second))))


def _update(w: Writer, target: str, term: str) -> list[str]:
    """A step of a sum, a minimum or a maximum."""
    if w.chance(0.7):
        return [f"{target} += {term};"]
    v, order = w.scalar(), w.pick("<", ">")
    forms = [f"if ({v} {order} {target}) {target} = {v};"]
    forms.append(f"{target} = {v} {order} {target} ? {v} : {target};")
    if w.element.floating:
        function = ("fmin" if order == "<" else "fmax") + "f" * (w.element == t.FLOAT)
        forms.append(f"{target} = {function}({target}, {v});")
    return [f"{w.result.name} {v} = {term};", w.pick(*forms)]


def _add(w: Writer, depth: int, lines: list[str]) -> None:
    """Puts a statement in that many loops, now and then under a condition."""
    if w.chance(0.15):
        test = w.sparse_load(w.some(w.axes[:depth], 2)) + w.pick(" != 0", " > 0")
        lines = [f"if ({test}) {{", *indented(lines), "}"]
    w.levels[depth - 1].after += lines


def _accumulate(w: Writer, depth: int, kept: int, term: str) -> None:
    """Reduces the loops within the first `kept` into a scalar."""
    total, level = w.scalar(), w.levels[kept - 1]
    lines = _update(w, total, term)
    start = "0" if len(lines) == 1 else "100" if " < " in lines[1] else "0"
    level.before.append(f"{w.result.name} {total} = {start};")
    _add(w, depth, lines)
    result = w.store(_stored(w, w.axes[:kept]))
    level.after.append(f"{result} {w.pick('=', '=', '+=')} {total};")


def _stored(w: Writer, axes: Sequence[Axis]) -> list[Axis]:
    """Results mostly follow the order of the loops."""
    return list(axes) if w.chance(0.6) else w.random.sample(axes, len(axes))


# Statements in the outer `depth` loops.


def _map(w: Writer, depth: int) -> None:
    axes = w.axes[:depth]
    _add(w, depth, [f"{w.store(_stored(w, axes))} = {_term(w, axes)};"])


def _transpose(w: Writer, depth: int) -> None:
    axes = _stored(w, w.axes[:depth])
    _add(w, depth, [f"{w.store(axes)} = {w.load([*axes[1:], axes[0]])};"])


def _recurrence(w: Writer, depth: int) -> None:
    axes = _stored(w, w.axes[:depth])
    table = w.output([Axis(each.index, each.extent + 1) for each in axes])
    here = [f"{each.index} + 1" for each in axes]
    earlier = [
        w.at(table, *here[:at], axes[at], *here[at + 1 :])
        for at in w.random.sample(range(depth), w.random.choice([1, 1, 2]))
    ]
    fading = w.divided(grouped(" + ".join(earlier)), 2 * len(earlier))
    _add(w, depth, [f"{w.at(table, *here)} = {fading} + {_term(w, axes)};"])


def _average(w: Writer, grid: str, axes: Sequence[Axis]) -> str:
    """Of neighbours in a grid with a border."""
    offsets = [[1] * len(axes)]
    for at in w.random.sample(range(len(axes)), w.random.choice([1, 2, len(axes)])):
        offsets += [[*offsets[0][:at], side, *offsets[0][at + 1 :]] for side in (0, 2)]
    cells = [w.at(grid, *_moved(axes, each)) for each in offsets]
    return w.divided(f"({' + '.join(cells)})", len(cells))


def _moved(axes: Sequence[Axis], offsets: Sequence[int]) -> list[Axis]:
    return [
        Axis(axis.index + f" + {offset}" * (offset > 0), axis.extent + 2)
        for axis, offset in zip(axes, offsets)
    ]


def _stencil(w: Writer, depth: int) -> None:
    axes = _stored(w, w.axes[:depth])
    grid = w.array(_moved(axes, [1] * depth))
    _add(w, depth, [f"{w.store(axes)} = {_average(w, grid, axes)};"])


def _reduce_in_memory(w: Writer, depth: int) -> None:
    axes = w.axes[:depth]
    target = w.store(w.some(axes, depth - 1))
    _add(w, depth, _update(w, target, _term(w, axes)))


def _reduce_in_scalar(w: Writer, depth: int) -> None:
    _accumulate(w, depth, w.random.randint(1, depth - 1), _term(w, w.axes[:depth]))


def _locate_best(w: Writer, depth: int) -> None:
    best, where, v = w.scalar(), w.scalar(), w.scalar()
    axes, level, kind = w.axes[:depth], w.levels[depth - 2], w.result.name
    level.before += [f"{kind} {best} = 0;", f"int {where} = 0;"]
    found = f"if ({v} > {best}) {{ {best} = {v}; {where} = {axes[-1].index}; }}"
    _add(w, depth, [f"{kind} {v} = {_term(w, axes)};", found])
    level.after.append(f"{w.store(axes[:-1])} = {best};")
    level.after.append(f"{w.store(axes[:-1], t.I32)} = {where};")


_REDUCTIONS = [_reduce_in_memory, _reduce_in_scalar] * 3 + [_locate_best]
_STATEMENTS = _REDUCTIONS + [_map, _recurrence] * 2 + [_transpose, _stencil]


# Whole nests.


def _statements(w: Writer) -> None:
    depth = w.random.choice([2, 2, 2, 2, 3, 3, 3, 4])
    w.loops(depth)
    count = w.random.choice([1, 1, 1, 2, 2, 3])
    # Inner statements come first in the text.
    depths = [depth, *(w.random.randint(2, depth) for _ in range(count - 1))]
    for each in sorted(depths, reverse=True):
        w.random.choice(_REDUCTIONS if each == 4 else _STATEMENTS)(w, each)
    if w.chance(0.15):
        at = w.random.randrange(depth - 1)
        w.levels[at].condition = w.sparse_load(w.some(w.axes[: at + 1], 2)) + " != 0"


def _product(w: Writer) -> None:
    """In any order of the loops, perhaps batched, perhaps skipping zeros."""
    axes = w.loops(w.random.choice([3, 3, 3, 3, 4]))
    batch, (i, j, k) = axes[:-3], w.random.sample(axes[-3:], 3)
    left, right = [*batch, *_stored(w, [i, k])], w.load(_stored(w, [k, j]))
    if axes[-1] == j and w.chance(0.5):
        factor, level = w.scalar(), w.levels[-2]
        level.before.append(f"{w.element.name} {factor} = {w.sparse_load(left)};")
        level.condition = f"{factor} != 0"
    else:
        factor = w.load(left)
    term = f"{factor} * {right}" if w.chance(0.7) else _combined(w, factor, right)
    if axes[-1] == k and w.chance(0.7):
        _accumulate(w, len(axes), len(axes) - 1, term)
    else:
        _add(w, len(axes), _update(w, w.store([*batch, i, j]), term))


def _filter(w: Writer) -> None:
    pixel = _stored(w, [w.loop(w.size()) for _ in range(w.random.choice([1, 2, 2]))])
    taps = affine(w.random.choice([3, 3, 5, 7])) if w.chance(0.6) else None
    window = [w.loop(taps or w.size()) for _ in w.some(pixel, 2)]
    moved = [
        Axis(f"{a.index} + {b.index}", a.extent + b.extent)
        for a, b in zip(pixel, window)
    ]
    term = f"{w.load(moved + pixel[len(window) :])} * {w.load(window)}"
    if w.chance(0.3):
        inside = [f"{b.index} < {text(a.extent)}" for a, b in zip(pixel, moved)]
        w.levels[-1].condition = " && ".join(inside)
    _accumulate(w, len(w.levels), len(pixel), term)


def _band(w: Writer) -> None:
    """Both bounds of the innermost loop move with the one around it."""
    *rows, i = (w.loop(w.size()) for _ in range(w.random.choice([1, 1, 2])))
    width = affine(w.random.choice([3, 8, 20])) if w.chance(0.4) else w.size()
    end, limit = f"{i.index} + {text(width)}", text(i.extent)
    j = w.loop(width, i.index, w.pick(end, f"({end} < {limit} ? {end} : {limit})"))
    tap = w.levels[-1].axis = Axis(f"{j.index} - {i.index}", width)
    term = w.load([*rows, Axis(j.index, i.extent + width)])
    if w.chance(0.6):
        term += " * " + w.load(w.random.choice([[tap], [i, tap]]))
    _accumulate(w, len(w.levels), len(rows) + 1, term)


def _sweeps(w: Writer) -> None:
    """A stencil over time: in place, or to a second grid and back."""
    w.loop(affine(w.random.choice([2, 4, 10])) if w.chance(0.4) else w.size())
    axes = [w.loop(w.size()) for _ in range(w.random.choice([2, 2, 2, 3]))]
    centre = _moved(axes, [1] * len(axes))
    old = w.output(centre)
    new = old if w.chance(0.3) else w.output(centre)
    w.levels[-1].after.append(f"{w.at(new, *centre)} = {_average(w, old, axes)};")
    if new != old:
        back = w.pick(w.at(new, *centre), _average(w, new, axes))
        lines = [f"{w.at(old, *centre)} = {back};"]
        for axis in reversed(axes):
            lines = [w.heading(axis), *indented(lines)]
        w.levels[0].after += lines


def _substitution(w: Writer) -> None:
    """Each row is made afresh from its input and the rows before."""
    i = w.loop(w.size())
    k, j = w.loop(i.extent, end=i.index), w.loop(w.size())
    rows, factor = w.output([i, j]), w.scalar()
    row, earlier = w.at(rows, i, j), w.at(rows, k, j)
    first, second, third = w.levels
    first.before += [w.heading(j), f"  {row} = {w.load([i, j])};"]
    second.before.append(f"{w.element.name} {factor} = {w.sparse_load([i, k])};")
    second.condition = f"{factor} != 0" if w.chance(0.5) else None
    if w.element.floating:
        third.after.append(f"{row} += {factor} / {i.index} * {earlier};")
    else:
        third.after.append(f"{row} ^= {factor} & {earlier};")


def _shortest_paths(w: Writer) -> None:
    k, i, j = (w.loop(affine("n")) for _ in range(3))
    table, v = w.output([i, j]), w.scalar()
    through = f"{w.result.name} {v} = {w.at(table, i, k)} + {w.at(table, k, j)};"
    direct = w.at(table, i, j)
    w.levels[-1].after += [through, f"if ({v} < {direct}) {direct} = {v};"]


_SHAPES: dict[Callable[[Writer], None], int] = {
    _statements: 58,
    _product: 18,
    _filter: 8,
    _band: 4,
    _sweeps: 7,
    _substitution: 3,
    _shortest_paths: 2,
}


def generate(seed: int) -> Nest:
    random = Random(seed)
    flags = random.choice(FLAG_SETS) + (FAST_MATH,) * (random.random() < 0.25)
    writer = Writer(random)
    (shape,) = random.choices(list(_SHAPES), list(_SHAPES.values()))
    shape(writer)
    return writer.finish(seed, flags)
