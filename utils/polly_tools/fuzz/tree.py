"""A fuzzed program as immutable data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    floating: bool = False

    @property
    def smallest(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def largest(self) -> int:
        return (1 << self.bits - self.signed) - 1

    @property
    def promoted(self) -> Type:
        return I32 if self.bits < 32 else self


I8, I16, I32, I64 = (Type(f"int{n}_t", n) for n in (8, 16, 32, 64))
U8, U16, U32, U64 = (Type(f"uint{n}_t", n, False) for n in (8, 16, 32, 64))
BOOL = Type("bool", 8, False)
FLOAT = Type("float", 32, floating=True)
DOUBLE = Type("double", 64, floating=True)


@dataclass(frozen=True)
class Node:
    pass


# Indices: subscripts, bounds and the operands of affine conditions.


@dataclass(frozen=True)
class Affine(Node):
    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    def __add__(self, other: Affine | int) -> Affine:
        other = affine(other)
        total = Counter(dict(self.terms))
        total.update(dict(other.terms))
        terms = tuple(term for term in total.items() if term[1])
        return Affine(terms, self.constant + other.constant)

    def __mul__(self, factor: int) -> Affine:
        terms = tuple((name, c * factor) for name, c in self.terms if factor)
        return Affine(terms, self.constant * factor)

    def __sub__(self, other: Affine | int) -> Affine:
        return self + affine(other) * -1

    def coefficient(self, name: str) -> int:
        return dict(self.terms).get(name, 0)


def affine(value: Affine | int | str) -> Affine:
    if isinstance(value, str):
        return Affine(((value, 1),))
    return Affine((), value) if isinstance(value, int) else value


@dataclass(frozen=True)
class Formula(Node):
    """A C template whose value is the same in every index type."""

    template: str
    operands: tuple[Index, ...]
    # For the probe, if the template would be undefined on some operands.
    checked: str | None = None


@dataclass(frozen=True)
class Indirect(Node):
    """An index from 0 to 7, taken from the data. At most one in a nest."""

    source: Access


@dataclass(frozen=True)
class RowLength(Node):
    """A[row].size(), which is the declared extent or, in some trials, less."""

    array: Array
    row: Affine


Index = Affine | Formula | Indirect | RowLength


class Layout(Enum):
    FLAT = auto()  # A[i * n + j]
    ACCESSOR = auto()  # *at(A, i, n, j)
    VIEW = auto()  # A->cells[i * A->pitch + j], or A(i, j) in C++
    VECTOR = auto()  # as FLAT, through a class like std::vector
    GLOBAL = auto()  # A[i][j], with constant extents
    GLOBAL_POINTER = auto()  # as FLAT
    VLA = auto()  # A[i][j], with run-time or constant extents
    TABLE = auto()  # A[i][j], through T ** or a vector of vectors
    PAIRS = auto()  # A[i * n + j].re
    VOLATILE = auto()
    STREAM = auto()  # *A++, only ever stored to
    LOCAL = auto()  # a vector on the nest's stack


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    layout: Layout
    # The extents of all dimensions but the first.
    extents: tuple[Affine, ...]
    # The last extent is passed separately, and trials may distort it.
    own_pitch: bool = False
    # A vector's last subscript goes through at(), and may throw.
    is_checked: bool = False
    # How a local vector is allocated anew by each iteration of the outermost loop.
    allocator: str = ""

    @property
    def pitches(self) -> tuple[Affine, ...]:
        if self.own_pitch:
            return (*self.extents[:-1], affine(f"ld{self.name}"))
        return self.extents


# Values


@dataclass(frozen=True)
class Access(Node):
    array: Array
    subscripts: tuple[Index, ...]
    member: str = ""

    @property
    def type(self) -> Type:
        return self.array.type


@dataclass(frozen=True)
class Scalar(Node):
    name: str
    type: Type
    # Starts at 0 and is only added to, in one loop: small terms cannot overflow.
    has_headroom: bool = False


@dataclass(frozen=True)
class IndexValue(Node):
    index: Index
    type: Type = I32


@dataclass(frozen=True)
class Operation(Node):
    operator: str
    operands: tuple[Value, ...]
    type: Type


@dataclass(frozen=True)
class Comparison(Node):
    """Of data. A Formula is the condition that depends on indices alone."""

    operator: str
    left: Value
    right: Value
    type: Type = BOOL


@dataclass(frozen=True)
class Select(Node):
    condition: Comparison
    operands: tuple[Value, Value]
    type: Type


Value = Access | Scalar | IndexValue | Operation | Comparison | Select


# Statements


@dataclass(frozen=True)
class Assign(Node):
    target: Access | Scalar
    value: Value


@dataclass(frozen=True)
class Declare(Node):
    target: Scalar
    value: Value


@dataclass(frozen=True)
class Observe(Node):
    """An opaque call that hashes a value."""

    value: Value


@dataclass(frozen=True)
class Bulk(Node):
    """memset, memcpy or memmove, from each access onwards."""

    function: str
    places: tuple[Access, ...]
    count: Affine


@dataclass(frozen=True)
class Swap(Node):
    first: Array
    second: Array


@dataclass(frozen=True)
class Exit(Node):
    """break, continue, return or throw."""

    keyword: str
    condition: Formula | Comparison


@dataclass(frozen=True)
class If(Node):
    condition: Formula | Comparison
    body: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


class Form(Enum):
    LESS = auto()
    AT_MOST = auto()
    NOT_EQUAL = auto()
    DO_WHILE = auto()
    MIDDLE_EXIT = auto()  # the test stands within the body
    ITERATOR = auto()  # a pointer runs, and the counter is its distance
    DOWN = auto()  # i = end - 1; i >= start; i--
    DOWN_POSTFIX = auto()  # i = end; i-- > start;


@dataclass(frozen=True)
class Loop(Node):
    counter: str
    type: Type
    start: Index
    end: Index
    body: tuple[Statement, ...]
    form: Form = Form.LESS
    step: int = 1
    running_pointers: bool = False
    in_helper: bool = False
    # The step is multiplied by the parameter `unit`.
    variable_step: bool = False
    # The number of statements ahead of a MIDDLE_EXIT.
    exit_after: int = 0
    # The counter belongs to the function, and later code may read it.
    outlives: bool = False

    @property
    def counts_down(self) -> bool:
        return self.form in (Form.DOWN, Form.DOWN_POSTFIX)


Statement = Assign | Declare | Observe | Bulk | Swap | Exit | If | Loop


SIZES = ("m", "n", "p")
# Run-time scalars, used where a constant could be folded.
FACTORS = ("alpha", "beta")
# Of a local vector, and of the first dimension of a global array.
LOCAL_LENGTH = 160
ERRNO = Scalar("MATH_ERRNO", I32)
RANDOM = Scalar("(rand() % 100)", I32)


class Sizes(Enum):
    ARGUMENTS = auto()
    IN_STRUCT = auto()
    GLOBAL = auto()  # and the factors too
    CONSTANT = auto()  # those of the first trial


class Call(Enum):
    """How the function that a trial calls reaches the loops."""

    DIRECT = auto()
    IN_LOOP = auto()  # it repeats a helper, which is inlined
    HELPER = auto()  # it calls a static one; constant sizes become arguments


@dataclass(frozen=True)
class Trial:
    """One call of a nest, as the struct of that name in the runtime."""

    sizes: tuple[int, ...]
    seed: int
    pitch: str = "EXACT"
    origin: str = "AT_ZERO"
    overlap: bool = False
    out_of_memory: bool = False
    traps: bool = False


@dataclass(frozen=True)
class Nest(Node):
    name: str
    shape: str
    index_type: Type
    factor_type: Type
    body: tuple[Statement, ...]
    trials: tuple[Trial, ...]
    sizes: Sizes = Sizes.ARGUMENTS
    restrict: bool = False
    # Counters run from a parameter `origin`, near a limit of the index type.
    shifted: bool = False
    is_cxx: bool = False
    call: Call = Call.DIRECT

    @property
    def has_unit(self) -> bool:
        return any(loop.variable_step for loop in find(self, Loop))

    @property
    def outliving_loops(self) -> list[Loop]:
        return [loop for loop in find(self, Loop) if loop.outlives]

    @property
    def arrays(self) -> list[Array]:
        used = {access.array for access in find(self, Access)}
        used |= {length.array for length in find(self, RowLength)}
        for swap in find(self, Swap):
            used |= {swap.first, swap.second}
        return sorted(used, key=lambda array: array.name)

    @property
    def placed_arrays(self) -> list[Array]:
        return [each for each in self.arrays if each.layout != Layout.LOCAL]


@dataclass(frozen=True)
class Hazard(Node):
    """A nest that is held as text."""

    name: str
    shape: str
    kernel: tuple[str, ...]
    # The name, element type and length of each.
    arrays: tuple[tuple[str, Type, str], ...]
    # The call of the kernel, with what the driver does around it.
    call: tuple[str, ...]
    trials: tuple[Trial, ...]
    is_cxx: bool


@dataclass(frozen=True)
class Program:
    nests: tuple[Nest | Hazard, ...]
    # For both compilations, and for the optimized one alone; one option each.
    flags: tuple[str, ...]
    optimizer_flags: tuple[str, ...]
    # An unoptimized build may behave otherwise, and so proves nothing.
    same_flags_only: bool = False

    @property
    def suffix(self) -> str:
        return ".cpp" if self.nests[0].is_cxx else ".c"


Kind = TypeVar("Kind", bound=Node)


def children(node: Node) -> Iterator[Node]:
    for member in vars(node).values():
        for each in member if isinstance(member, tuple) else (member,):
            if isinstance(each, Node):
                yield each


def find(node: Node, kind: type[Kind]) -> list[Kind]:
    """The nodes of one kind at or below this one."""
    below = [each for child in children(node) for each in find(child, kind)]
    return [node, *below] if isinstance(node, kind) else below
