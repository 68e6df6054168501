"""The ways to write one kernel, and a sample that has every pair of them."""

import itertools
import random
import re
from dataclasses import dataclass

INDEX_TYPES = ("int", "unsigned", "long", "size_t", "uint16_t")
ELEMENT_TYPES = ("double", "float", "int32_t", "int64_t", "int16_t", "uint8_t")
LOOP_ORDERS = ("ijk", "ikj", "jik", "jki", "kij", "kji")


@dataclass(frozen=True)
class Kernel:
    """Writes C from A and B. `X(a, b)` is an element and `T` its type."""

    name: str
    shapes: dict[str, tuple[str, str]]
    # These may come in any order; a loop in the body stays where it is.
    loops: dict[str, str]
    body: str
    # With reuse to exploit in any order, declining it is a missed gain.
    always_pays: bool = True


_PRODUCT = {"C": ("m", "n"), "A": ("m", "p"), "B": ("p", "n")}
_PLANE = {"i": "m", "j": "n"}
_SPACE = {**_PLANE, "k": "p"}

KERNELS = (
    Kernel("product", _PRODUCT, _SPACE, "C(i, j) += A(i, k) * B(k, j);"),
    Kernel(
        "accumulator",
        _PRODUCT,
        _PLANE,
        "T sum = 0;\n"
        "for (I k = 0; k < p; k++) sum += A(i, k) * B(k, j);\n"
        "C(i, j) = sum;",
    ),
    Kernel(
        "min_plus",
        _PRODUCT,
        _SPACE,
        "T via = A(i, k) + B(k, j);\n"
        "C(i, j) = via < C(i, j) ? via : C(i, j);",
    ),
    Kernel(
        "distance",
        {**_PRODUCT, "B": ("n", "p")},
        _SPACE,
        "T gap = A(i, k) - B(j, k);\nC(i, j) += gap * gap;",
    ),
    Kernel(
        "triangular",
        {**_PRODUCT, "A": ("m", "m"), "B": ("m", "n")},
        _PLANE,
        "for (I k = 0; k <= i; k++) C(i, j) += A(i, k) * B(k, j);",
    ),
    Kernel(
        "filter",
        {"C": ("m", "n"), "A": ("m + p", "n"), "B": ("m", "p")},
        _SPACE,
        "C(i, j) += A(i + k, j) * B(i, k);",
    ),
    Kernel(
        "transpose",
        {"C": ("m", "n"), "A": ("n", "m"), "B": ("m", "n")},
        _PLANE,
        "C(i, j) = A(j, i) + B(i, j);",
        always_pays=False,
    ),
    Kernel(
        "recurrence",
        {"C": ("m + 1", "n"), "A": ("m", "n"), "B": ("m", "n")},
        _PLANE,
        "C(i + 1, j) = C(i, j) + A(i, j) * B(i, j);",
        always_pays=False,
    ),
)


@dataclass(frozen=True)
class Container:
    """Templates over the matrix X, whose data start out in X_cells."""

    name: str
    parameter: str
    element: str
    argument: str = "{X}_cells"
    cell_count: str = "{rows} * {columns}"
    declaration: str = ""
    setup: str = ""
    output: str = "print_hash(\"C\", C_cells, C_cells_count * sizeof(T));"
    is_cxx: bool = False


CONTAINERS = (
    Container("flat", "{const}T *{X}", "{X}[{i} * {columns} + {j}]"),
    Container(
        "strided",
        "{const}T *{X}, I ld{X}",
        "{X}[{i} * ld{X} + {j}]",
        argument="{X}_cells, {columns} + 3",
        cell_count="{rows} * ({columns} + 3)",
    ),
    Container(
        "fortran",
        "{const}T *{X}",
        "{X}[{i} + {j} * {rows} - ({rows} + 1)]",
    ),
    Container(
        "vla",
        "T {X}[][{columns}]",
        "{X}[{i}][{j}]",
        argument="(void *){X}_cells",
    ),
    Container(
        "fixed",
        "T {X}[][FIXED_PITCH]",
        "{X}[{i}][{j}]",
        argument="(void *){X}_cells",
        cell_count="{rows} * FIXED_PITCH",
    ),
    Container(
        "struct",
        "const struct View *{X}",
        "{X}->cells[{i} * {X}->columns + {j}]",
        argument="&(struct View){{{columns}, {X}_cells}}",
        declaration="struct View { I columns; T *cells; };",
    ),
    Container(
        "table",
        "T **{X}",
        "{X}[{i}][{j}]",
        argument="{X}",
        cell_count="{rows} * ({columns} + 1)",
        setup="ROW_TABLE(T, {X}, {X}_cells, {rows}, {columns} + 1);",
    ),
    Container(
        "class",
        "{const}Matrix<T, I> &{X}",
        "{X}({i}, {j})",
        argument="{X}",
        setup="Matrix<T, I> {X}{{I({columns}), "
        "{{{X}_cells, {X}_cells + {X}_cells_count}}}};",
        output="PRINT_HASH(C.cells.data(), C.cells.size());",
        is_cxx=True,
    ),
    Container(
        "vectors",
        "{const}Rows<T> &{X}",
        "{X}[{i}][{j}]",
        argument="{X}",
        setup="Rows<T> {X} = split_rows({X}_cells, {rows}, {columns});",
        output='puts("C");\n'
        "for (auto &row : C) PRINT_HASH(row.data(), row.size());",
        is_cxx=True,
    ),
)


@dataclass(frozen=True)
class Spelling:
    kernel: Kernel
    container: Container
    index: str
    order: str
    element: str

    @property
    def name(self) -> str:
        order = "".join(c for c in self.order if c in self.kernel.loops)
        types = (each.removesuffix("_t") for each in (self.index, self.element))
        return "_".join((self.kernel.name, self.container.name, order, *types))

    def declaration(self) -> str:
        return self._specialize(self.container.declaration)

    def kernel_function(self) -> str:
        parameters = ", ".join(self._for_each(self.container.parameter))
        nest = "".join(
            self._loop(counter)
            for counter in self.order
            if counter in self.kernel.loops
        )
        body = re.sub(
            r"\b([ABC])\((.*?), (.*?)\)", self._element, self.kernel.body
        )
        if self._is_one_based:
            body = re.sub(r"k = 0; k <=?", "k = 1; k <=", body)
        return self._specialize(
            f"KERNEL void {self.name}(I m, I n, I p, {parameters}) {{\n"
            f"{nest}{{\n{body}\n}}\n}}"
        )

    def driver_function(self) -> str:
        container = self.container
        cells = f"RANDOM_CELLS(T, {{X}}_cells, {container.cell_count});"
        arguments = ", ".join(self._for_each(container.argument))
        lines = [
            f"static void run_{self.name}(int m, int n, int p) {{",
            *self._for_each(cells),
            *filter(None, self._for_each(container.setup)),
            f"{self.name}(m, n, p, {arguments});",
            container.output,
            "}",
        ]
        return self._specialize("\n".join(lines))

    @property
    def _is_one_based(self) -> bool:
        return self.container.name == "fortran"

    def _loop(self, counter: str) -> str:
        start, test = ("1", "<=") if self._is_one_based else ("0", "<")
        condition = f"{counter} {test} {self.kernel.loops[counter]}"
        return f"for (I {counter} = {start}; {condition}; {counter}++)\n"

    def _element(self, reference: re.Match[str]) -> str:
        matrix, i, j = reference.groups()
        return self._fill(self.container.element, matrix, i=i, j=j)

    def _for_each(self, template: str) -> list[str]:
        return [self._fill(template, matrix) for matrix in "CAB"]

    def _fill(self, template: str, matrix: str, **subscripts: str) -> str:
        rows, columns = self.kernel.shapes[matrix]
        terms = {"rows": rows, "columns": columns, **subscripts}
        return template.format(
            X=matrix,
            const="" if matrix == "C" else "const ",
            **{key: f"({t})" if " " in t else t for key, t in terms.items()},
        )

    def _specialize(self, text: str) -> str:
        names = {"T": self.element, "I": self.index}
        names["View"] = f"view_{self.name}"
        return re.sub(r"\b(T|I|View)\b", lambda word: names[word[0]], text)


def pairwise_sample() -> list[Spelling]:
    """Greedy and deterministic: any two choices meet in some spelling."""
    axes = (KERNELS, CONTAINERS, INDEX_TYPES, LOOP_ORDERS, ELEMENT_TYPES)
    candidates = list(itertools.product(*(range(len(a)) for a in axes)))
    random.Random(0).shuffle(candidates)
    pairs = {
        choice: set(itertools.combinations(enumerate(choice), 2))
        for choice in candidates
    }
    missing = set().union(*pairs.values())
    sample = []
    while missing:
        best = max(candidates, key=lambda choice: len(pairs[choice] & missing))
        missing -= pairs[best]
        sample.append(best)
    return [
        Spelling(
            KERNELS[kernel],
            CONTAINERS[container],
            INDEX_TYPES[index],
            LOOP_ORDERS[order],
            ELEMENT_TYPES[element],
        )
        for kernel, container, index, order, element in sorted(sample)
    ]
