"""Nests whose shape their data decide, and which are regular as a rule.

Like the hazards, each is written as text and is valid for sizes from 1 to 80.
"""

from . import tree as t
from .hazards import Kind, Writer
from .index_text import indented


def _table(w: Writer, name: str, entry: str, count: str) -> None:
    """It ends at an inaccessible page."""
    w.extras[f"{entry} *{name}"] = name
    w.before += [
        f"Pages {name}_pages;",
        f"size_t {name}_bytes = ({count}) * sizeof({entry});",
        f"{entry} *{name} = UNTYPED(map_guarded(&{name}_pages, {name}_bytes, true));",
    ]
    w.after.append(f"unmap({name}_pages);")


def rare_event(w: Writer) -> None:
    """Sums in a loop that now and then calls, changes their terms, or ends."""
    w.array("A", "(m + 40) * n")
    w.array("C", "m + 40")
    event = f"{w.name}_event"
    w.declarations += [
        f"__attribute__((noinline)) void {event}({w.real} *cell) {{",
        "  observe_real(*cell), *cell /= 2;",
        "}",
    ]
    cell = w.pick(*["A[{1} * n + {0}]"] * 3, "A[{0} * (m + 40) + {1}]").format
    w.extras[f"{w.real} limit"] = w.pick("1", "3", "6") + " + trial.seed % 4"
    first = w.pick("j + 1", "j + 1", "j", "0")
    start = w.pick("0", "j", "n / 2")
    rows = f"for ({w.index} i = {start}; i < n; i++)"
    # Where the loop ends early, it would have gone beyond the array.
    end, stop = w.random.choice(
        [("m + 40", "")] * 4
        + [("m + 40 + 9 * (j == 2)", "|| (j == 2 && k == m + 39)")]
        + [("m + 40 - j % 2 * 9", "")]
    )
    ending = w.pick("break;", "return;")
    last = cell("n - 1", "m + 39")
    rare = ending if stop else w.pick(ending, *[f"{event}(&{last});"] * 3)
    term = w.pick(cell("i", "j"), cell("i", "k"), "C[0]")
    update = f"{rows} {cell('i', 'k')} -= s / 64 * {cell('i', 'j')};"
    body = [
        f"{w.real} s = {w.pick('0', 'C[k]')}, t = 1;",
        f"{rows} s += {term} * {cell('i', 'k')}{w.pick('', '', ', t += s')};",
        w.pick(update, update, f"{cell('0', '(k + 1) % m')} = s / 9;", ""),
        f"C[k] = {w.pick('(s + t) / 99', f'__builtin_sqrt{w.f}(s * s / 99)')};",
        f"if (s > limit {stop}) {rare}",
    ]
    columns = f"for ({w.index} k = {first}; k < {end}; k++) {{"
    w.body += w.loop("j", "5", "observe_integer(j);", columns, *indented(body), "}")


def table_of_tables(w: Writer) -> None:
    """The rows lie at constant steps, but for some trials."""
    w.array("A", "(m + 2) * (n + 2) * (p + 3)")
    w.array("B", "m * n * p")
    _table(w, "rows", f"{w.real} *", "(m + 2) * (n + 2)")
    _table(w, "U", f"{w.real} **", "m + 2")
    place = w.pick("c", "c", "c % (n + 2) * (m + 2) + c / (n + 2)")
    step = w.pick("p + 2", "p + 3", "p + 2 - trial.seed % 2 * 2")
    w.before += [
        "for (int c = 0; c < (m + 2) * (n + 2); c++)",
        f"  rows[c] = A + ({place}) * ({step});",
        "for (int c = 0; c < m + 2; c++) U[c] = rows + c * (n + 2);",
        "if (trial.seed % 5 == 0) rows[trial.seed % (m * n)] = A;",
    ]
    here, flat = "U[i + 1][j + 1][k + 1]", "B[(i * n + j) * p + k]"
    others = ["U[i][j + 1][k + 1]", "U[i + 1][j][k + 1]", "U[i + 1][j + 1][k]"]
    others += ["U[i + 2][j + 1][k]", "U[i + 1][j + 2][k + 1]", "U[0][j][k]", flat]
    terms = " + ".join(w.random.sample(others, w.random.randint(1, 4)))
    nest = [f"{w.pick(here, here, flat)} = ({here} + {terms}) / 5;"]
    for loop in w.random.sample([("i", "m"), ("j", "n"), ("k", "p")], 3):
        nest = w.loop(*loop, *nest)
    w.body += nest


def tested_rows(w: Writer) -> None:
    """The entries for the factors that are zero may be missing."""
    for name, count in {"A": "m * p", "B": "p * (n + 12)", "C": "m * (n + 12)"}.items():
        w.array(name, count)
    w.before.append("int64_t used = trial.seed % 3 ? p : trial.seed % p;")
    _table(w, "Bs", f"{w.real} *", "used")
    _table(w, "Cs", f"{w.real} *", "m")
    w.before += [
        "for (int c = 0; c < m * p; c++) A[c] = c % p < used ? A[c] + 9 : 0;",
        "if (trial.seed % 4 == 0) A[trial.seed % (m * p)] = 0;",
        "for (int c = 0; c < used; c++) Bs[c] = B + c * (n + 12);",
        "for (int c = 0; c < m; c++) Cs[c] = C + c * (n + 12);",
        "if (trial.seed % 7 == 1 && used == p && m * p >= n + 12) Cs[0] = A;",
    ]
    factor = "A[i * p + k]"
    row = w.loop("j", "n + 12", f"Cs[i][j] {w.pick('+=', '=')} {factor} * Bs[k][j];")
    term = w.random.choice(
        [
            [f"if ({factor} != 0)", *row],
            [f"if (__builtin_fabs({factor}) < 0.5) continue;", *row],
            [f"if ({factor} > 1) {{", *row, "count++;", "} else count += 9;"],
        ]
    )
    outer, inner = w.random.sample([("i", "m"), ("k", "p")], 2)
    w.body += ["uint32_t count = 0;", *w.loop(*outer, *w.loop(*inner, *term))]
    w.body.append("observe_integer(count);")


def loaded_bounds(w: Writer) -> None:
    """Rows that are alike, up to one that is not."""
    w.array("A", "(m + 1) * (n + 14)")
    w.array("B", "n + 28")
    w.array("C", "m")
    entry = w.pick("int32_t", "uint32_t", "int64_t")
    _table(w, "at", entry, "m + 1")
    _table(w, "length", entry, "m")
    w.before += [
        "for (int c = 0; c <= m; c++) at[c] = c * (n + 12 + trial.seed % 2);",
        "for (int c = 0; c < m; c++) length[c] = n + 12;",
        "if (trial.seed % 3) at[trial.seed % m + 1]--, length[trial.seed % m] /= 2;",
    ]
    heading, cell, other = w.random.choice(
        [
            ("j = at[i]; j < at[i + 1]", "A[j]", "B[j - at[i]]"),
            ("j = 0; j != at[i + 1] - at[i]", "(A + at[i])[j]", "B[j]"),
            ("j = 0; j < length[i]", "A[at[i] + j]", "B[2 * (j / 2)]"),
            ("j = 0; j < length[i]", "A[i * (n + 12) + j]", "B[j]"),
        ]
    )
    work = w.pick(f"s += {cell} * {other};", f"{cell} += C[i] * {other};")
    work = w.pick(work, work, f"{other} += {cell};")
    row = [f"{w.real} s = {w.pick('0', 'last')};"]
    row += [f"for ({w.index} {heading}; j++) {work}", "C[i] = last = s;"]
    w.body += [f"{w.real} last = 1;", *w.loop("i", "m", *row), "observe_real(last);"]


def walking_pointers(w: Writer) -> None:
    """They step after a break, and go on from where a row ended."""
    for name, count in {"A": "m * p", "B": "p * n", "C": "m * n"}.items():
        w.array(name, count, w.random.choice([w.element, w.element, t.DOUBLE]))
    types = {name: kind.name for name, kind, _ in w.arrays}
    row = "to = C; j = n; while (j--) *to++ += *A * *from++;"
    terms = w.random.choice(
        [
            [f"while (k--) {{ {row} A++; }}"],
            [f"for (;;) {{ {row} A++; if (!--k) break; from = B + (p - k) * n; }}"],
            [f"for (;;) {{ {row} if (!--k) break; from -= n; A++; }}", "A++;"],
        ]
    )
    start = [f"{types['B']} *from = B;", f"{types['C']} *to = C;"]
    start += [f"{w.index} j, k = p;", w.pick("", "for (j = 0; j < n; j++) *to++ = 1;")]
    w.body += ["while (m--) {", *indented([*start, *terms, "C = to;"]), "}"]


def packed_pixels(w: Writer) -> None:
    """Their place in a word is flipped, in the subscript or in the address."""
    pixel = w.random.choice([t.U8, t.U8, t.U16])
    mask = w.random.choice([3, 3, 1, 7] if pixel == t.U8 else [1, 3])
    w.array("A", "(m + 8) * (n / 8 + 3) * 8 + 8", pixel)
    w.array("B", "64")
    w.array("C", "m * (n / 8 + 1) * 8 + 8", pixel)
    w.extras[f"{w.index} r"] = "1 + p % 7"
    w.extras[f"{w.index} step"] = "1 + (trial.seed % 5 == 0 && n < 8)"
    w.extras[f"{w.index} words"] = "n / 8 + 1"
    word = (mask + 1) * pixel.bits // 8

    def cell(row: str, column: str) -> str:
        flipped = f"(uintptr_t)({row} + {column}) ^ {mask * pixel.bits // 8}"
        return w.pick(
            f"({row})[({column}) ^ {mask}]",
            f"{row[0]}[0{row[1:]} + (({column}) ^ {mask})]",
            f"*({pixel.name} *)({flipped})",
        )

    # Words start at the first or second cell that could be the start of one.
    for name in "AC":
        skipped = f"-(uintptr_t){name} % {word} / sizeof *{name}"
        w.before.append(f"{name} += {skipped} + (trial.seed % 7 == 0 && {mask} < 4);")
    read = cell("A + (i + a) * (words + 2) * 8", w.pick("j + b", "j * step + b", "j"))
    window = w.loop("a", "r", *w.loop("b", "r", f"s += {read} * B[a * 8 + b];"))
    result = cell("C + i * words * 8", w.pick("j", "n - 1 - j"))
    body = [f"{w.real} s = 0;", *window, f"{result} = (int)(s / 8);"]
    if w.random.random() < 0.3:
        body = [f"{result} += {cell('C + i * words * 8', '1')} + j;"]
    w.body += w.loop("i", "m", *w.loop("j", "n", *body))


def rolling_rows(w: Writer) -> None:
    """Two rows that the parity of a counter chooses, and a running factor."""
    w.array("A", "m * n")
    w.array("C", "2 * (n + 1)")
    now, before = w.random.choice(
        [("i % 2", "(i + 1) % 2"), ("(i & 1)", "(~i & 1)"), ("(i & 1)", "!(i & 1)")]
    )
    cell = "C[{} * (n + 1) + {}]".format
    terms = f"{cell(before, 'j + 1')} * x + {cell(w.pick(now, before), 'j')}"
    step = w.loop("j", "n", f"{cell(now, 'j + 1')} = ({terms}) / 2 + A[i * n + j];")
    w.body += [f"{w.real} x = A[0];", *w.loop("i", "m", *step, "x = x / 2 + A[i];")]


def foreseen_event(w: Writer) -> None:
    """A call or an exit that a counter decides, or data that may be overwritten."""
    w.array("A", "m * p + n")
    w.array("B", "p * n")
    w.array("C", "m * n + n")
    w.extras[f"{w.real} *T"] = "trial.seed % 3 ? A : C + trial.seed % 2"
    w.extras["int every"] = "1 + trial.seed % 40"
    event = w.pick("return;", "observe_real(C[0]);", "observe_integer(i), T[0] = i;")
    tests = ["i % every == 0", "i == every", "T[i] > 0.9", "T[0] < -0.95"]
    total = w.loop("k", w.pick("p", "p", "j % p"), "s += A[i * p + k] * B[k * n + j];")
    cell = [f"{w.real} s = C[i * n + j];", *total, "C[i * n + j] = s;"]
    if is_inner := w.random.random() < 0.6:
        tests += ["i == j", "__builtin_fabs(T[j]) < 0.01", "T[j] > 0.98"]
    rare = f"if ({w.pick(*tests)}) {{ {event} }}"
    if is_inner:
        rare = w.pick(rare, rare, f"if (i == j) {{ if (s > 0) {event} s = -s; }}")
        cell.insert(w.random.choice([1, len(cell) - 1, len(cell)]), rare)
    parts = [w.loop("j", "n", *cell), [] if is_inner else [rare]]
    first, second = w.random.sample(parts, 2)
    w.body += ["uint32_t sum = 1;", *w.loop("i", "m", *first, *second, "sum *= 3;")]
    w.body.append("observe_integer(sum);")


def walked_rows(w: Writer) -> None:
    """A pointer or an index runs along chosen rows, or through a packed triangle."""
    w.array("A", "(m + 2) * (m + n + 2)")
    w.array("B", "m + n + 2")
    w.array("C", "m + 2")
    w.array("list", "m", t.I32)
    w.before.append("for (int c = 0; c < m; c++) list[c] = (uint32_t)list[c] % m;")
    w.extras[f"{w.real} *Y"] = "trial.seed % 3 ? C : A + m * (m - 1) / 2 - (m > 1)"
    start, cell, after = w.random.choice(
        [(f"{w.real} *at = A;", "*at++", "at - A")]
        + [(f"{w.index} at = 0;", "A[++at]", "at")]
    )
    first, end = w.random.choice([("0", "i + 1"), ("i", "m"), ("0", "i"), ("0", "n")])
    body = [f"{w.real} s = 0;"]
    if w.random.random() < 0.4:
        body.append(f"at = {'A + ' * (cell == '*at++')}list[i] * n;")
    work = w.pick("s += x * B[j];", "s += x * B[j], B[j] /= 2;", "s = s / 2 + x;")
    body.append(f"for ({w.index} j = {first}; j < {end}; j++) {{")
    body += [f"  {w.real} x = {cell};", f"  {work}", "}", "Y[i] = s;"]
    w.body += [start, *w.loop("i", "m", *body), f"observe_integer({after});"]


KINDS: list[Kind] = [
    foreseen_event,
    walked_rows,
    packed_pixels,
    rolling_rows,
    rare_event,
    table_of_tables,
    tested_rows,
    loaded_bounds,
    walking_pointers,
]
