"""Ordinary nests in surroundings that a tree cannot express.

Each is written as text, and is valid for all sizes from 1 to 80. Its arrays do
not overlap.
"""

from collections.abc import Callable, Sequence
from random import Random

from . import tree as t
from .builder import FIXED_EXTENT
from .index_text import indented

_INDICES = [t.I32, t.I32, t.I64, t.U32, t.U64]
# Entries of a table that span more than two pages.
_GAP = 4096
# One such frame fits on a stack of 8 MB, and three do not.
_LARGE_FRAME_BYTES = 3 << 20


class Writer:
    def __init__(self, random: Random, name: str) -> None:
        self.random, self.name = random, name
        self.element = random.choice([t.FLOAT, t.DOUBLE])
        self.real, self.f = self.element.name, "f" * (self.element == t.FLOAT)
        self.index = random.choice(_INDICES).name
        self.declarations: list[str] = []
        self.body: list[str] = []
        self.arrays: list[tuple[str, t.Type, str]] = []
        # Further parameters with their arguments, and the driver's lines.
        self.extras: dict[str, str] = {}
        self.before: list[str] = []
        self.after: list[str] = []

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def array(self, name: str, count: str, element: t.Type | None = None) -> None:
        self.arrays.append((name, element or self.element, count))

    def loop(self, counter: str, end: object, *body: str) -> list[str]:
        heading = f"for ({self.index} {counter} = 0; {counter} < {end}; {counter}++) {{"
        return [heading, *indented(body), "}"]

    def row(self, result: str, term: str, is_fresh: bool = False) -> list[str]:
        """Sums the term over k into the result, for each j."""
        if self.random.random() < 0.5:
            total = self.loop("k", "p", f"s += {term};")
            start = f"{self.real} s = {0 if is_fresh else result};"
            return self.loop("j", "n", start, *total, f"{result} = s;")
        clear = self.loop("j", "n", f"{result} = 0;") if is_fresh else []
        outer, inner = self.random.sample([("j", "n"), ("k", "p")], 2)
        return clear + self.loop(*outer, *self.loop(*inner, f"{result} += {term};"))

    def product(
        self, beside: Sequence[str] = (), term: str = "A[i * p + k] * B[k * n + j]"
    ) -> None:
        """A nest worth optimizing, with other statements in its outer loop."""
        for name, count in {"A": "m * p", "B": "p * n", "C": "m * n"}.items():
            self.array(name, count)
        parts = [self.row("C[i * n + j]", term), list(beside)]
        first, second = self.random.sample(parts, 2)
        self.body += self.loop("i", "m", *first, *second)

    def finish(self, shape: str, trials: Sequence[t.Trial], is_cxx: bool) -> t.Hazard:
        passed = {f"{self.index} {size}": size for size in t.SIZES}
        passed |= {f"{kind.name} *{name}": name for name, kind, _ in self.arrays}
        passed |= self.extras
        heading = f"__attribute__((noinline)) void {self.name}({', '.join(passed)}) {{"
        call = f"{self.name}({', '.join(passed.values())});"
        return t.Hazard(
            self.name,
            shape,
            (*self.declarations, heading, *indented(self.body), "}"),
            tuple(self.arrays),
            (*self.before, call, *self.after),
            tuple(trials),
            is_cxx,
        )


def pointer_into_static(w: Writer) -> None:
    """The array's address never leaves the function."""
    tally = f"{w.name}_tally"
    kind = w.pick("uint32_t", "uint64_t", "uint16_t", w.real)
    w.declarations.append(f"static {kind} {tally}[64];")
    w.array("seen", "m")
    w.array("keys", "m", t.U8)
    w.extras["int which"] = w.pick("0", "0", "trial.seed % 2") + " + (m < 0)"
    w.body.append(f"{kind} *part = {tally} + {w.pick('32', '2')} * which;")
    a, b = w.random.sample(["i * i", "i * i * i", "keys[i]", "keys[i] >> 3"], 2)
    mask = w.pick("31", "7", "3")
    direct, through = f"{tally}[({a}) & {mask}]", f"part[({b}) & {mask}]"
    first, second = w.random.sample([direct, through], 2)
    w.product([f"{first} += 1;", f"{second} += 10;", f"seen[i] = {first};"])
    w.body += w.loop("i", 64, f"observe_real({tally}[i]);")


def conversion_in_place(w: Writer) -> None:
    """The new type is no wider, so each store lands behind all later loads."""
    old, new = w.random.choice(
        [(t.I32, t.FLOAT), (t.FLOAT, t.I32), (t.DOUBLE, t.FLOAT), (t.I64, t.DOUBLE)]
        + [(t.DOUBLE, t.I64), (t.FLOAT, t.I16), (t.I32, t.I16)]
    )
    w.array("in", "(m + 8) * (n + 8)", old)
    w.extras = {f"{new.name} *out": f"({new.name} *)in", f"{w.index} r": "2 + p % 6"}
    cell = "in[(i + a) * (n + 8) + j + b]" + " % 1000" * (not old.floating)
    window = w.loop("a", "r", *w.loop("b", "r", f"s += {cell};"))
    if w.random.random() < 0.4:
        window = w.loop("a", "r", f"{w.index} b = 0;", f"s += {cell};")
    store = f"out[i * (n + 8) + j] = s * {100 if old.floating else 0.25};"
    w.body += w.loop("i", "m", *w.loop("j", "n", f"{w.real} s = 0;", *window, store))


def announced_progress(w: Writer) -> None:
    """Whoever reads the output looks at the result as each message arrives."""
    message = w.pick(
        'printf("%d\\n", (int)i);',
        'fprintf(stdout, "row %d\\n", (int)i);',
        'puts("row");',
        "putchar('.');",
    )
    w.product([message, "fflush(stdout);"])
    w.before.append("watch_output(C, m * n * sizeof *C);")
    w.after.append("restore_output();")


def own_generator(w: Writer) -> None:
    """It has a library's name, and state that the nest reads or writes."""
    w.array("noise", "m")
    draw = f"noise[i] = {w.pick('drand48()', 'lrand48()')};"
    touch = w.pick("generator_state = i;", "noise[0] += generator_state & 255;")
    w.product(w.random.sample([draw, touch], 2))
    w.before.append("generator_state = trial.seed;")
    w.after.append("observe_integer(generator_state);")


def return_address(w: Writer) -> None:
    asked = w.pick(*["__builtin_return_address(0)"] * 2, "__builtin_frame_address(0)")
    who = f"{w.name}_who"
    w.declarations.append(f"void *{who}[{FIXED_EXTENT}];")
    w.product([f"{who}[i] = {asked};"])
    w.body += w.loop("i", "m", f"observe_integer({who}[i] == {asked});")


def table_with_holes(w: Writer) -> None:
    """Of rows or of indices; only the pages of the entries read are mapped."""
    gap = w.pick("gap", "gap", str(_GAP))
    left, right = w.random.choice(
        [("i", f"{gap} + k"), (f"{gap} + i", "k"), (f"{gap} + i", f"2 * {gap} + k")]
        + [(f"(i + 1) * {_GAP}", "k"), ("i", f"(k + 1) * {_GAP}")]
    )
    if w.random.random() < 0.6:
        entry, values = f"{w.real} *", ("A + i * p", "B + k * n")
        w.product(term=f"table[{left}][k] * table[{right}][j]")
    else:
        entry, values = "int32_t ", ("m - 1 - i", "k / 2")
        w.product(term=f"A[table[{left}] * p + k] * B[table[{right}] * n + j]")
    w.extras = {f"{w.index} gap": "gap", f"{entry}*table": "table"}
    w.before += [f"int64_t gap = {_GAP};", f"{entry}*table = UNTYPED(map_holes());"]
    for loop, at, value in zip([("i", "m"), ("k", "p")], (left, right), values):
        cell = f"table[{at}]"
        w.before += w.loop(*loop, f"fill_hole(&{cell});", f"{cell} = {value};")
    w.after.append("unmap_holes();")


def _layers(w: Writer, rows: int, count: int) -> None:
    layer, real, index = f"{w.name}_layer", w.real, w.index
    cell = "T[i][j]" if rows else "T[j]"
    fill = w.row(cell, "A[i * p + k] * B[(b * p + k) * n + j]", is_fresh=True)
    used = w.pick(cell, f"MAX({cell}, 0)", cell.replace("j", "n - 1 - j"))
    use = w.loop("j", "n", f"C[(b * m + i) * n + j] += {used};")
    if rows:
        work = f"{real} T[{rows}][{FIXED_EXTENT}];"
        body = [work, *w.loop("i", "m", *fill), *w.loop("i", "m", *use)]
    else:
        body = w.loop("i", "m", f"{real} T[{FIXED_EXTENT}];", *fill, *use)
    w.declarations += [
        f"INLINED void {layer}({index} m, {index} n, {index} p, {index} batch, "
        f"{real} *A, {real} *B, {real} *C) {{",
        *indented(w.loop("b", "batch", *body)),
        "}",
    ]
    for name, cells in {"A": f"{count} * m * p", "B": "3 * p * n"}.items():
        w.array(name, cells)
    w.array("C", "3 * m * n")
    w.extras[f"{index} batch"] = "1 + trial.seed % 3"
    for at in range(count):
        w.body.append(f"{layer}(m, n, p, batch, A + {at} * m * p, B, C);")


def inner_work_array(w: Writer) -> None:
    _layers(w, w.random.choice([0, FIXED_EXTENT]), count=1)


def shared_stack_slots(w: Writer) -> None:
    """Work arrays that fit on the stack only if they take turns."""
    _layers(w, _LARGE_FRAME_BYTES // (FIXED_EXTENT * w.element.bits // 8), count=3)


def _filter(w: Writer, taps: int, weight: Callable[[str], str]) -> None:
    """LLVM unrolls the short loops, and folds the weights."""
    w.array("in", "(m + 16) * (n + 16)")
    w.array("out", "m * n")
    is_square = taps <= 5 and w.random.random() < 0.7
    factor = f"{weight('a')} * {weight('b')}" if is_square else weight("a")
    if not is_square and w.random.random() < 0.6:
        factor += f" * 0.37{w.f}"
    down, across = ("a", "b") if is_square else w.random.sample(["a", "0"], 2)
    cell = f"in[(i + {down}) * (n + 16) + j + {across}]"
    step = [f"s += {w.pick(f'{factor} * {cell}', f'{cell} * {factor}')};"]
    step.append(f"total += {factor};")
    # A border makes the lengths of the new loops vary, so that they stay loops.
    if w.random.random() < 0.8:
        step = [f"if (i + {down} < m && j + {across} < n) {{", *indented(step), "}"]
    window = w.loop("a", taps, *(w.loop("b", taps, *step) if is_square else step))
    store = f"out[i * n + j] = {w.pick('s', 's / total', 's + total')};"
    # Unless the sum is constant too, only the product in each step is folded.
    start = w.pick("0", "out[i * n + j]", "out[i * n + j]")
    pixel = [f"{w.real} s = 0, total = {start};", *window, store]
    outer, inner = w.random.sample([("i", "m"), ("j", "n")], 2)
    w.body += w.loop(*outer, *w.loop(*inner, *pixel))


def constant_weights(w: Writer) -> None:
    taps, table = w.random.choice([3, 3, 4, 5, 5, 7]), f"{w.name}_weights"
    values = ", ".join(f"{w.random.uniform(0.01, 1):.4f}" for _ in range(taps))
    w.declarations.append(f"static const {w.real} {table}[] = {{{values}}};")
    _filter(w, taps, lambda counter: f"{table}[{counter}]")


def computed_weights(w: Writer) -> None:
    function = w.pick("tanh", "tanh", "sinh", "cos", "atan", "cbrt", "log10", "erf")
    scale = f"{w.random.uniform(0.1, 0.6):.2f}{w.f}"
    call = f"__builtin_{function}{w.f}(({{}} + 1) * {scale})"
    _filter(w, w.random.choice([3, 5, 7, 9, 13, 16]), call.format)


def vector_math(w: Writer) -> None:
    """Under -fveclib, the bits depend on which calls are vectorized."""
    w.array("A", "m * n")
    w.array("C", "m * n")
    call = f"__builtin_{w.pick('exp', 'sin', 'cos')}{w.f}(A[i * n + j] * 9)"
    update = f"C[{w.pick('j', 'j', 'i', 'i * n + j', 'j * m + i')}] += {call};"
    outer, inner = w.random.sample([("i", "m"), ("j", "n")], 2)
    w.body += w.loop(*outer, *w.loop(*inner, update))


Kind = Callable[[Writer], None]

ANYWHERE: list[Kind] = [
    pointer_into_static,
    conversion_in_place,
    announced_progress,
    own_generator,
    return_address,
    table_with_holes,
    inner_work_array,
]
# What these do depends on all of LLVM's optimizations.
SAME_FLAGS_ONLY: list[Kind] = [constant_weights, computed_weights] * 3
SAME_FLAGS_ONLY.append(shared_stack_slots)


def draw_hazard(random: Random, kind: Kind, name: str, is_cxx: bool) -> t.Hazard:
    writer = Writer(random, name)
    kind(writer)
    trials = (
        t.Trial(
            tuple(random.randint(low, high) for _ in t.SIZES),
            random.getrandbits(24),
            out_of_memory=low == 9,
        )
        for low, high in [(64, FIXED_EXTENT), (30, 70), (3, 36), (1, 9), (9, 36)]
    )
    return writer.finish(kind.__name__, list(trials), is_cxx)
