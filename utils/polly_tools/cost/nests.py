"""Nests that grow along one dimension of cost, up to a limit and past it."""

from collections.abc import Callable, Iterable

_PARAMETERS = "int n, double *A, double *B, double *C"
_PRODUCT = "C[i * n + j] += A[i * n + k] * B[k * n + j];"


def _function(body: str, extra: Iterable[str] = (), name: str = "f") -> str:
    return f"void {name}({', '.join([_PARAMETERS, *extra])}) {{\n{body}\n}}\n"


def _loops(counters: Iterable[str], margin: int = 0) -> str:
    return "".join(
        f"for (int {i} = {margin}; {i} < n - {margin}; {i}++)\n" for i in counters
    )


def _nest(counters: str, statements: Iterable[str]) -> str:
    return _loops(counters) + "{\n" + "\n".join(statements) + "\n}"


def depth(size: int) -> str:
    counters = [f"i{level}" for level in range(size)]
    middle, last = " + ".join(counters[1:-1]), counters[-1]
    update = f"C[i0 * n + {last}] += A[{last} * n + {middle}];"
    return _function(_loops(counters) + update)


def triangular_depth(size: int) -> str:
    loops = "".join(
        f"for (int i{level + 1} = 0; i{level + 1} < n - i{level}; i{level + 1}++)\n"
        for level in range(size - 1)
    )
    last = f"i{size - 1}"
    update = f"C[{last} * n + i1] += C[i0 * n + {last}] * A[i{size // 2}];"
    return _function(_loops(["i0"]) + loops + update)


def statements(size: int) -> str:
    """Each depends on all the others."""
    updates = (
        f"C[(j + {at % 5}) * n + i + {at // 5}] += C[k * n + i + {at}] * A[k * n + j];"
        for at in range(size)
    )
    return _function(_nest("ijk", updates))


def arrays(size: int) -> str:
    updates = (_PRODUCT.replace("C", f"D{at}") for at in range(size))
    return _function(_nest("ijk", updates), (f"double *D{at}" for at in range(size)))


def parameters(size: int) -> str:
    terms = " + ".join(f"C[(j + p{at}) * n + i]" for at in range(size))
    nest = _nest("ij", [f"C[j * n + i] = {terms};"])
    return _function(nest, (f"int p{at}" for at in range(size)))


def stencil_points(size: int) -> str:
    def sweep(source: str, target: str) -> str:
        points = " + ".join(
            f"{source}[((i + {at // 36 - 3}) * n + j + {at // 6 % 6 - 3}) * n"
            f" + k + {at % 6 - 3}]"
            for at in range(size)
        )
        return _loops("ijk", 3) + f"{target}[(i * n + j) * n + k] = {points};"

    return _function(_nest("t", [sweep("A", "B"), sweep("B", "A")]))


def conditions(size: int) -> str:
    updates = (
        f"if (i + {at} * j != k + {at} && (j < p{at % 4} || k > {at})) {_PRODUCT}"
        for at in range(1, size + 1)
    )
    return _function(_nest("ijk", updates), (f"int p{at}" for at in range(4)))


def remainders(size: int) -> str:
    updates = (
        f"if ((i + j) % {at + 2} == 0) C[j * n + i / {at + 3}] += C[k % {at + 2}];"
        for at in range(size)
    )
    return _function(_nest("ijk", updates))


def bounds(size: int) -> str:
    """Each loop ends at the least of several bounds."""
    lines = []
    for outer, inner in (("i", "j"), ("j", "k")):
        lines.append(f"int end_{inner} = n;")
        for at in range(size):
            bound = f"p{at} + {at % 3 - 1} * {outer}"
            least = f"__builtin_elementwise_min(end_{inner}, {bound})"
            lines.append(f"end_{inner} = {least};")
        lines.append(f"for (int {inner} = 0; {inner} < end_{inner}; {inner}++) {{")
    nest = _nest("i", [*lines, _PRODUCT, "}}"])
    return _function(nest, (f"int p{at}" for at in range(size)))


def operations(size: int) -> str:
    steps = (f"x = x * b + a * {at + 2};" for at in range(size))
    first = "double a = A[i * n + k], b = B[k * n + j], x = a;"
    return _function(_nest("ijk", [first, *steps, "C[i * n + j] += x;"]))


def inner_products(size: int) -> str:
    """All in one outer loop, and so one nest."""
    orders = ["ijk", "ikj", "kji"]
    products = (_nest(orders[at % 3], [_PRODUCT]) for at in range(size))
    return _function(_nest("t", products))


def _column_sums(factor: int) -> str:
    """The factor keeps any two from sharing their new code."""
    return _nest("ji", [f"C[j] += {factor + 2} * A[i * n + j];"])


def nests_in_one_function(size: int) -> str:
    """A call between them keeps them from being fused."""
    nests = "\nreport();\n".join(map(_column_sums, range(size)))
    return "void report(void);\n" + _function(nests)


def nests_in_many_functions(size: int) -> str:
    return "".join(_function(_column_sums(at), name=f"f{at}") for at in range(size))


Family = Callable[[int], str]

SINGLE_NESTS: dict[Family, list[int]] = {
    depth: [6, 9, 30],
    triangular_depth: [4, 6, 9, 30],
    statements: [4, 16, 60, 200],
    arrays: [4, 12, 28, 100],
    parameters: [4, 12, 36, 100],
    stencil_points: [27, 64, 140, 216],
    conditions: [2, 6, 20, 60],
    remainders: [1, 3, 8, 30],
    bounds: [2, 4, 12],
    operations: [10, 100, 900, 3000],
    inner_products: [3, 6, 13, 40],
}
MANY_NESTS: list[Family] = [nests_in_one_function, nests_in_many_functions]
