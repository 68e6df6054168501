"""Builds one nest, choosing at random how each part is spelled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from . import tree as t
from .tree import Access, Affine, Array, Form, Index, Layout, Type, Value, affine

# Above every size of a trial, with room for halos.
FIXED_EXTENT = 80

ZERO = t.IndexValue(affine(0))

_ELEMENTS = [t.DOUBLE] * 7 + [t.FLOAT] * 5 + [t.I32, t.U32, t.I64, t.U64, t.I16, t.U8]
_SIGNED = [t.I32] * 6 + [t.I64] * 3 + [t.I16, t.I8]
_UNSIGNED = [t.U32] * 3 + [t.U64] * 4 + [t.U16, t.U8]
_LAYOUTS = (
    [Layout.FLAT] * 8
    + [Layout.VLA] * 4
    + [Layout.VIEW, Layout.VIEW, Layout.TABLE, Layout.ACCESSOR, Layout.PAIRS]
)


@dataclass(frozen=True)
class Axis:
    """A subscript, with an extent that normally holds it."""

    index: Affine
    extent: Affine

    def __add__(self, other: "Axis") -> "Axis":
        return Axis(self.index + other.index, self.extent + other.extent)


class Builder:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.signed = self.chance(0.7)
        self.index_type = random.choice(_SIGNED if self.signed else _UNSIGNED)
        self.shifted = self.chance(0.1)
        self.restrict = self.chance(0.12)
        # Set where memcpy would be undefined on overlapping arguments.
        self.needs_disjoint_arrays = self.restrict
        self.element = random.choice(_ELEMENTS)
        self.type = self.element.promoted
        self.factor_type = self.type if self.type.floating else t.I16
        self.m, self.n, self.p = map(affine, t.SIZES)
        self.statements: list[t.Statement] = []
        self._mixed_indices = not self.shifted and self.chance(0.12)
        self._mixed_elements = self.chance(0.2)
        self._layout = None if self.chance(0.2) else random.choice(_LAYOUTS)
        self._own_pitches = self.chance(0.3)
        self._fixed_extents = self.chance(0.12)
        self._running_pointers = self.chance(0.15)
        self._one_based = self.chance(0.12)
        self._arrays = self._scalars = self._loops = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def size(self) -> Affine:
        return self.random.choice([self.m, self.n, self.p])

    # Storage

    def array(
        self,
        *extents: Affine,
        layout: Layout | None = None,
        element: Type | None = None,
    ) -> Array:
        if element is None:
            element = self._element_type()
        layout = layout or self._layout_for(len(extents), element)
        inner = extents[1:]
        own_pitch = bool(inner) and (self._own_pitches or layout == Layout.VIEW)
        if layout == Layout.TABLE:
            own_pitch = False
        elif self._fixed_extents and not own_pitch:
            inner = tuple(
                affine(FIXED_EXTENT * max(1, sum(abs(c) for _, c in each.terms)))
                for each in inner
            )
        self._arrays += 1
        name = chr(ord("A") + self._arrays - 1)
        return Array(name, element, layout, inner, own_pitch)

    def _element_type(self) -> Type:
        if not (self._mixed_elements and self.chance(0.6)):
            return self.element
        if self.element.floating:
            return self.random.choice([t.FLOAT, t.DOUBLE, t.FLOAT, t.I8])
        return self.random.choice([t.U8, t.I8, t.I16, t.U16, t.I32])

    def _layout_for(self, rank: int, element: Type) -> Layout:
        layout = self._layout or self.random.choice(_LAYOUTS)
        possible = {
            Layout.TABLE: rank == 2,
            Layout.VLA: rank > 1,
            Layout.ACCESSOR: rank > 1,
            Layout.PAIRS: element.floating,
        }
        return layout if possible.get(layout, True) else Layout.FLAT

    def work_vector(self, extent: Affine) -> Array:
        layout = self.random.choice([Layout.LOCAL, Layout.FLAT])
        return self.array(extent, layout=layout, element=self.type)

    def at(self, array: Array, *subscripts: Index) -> Access:
        if array.layout != Layout.PAIRS:
            return Access(array, subscripts)
        return Access(array, subscripts, ".im" if self.chance(0.3) else ".re")

    def fresh(self, *axes: Axis) -> Access:
        """An element of a new array that these subscripts span."""
        array = self.array(*(axis.extent for axis in axes))
        return self.at(array, *(axis.index for axis in axes))

    def scalar(
        self, initial: Value, kind: Type | None = None, has_headroom: bool = False
    ) -> t.Scalar:
        self._scalars += 1
        scalar = t.Scalar(f"s{self._scalars}", kind or self.type, has_headroom)
        self.statements.append(t.Declare(scalar, initial))
        return scalar

    # Values

    def op(self, operator: str, *operands: Value) -> t.Operation:
        return t.Operation(operator, operands, self.type)

    def factor(self) -> Value:
        return t.Scalar(self.random.choice(t.FACTORS), self.factor_type)

    def compare(self, left: Value, right: Value) -> t.Comparison:
        operator = self.random.choice(["<", ">", "<=", ">=", "<", ">", "!="])
        return t.Comparison(operator, left, right)

    def expression(self, leaves: Sequence[Value]) -> Value:
        """Uses each leaf once."""
        if len(leaves) == 1:
            value = leaves[0]
        else:
            cut = self.random.randrange(1, len(leaves))
            pair = self.expression(leaves[:cut]), self.expression(leaves[cut:])
            operators = ["+"] * 6 + ["-", "*"] * 3 + ["min", "max", "/", "select"]
            operator = self.random.choice(operators + ["^"] * (not self.type.floating))
            if operator == "select":
                value = t.Select(self.compare(leaves[0], ZERO), pair, self.type)
            else:
                value = self.op(operator, *pair)
        return self.decorated(value) if self.chance(0.15) else value

    def decorated(self, value: Value) -> Value:
        """As a prologue or an epilogue would: scaled, rectified, and so on."""
        rectified = self.op("max", value, ZERO)
        return self.random.choice(
            [
                self.op("*", self.factor(), value),
                self.op("*", value, self.factor()),
                self.op("+", value, self.factor()),
                rectified,
                self.op("min", rectified, self.op("abs", self.factor())),
                self.op("halve", value),
                self.op("risky /", value, self.factor()),
                self.op("sqrt", self.op("abs", value)),
            ]
        )

    def index_value(self, index: Index) -> Value:
        # The factor keeps the value from being folded once a loop is unrolled.
        return self.op("*", t.IndexValue(index), self.factor())

    def affine_condition(self, first: Affine, second: Affine) -> t.Formula:
        template = self.random.choice(
            ["{0} < {1}", "{0} <= {1}", "{0} != {1}", "{0} == {1}", "{0} + 3 > {1}"]
            + ["{0} > 1 && {1} > 0", "{0} < 2 || {1} > 4", "({0} + {1}) % 2 == 0"]
        )
        return t.Formula(template, (first, second))

    # Statements

    def assign(self, target: Access | t.Scalar, value: Value) -> None:
        self.statements.append(t.Assign(target, value))

    def update(self, target: Access | t.Scalar, operator: str, term: Value) -> None:
        self.assign(target, self.op(operator, target, term))

    def observe(self, *values: Value) -> None:
        self.statements += map(t.Observe, values)

    def copy_row(self, target: Access, source: Access, count: Affine) -> None:
        function = self.random.choice(["memcpy", "memmove"])
        self.needs_disjoint_arrays |= function == "memcpy"
        self.statements.append(t.Bulk(function, (target, source), count))

    @contextmanager
    def _block(self) -> Iterator[list[t.Statement]]:
        outer, self.statements = self.statements, []
        yield self.statements
        self.statements = outer

    @contextmanager
    def when(self, condition: t.Formula | t.Comparison | None) -> Iterator[None]:
        with self._block() as body:
            yield
        self.statements += [t.If(condition, tuple(body))] if condition else body

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        branch = self.statements.pop()
        assert isinstance(branch, t.If)
        with self._block() as body:
            yield
        self.statements.append(t.If(branch.condition, branch.body, tuple(body)))

    @contextmanager
    def loop(
        self, start: Index | int, end: Index | int, down: bool | None = None
    ) -> Iterator[Affine]:
        """Yields an index that runs over [start, end), or over part of it."""
        self._loops += 1
        counter = f"i{self._loops}"
        start, end = (affine(x) if isinstance(x, int) else x for x in (start, end))
        shift = 0
        if self._one_based and isinstance(start, Affine) and isinstance(end, Affine):
            start, end, shift = start + 1, end + 1, 1
        with self._block() as body:
            yield affine(counter) - shift
        form = self._form(start, self.chance(0.1) if down is None else down)
        strided = form not in (Form.NOT_EQUAL, Form.DOWN_POSTFIX) and self.chance(0.05)
        loop = t.Loop(
            counter,
            self._counter_type(),
            start,
            end,
            tuple(body),
            form,
            step=self.random.choice([2, 2, 3, 4]) if strided else 1,
            running_pointers=self._running_pointers and self.chance(0.7),
            in_helper=self.chance(0.08),
        )
        self.statements.append(loop)

    def _form(self, start: Index, down: bool) -> Form:
        if down:
            postfix = not self.signed or self.chance(0.3)
            return Form.DOWN_POSTFIX if postfix else Form.DOWN
        forms = [Form.LESS] * 14 + [Form.DO_WHILE]
        if self.signed or self._one_based:
            forms += [Form.AT_MOST] * (30 if self._one_based else 2)
        if start == affine(0):
            forms.append(Form.NOT_EQUAL)
        return self.random.choice(forms)

    def _counter_type(self) -> Type:
        if not self._mixed_indices:
            return self.index_type
        return self.random.choice(_SIGNED if self.signed else _SIGNED + _UNSIGNED)
