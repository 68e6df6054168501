"""Builds one nest, choosing at random how each part is spelled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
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
    + [Layout.GLOBAL, Layout.GLOBAL, Layout.GLOBAL_POINTER]
)
_CXX_LAYOUTS = _LAYOUTS + [Layout.VECTOR, Layout.VIEW, Layout.TABLE] * 4
_RARE_OPERATORS = ["lookup", "call lookup", "switch", "builtin", "builtin 2", "pair"]
_UNIT_STEP_FORMS = (Form.NOT_EQUAL, Form.ITERATOR, Form.DOWN_POSTFIX)


@dataclass(frozen=True)
class Axis:
    """A subscript, with an extent that normally holds it."""

    index: Affine
    extent: Affine

    def __add__(self, other: "Axis") -> "Axis":
        return Axis(self.index + other.index, self.extent + other.extent)


def _has_known_end(loop: t.Loop) -> bool:
    is_plain = loop.form not in (Form.ITERATOR, Form.DOWN_POSTFIX)
    return is_plain and not isinstance(loop.end, t.RowLength)


class Builder:
    def __init__(self, random: Random, is_cxx: bool) -> None:
        self.random = random
        self.is_cxx = is_cxx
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
        self._layouts = _CXX_LAYOUTS if is_cxx else _LAYOUTS
        self._layout = None if self.chance(0.2) else random.choice(self._layouts)
        self._own_pitches = self.chance(0.3)
        self._fixed_extents = self.chance(0.12)
        self._running_pointers = self.chance(0.15)
        self._one_based = self.chance(0.12)
        self._middle_exits = self.chance(0.1)
        self._checked = is_cxx and self.chance(0.2)
        self._arrays = self._scalars = self._loops = 0
        # What earlier loops of the function offer to later ones.
        self._earlier_arrays: list[Array] = []
        self._earlier_scalars: list[t.Scalar] = []
        self._earlier_counters: dict[str, str] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def size(self) -> Affine:
        return self.random.choice([self.m, self.n, self.p])

    def share_with_later_loops(self) -> None:
        """Lets them use the arrays, scalars and a counter of those so far."""
        so_far = t.If(t.Formula("1", ()), tuple(self.statements))
        arrays = dict.fromkeys(access.array for access in t.find(so_far, Access))
        self._earlier_arrays = [each for each in arrays if each.layout != Layout.STREAM]
        self._earlier_scalars = [
            each.target for each in self.statements if isinstance(each, t.Declare)
        ]
        # The probe must be able to tell the counter's last value.
        if not (self.shifted or self._mixed_indices or t.find(so_far, t.Exit)):
            self.statements = self._keep_a_counter(self.statements)

    def _keep_a_counter(self, block: Sequence[t.Statement]) -> list[t.Statement]:
        result = list(block)
        for at, loop in enumerate(block):
            if isinstance(loop, t.Loop) and self.chance(0.7):
                if self.chance(0.3):
                    body = tuple(self._keep_a_counter(loop.body))
                    result[at] = replace(loop, body=body)
                elif _has_known_end(loop):
                    result[at] = replace(loop, outlives=True)
                    self._earlier_counters[self.random.choice(t.SIZES)] = loop.counter
                    self._earlier_scalars.append(t.Scalar(loop.counter, loop.type))
        return result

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
        # C++ has no arrays of variable length.
        is_fixed = layout == Layout.GLOBAL or (layout == Layout.VLA and self.is_cxx)
        own_pitch &= not is_fixed and layout != Layout.TABLE
        is_fixed |= self._fixed_extents and not own_pitch and layout != Layout.TABLE
        if is_fixed:
            inner = tuple(
                affine(FIXED_EXTENT * max(1, sum(abs(c) for _, c in each.terms)))
                for each in inner
            )
        self._arrays += 1
        name = chr(ord("A") + self._arrays - 1)
        is_checked = self._checked and layout in (Layout.VECTOR, Layout.TABLE)
        return Array(name, element, layout, inner, own_pitch, is_checked)

    def _element_type(self) -> Type:
        if not (self._mixed_elements and self.chance(0.6)):
            return self.element
        if self.element.floating:
            return self.random.choice([t.FLOAT, t.DOUBLE, t.FLOAT, t.I8])
        return self.random.choice([t.U8, t.I8, t.I16, t.U16, t.I32, t.BOOL])

    def _layout_for(self, rank: int, element: Type) -> Layout:
        layout = self._layout or self.random.choice(self._layouts)
        possible = {
            Layout.TABLE: rank == 2,
            Layout.VLA: rank > 1,
            Layout.GLOBAL: rank < 3,
            Layout.ACCESSOR: rank > 1,
            Layout.PAIRS: element.floating,
        }
        return layout if possible.get(layout, True) else Layout.FLAT

    def any_array(self, *extents: Affine) -> Array:
        """A new array, or one of this rank from the earlier loops."""
        rank = len(extents)
        known = [each for each in self._earlier_arrays if len(each.extents) == rank - 1]
        if known and self.chance(0.5):
            return self.random.choice(known)
        return self.array(*extents)

    def work_vector(self, extent: Affine) -> Array:
        layout = self.random.choice([Layout.LOCAL, Layout.FLAT])
        array = self.array(extent, layout=layout, element=self.type)
        if layout == Layout.LOCAL and self.chance(0.7):
            allocators = ["calloc", "new" if self.is_cxx else "stack"]
            return replace(array, allocator=self.random.choice(allocators))
        return array

    def at(self, array: Array, *subscripts: Index) -> Access:
        if array.layout != Layout.PAIRS:
            return Access(array, subscripts)
        return Access(array, subscripts, ".im" if self.chance(0.3) else ".re")

    def fresh(self, *axes: Axis) -> Access:
        """An element of an array that these subscripts span."""
        array = self.any_array(*(axis.extent for axis in axes))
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
        if self._earlier_scalars and self.chance(0.5):
            return self.random.choice(self._earlier_scalars)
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
        if self.chance(0.3):
            return self.op(self.random.choice(_RARE_OPERATORS), value, self.factor())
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
                self.op(self.random.choice(["exp", "log", "call"]), value),
            ]
        )

    def index_value(self, index: Index) -> Value:
        # The factor keeps the value from being folded once a loop is unrolled.
        factor = t.Scalar(t.FACTORS[0], self.factor_type)
        return self.op("*", t.IndexValue(index), factor)

    def affine_condition(self, first: Affine, second: Affine) -> t.Formula:
        template = self.random.choice(
            ["{0} < {1}", "{0} <= {1}", "{0} != {1}", "{0} == {1}", "{0} + 3 > {1}"]
            + ["{0} > 1 && {1} > 0", "{0} < 2 || {1} > 4", "({0} + {1}) % 2 == 0"]
            + ["{0} == 1 || {0} == 3 || {0} == 6"]
        )
        return t.Formula(template, (first, second))

    # Statements

    def assign(self, target: Access | t.Scalar, value: Value) -> None:
        self.statements.append(t.Assign(target, value))

    def update(self, target: Access | t.Scalar, operator: str, term: Value) -> None:
        self.assign(target, self.op(operator, target, term))

    def observe(self, *values: Value) -> None:
        self.statements += map(t.Observe, values)

    def leave(self, condition: t.Formula | t.Comparison) -> None:
        keywords = ["break", "continue", "return"] + ["throw"] * self.is_cxx
        self.statements.append(t.Exit(self.random.choice(keywords), condition))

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
        start, end = self._bound(start), self._bound(end)
        shift = 0
        if self._one_based and isinstance(start, Affine) and isinstance(end, Affine):
            start, end, shift = start + 1, end + 1, 1
        with self._block() as body:
            yield affine(counter) - shift
        form = self._form(start, self.chance(0.1) if down is None else down)
        if form == Form.LESS and self._middle_exits and self.chance(0.5):
            # A `continue` would skip the test.
            if not any(t.find(each, t.Exit) for each in body):
                form = Form.MIDDLE_EXIT
        strided = form not in _UNIT_STEP_FORMS and self.chance(0.05)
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
            variable_step=form not in _UNIT_STEP_FORMS and self.chance(0.02),
            exit_after=self.random.randint(1, len(body)),
        )
        self.statements.append(loop)

    def _bound(self, bound: Index | int) -> Index:
        if not isinstance(bound, Affine):
            return affine(bound) if isinstance(bound, int) else bound
        terms = (
            affine(self._earlier_counters.get(name, name)) * coefficient
            for name, coefficient in bound.terms
        )
        return sum(terms, affine(bound.constant))

    def _form(self, start: Index, down: bool) -> Form:
        if down:
            postfix = not self.signed or self.chance(0.3)
            return Form.DOWN_POSTFIX if postfix else Form.DOWN
        forms = [Form.LESS] * 14 + [Form.DO_WHILE]
        if self.signed or self._one_based:
            forms += [Form.AT_MOST] * (30 if self._one_based else 2)
        if start == affine(0):
            forms += [Form.NOT_EQUAL] + [Form.ITERATOR] * (not self.shifted)
        return self.random.choice(forms)

    def _counter_type(self) -> Type:
        if not self._mixed_indices:
            return self.index_type
        return self.random.choice(_SIGNED if self.signed else _SIGNED + _UNSIGNED)
