"""Prints arithmetic on data such that no input makes it undefined."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .index_text import grouped
from .tree import (
    I32,
    Access,
    Assign,
    Comparison,
    Index,
    IndexValue,
    Operation,
    Scalar,
    Select,
    Type,
    Value,
)

# No index in the generator comes near this.
_INDEX_BITS = 16
# Leaves room for the few hundred iterations of one loop.
_HEADROOM_TERM_BITS = 20

_COMPLEX_PRODUCT = "__builtin_complex({0}, {1}) * __builtin_complex({2}, {3})"
_FLOATING = {
    "min": "MIN({0}, {1})",
    "max": "MAX({0}, {1})",
    "abs": "fabs{f}({0})",
    "sqrt": "sqrt{f}({0})",
    "exp": "exp{f}({0} * 64)",
    "log": "log{f}({0})",
    "hypot": "hypot{f}({0}, {1})",
    "call": "squash{f}({0})",
    "/": "{0} / (fabs{f}({1}) + 1)",
    "risky /": "{0} / {1}",
    "halve": "{0} * 0.5{f}",
    "lookup": "{1} * shades[to_integer({0}) & 255]",
    "call lookup": "{1} * shade(to_integer({0}))",
    "switch": "{1} * classify(to_integer({0}))",
    "builtin": "floor{f}({0} * 64) + {1}",
    "builtin 2": "fmod{f}({0}, {1})",
    "pair": "__imag__(__builtin_complex({0}, {1}) * __builtin_complex({1}, {0}))",
    "real part": f"__real__({_COMPLEX_PRODUCT})",
    "imaginary part": f"__imag__({_COMPLEX_PRODUCT})",
}
_INTEGER = {
    "min": "MIN({0}, {1})",
    "max": "MAX({0}, {1})",
    "abs": "{0} & 0x7fff",
    "sqrt": "to_integer(sqrt({0} % 100))",
    "exp": "to_integer(exp({0} % 900))",
    "log": "to_integer(log({0} % 100))",
    "hypot": "to_integer(hypot({0} % 100, {1} % 100))",
    "call": "to_integer(squash({0} % 100))",
    "||": "{0} || {1}",
    "&&": "{0} && {1}",
    "/": "{0} / (({1} & 15) + 1)",
    "risky /": "({1} & 3) ? {0} / ({1} & 3) : 0",
    "halve": "{0} >> 1",
    "lookup": "{1} ^ shades[{0} & 255]",
    "call lookup": "{1} ^ shade({0})",
    "switch": "{1} ^ classify({0})",
    "builtin": "{1} ^ __builtin_popcount({0})",
    "builtin 2": "{1} ^ __builtin_clz({0} | 1)",
    "pair": "{0} ^ (int32_t)__builtin_rotateleft32({0}, {1})",
}


def _magnitude_bits(value: Value) -> int:
    """Bounds an integer's absolute value by a power of two."""
    if isinstance(value, IndexValue):
        return min(_INDEX_BITS, value.type.bits)
    if isinstance(value, Operation) and not _needs_unsigned(value):
        exact = _exact_bits(value)
        if value.type.signed and exact is not None:
            return exact
    return value.type.bits


def _exact_bits(operation: Operation) -> int | None:
    """The bound that + - * would have in unlimited precision."""
    if operation.operator not in "+-*" or operation.type.floating:
        return None
    bits = [
        I32.bits if each.type.floating else _magnitude_bits(each)
        for each in operation.operands
    ]
    return sum(bits) if operation.operator == "*" else max(bits) + 1


def _needs_unsigned(operation: Operation) -> bool:
    exact = _exact_bits(operation)
    signed = operation.type.signed
    return signed and exact is not None and exact >= operation.type.bits - 1


@dataclass(frozen=True)
class ValuePrinter:
    access: Callable[[Access], str]
    index: Callable[[Index], str]
    # The variables that are spelled otherwise.
    names: Mapping[str, str]

    def value(self, value: Value) -> str:
        match value:
            case Access():
                return self.access(value)
            case Scalar():
                return self.names.get(value.name, value.name)
            case IndexValue():
                index = grouped(self.index(value.index))
                return index if index.isdecimal() else f"({value.type.name}){index}"
            case Operation():
                return self._operation(value)
            case Comparison():
                return self.comparison(value)
            case Select():
                first, second = self._operands(value)
                return f"{self.comparison(value.condition)} ? {first} : {second}"

    def converted(self, value: Value, wanted: Type) -> str:
        text = self.value(value)
        if value.type.floating and not wanted.floating:
            return f"({wanted.name})to_integer({text})"
        if wanted in (value.type, value.type.promoted):
            return text
        return f"({wanted.name}){grouped(text)}"

    def comparison(self, comparison: Comparison) -> str:
        common = comparison.left.type.promoted
        left = grouped(self.value(comparison.left))
        right = grouped(self.converted(comparison.right, common))
        return f"{left} {comparison.operator} {right}"

    def assignment(self, assign: Assign) -> str:
        target, value = assign.target, assign.value
        if (
            isinstance(value, Operation)
            and value.operator in "+-*"
            and value.operands[0] == target
            and value.type == target.type
            and (not _needs_unsigned(value) or _has_room(target, value))
        ):
            term = self.converted(value.operands[1], value.type)
            return f"{self.value(target)} {value.operator}= {term};"
        return f"{self.value(target)} = {self.converted(value, target.type)};"

    def _operands(self, value: Operation | Select) -> list[str]:
        return [grouped(self.converted(each, value.type)) for each in value.operands]

    def _operation(self, operation: Operation) -> str:
        operands, result = self._operands(operation), operation.type
        if _needs_unsigned(operation):
            left, right = (f"(u{result.name}){each}" for each in operands)
            return f"({result.name})({left} {operation.operator} {right})"
        if operation.operator in "+-*^":
            return f" {operation.operator} ".join(operands)
        template = (_FLOATING if result.floating else _INTEGER)[operation.operator]
        text = template.format(*operands, f="f" if result.bits == 32 else "")
        return f"({result.name}){text}" if template.startswith("to_") else text


def _has_room(target: Access | Scalar, update: Operation) -> bool:
    term = update.operands[1]
    return (
        isinstance(target, Scalar)
        and target.has_headroom
        and update.operator != "*"
        and _magnitude_bits(term) <= _HEADROOM_TERM_BITS
    )
