"""Nests that are modelled only under a condition, or after a rewrite.

Like the hazards, each is written as text and is valid for sizes from 1 to 80.
"""

from . import tree as t
from .hazards import Kind, Writer
from .index_text import indented


def _operands(w: Writer) -> None:
    for name, count in {"A": "m * p", "B": "p * n", "C": "m * n"}.items():
        w.array(name, count)


def collapsed_loop(w: Writer) -> None:
    """One counter for rows and columns, from and to anywhere among them."""
    _operands(w)
    w.extras[f"{w.index} first"] = w.pick("0", "trial.seed % (m * n)", "n * (m > 1)")
    w.extras[f"{w.index} spare"] = w.pick("0", "0", "trial.seed % n")
    test = w.pick("c < m * n - spare", "c <= m * n - spare - 1", "m * n > c")
    column = w.pick("c % n", "c - i * n", "c - c / n * n")
    body = [f"{w.index} i = c / n, j = {column};"]
    if w.random.random() < 0.7:
        total = w.loop("k", "p", "s += A[i * p + k] * B[k * n + j];")
        body += [f"{w.real} s = 0;", *total, f"C[{w.pick('c', 'j * m + i')}] = s;"]
    else:
        body.append(f"C[{w.pick('c', 'j', 'i * n + j')}] += A[i] * B[j];")
    body.append(w.pick("", "sum += i ^ j;", "sum = sum * 3 + j;"))
    w.body += [f"{w.index} c;", "uint32_t sum = 1;"]
    w.body += [f"for (c = first; {test}; c++) {{", *indented(body), "}"]
    w.body += ["observe_integer(sum);", w.pick("", "observe_integer(c);")]


def decoded_subscripts(w: Writer) -> None:
    """Three subscripts out of one counter, as in im2col."""
    w.array("A", "(m + 9) * (n + 9) * 9")
    w.array("C", "m * n * 81")
    side = w.pick("side", "side", "8", "9")
    w.extras[f"{w.index} side"] = "1 + p % 9"
    plane = w.pick(f"c / {side} / {side}", f"c / ({side} * {side})")
    row = w.pick(f"c / {side} % {side}", f"c % ({side} * {side}) / {side}")
    end = f"m * {side} * {side}" + w.pick("", "", f" - (p > 70) * {side}")
    store = f"C[{w.pick('c * n + j', f'j * m * {side} * {side} + c')}]"
    copy = w.loop("j", "n", f"{store} = A[(q * 9 + r) * (n + 9) + j + s];")
    names = f"{w.index} s = c % {side}, r = {row}, q = {plane};"
    w.body += w.loop("c", end, names, *copy)


def padded_window(w: Writer) -> None:
    """A filter whose stride, dilation and padding come at run time."""
    w.index = w.pick("int", "int", "int64_t")
    w.array("A", "n * 3")
    w.array("B", "m * 12")
    w.array("C", "m * p")
    w.array("layer", "4", t.I32)
    w.before.append("layer[0] = trial.seed % 5 < 3 ? 1 : trial.seed % 4;")
    w.extras["int stride"] = "layer[0]"
    w.extras["int dilation"] = "1 + (trial.seed % 7 == 0)"
    w.extras["int pad"] = "trial.seed % 3"
    step = w.pick("stride", "stride", "layer[0]")
    place = f"{w.index} at = x * {step} - pad + r{w.pick('', ' * dilation')};"
    term = "s += A[c * n + at] * B[(o * 3 + c) * 4 + r];"
    use = w.pick(
        f"if (at >= 0 && at < n) {term}",
        f"if (at < 0 || at >= n) continue; {term}",
        f"at = at < 0 ? 0 : at; at = at > n - 1 ? n - 1 : at; {term}",
    )
    total = w.loop("c", "1 + m % 3", *w.loop("r", "1 + n % 4", place, use))
    cell = [f"{w.real} s = 0;", *total, "C[o * p + x] = s;"]
    w.body += w.loop("o", "m", *w.loop("x", "p", *cell))


def switched_off(w: Writer) -> None:
    """A call or an exit in the innermost loops that a setting decides."""
    _operands(w)
    setting = f"{w.name}_mode"
    w.declarations.append(f"int {setting};")
    w.before.append(f"{setting} = trial.seed % 3 ? 0 : trial.seed % 4;")
    w.extras["int mode"] = setting
    mode = w.pick("mode", setting)
    event = w.pick("observe_real(s);", "return;", f"{setting} = 0, observe_real(s);")
    rare = w.pick(
        f"if ({mode}) {{ {event} }}",
        f"if (j + {mode} >= n) {{ {event} }}",
        f"if ({mode} < 3 && i * n + j > m * n - {mode}) {{ {event} }}",
        f"if ({mode} > 1) {{ if (s > 0) {event} }} else s *= 2;",
        f"switch ({mode}) {{ case 0: s = -s; break; case 2: break; default: {event} }}",
        f"switch ({mode}) {{ case 1: case 3: {event} break; case 2: s += 1; }}",
    )
    total = w.loop("k", "p", "s += A[i * p + k] * B[k * n + j];")
    cell = [f"{w.real} s = 0;", *total, rare, "C[i * n + j] = s;"]
    w.body += w.loop("i", "m", *w.loop("j", "n", *cell))


def real_extremum(w: Writer) -> None:
    """Among NaNs and zeros of both signs."""
    w.array("A", "m * n")
    special = w.pick("-0.0", "0.0", "__builtin_nan(\"\")")
    w.before += [
        "for (int c = 0; c < m * n; c++)",
        "  if ((c + trial.seed) % 3 == 0 || trial.seed % 4 == 0)",
        f"    A[c] = (c + trial.seed) % 5 < 2 ? {special} : -(c % 2 * 0.0);",
    ]
    size = f"__builtin_fabs{w.f}({{}})"
    value = w.pick("{}", size, "-" + size)
    cell = w.pick("A[i * n + j]", "A[j * m + i]")
    test = w.pick("x > e", "x < e", "e < x", "x >= e", "!(x <= e)")
    update = w.pick(f"if ({test}) e = x;", f"e = {test} ? e : x;")
    start = w.pick("", "", "-") + w.pick("0.0", "0.0", "1", "__builtin_inf()")
    step = [f"{w.real} x = {value.format(cell)};", update]
    w.body += [f"{w.real} e = {start};", *w.loop("i", "m", *w.loop("j", "n", *step))]
    w.body.append("observe_real(e);")


def chosen_rows(w: Writer) -> None:
    """Rows that a list picks, or entries that a remainder does."""
    _operands(w)
    w.array("list", "m * p", t.I32)
    w.before.append("for (int c = 0; c < m * p; c++) list[c] = (uint32_t)list[c] % p;")
    entry = w.pick(
        "list[k] * n + j",
        "list[i * p + k] * n + j",
        "(int64_t)list[k] * n + n - 1 - j",
        "j * k % n",
        "(i + j * k) % p * n + j",
    )
    w.body += w.loop("i", "m", *w.row("C[i * n + j]", f"A[i * p + k] * B[{entry}]"))


def listed_neighbours(w: Writer) -> None:
    """Offsets from a constant table."""
    w.index = "int"
    table, count = f"{w.name}_offsets", w.random.randint(2, 9)
    offsets = ", ".join(str(w.random.randint(-1, 1)) for _ in range(2 * count))
    w.declarations.append(f"static const int {table}[] = {{{offsets}}};")
    w.array("A", f"(m + 2) * (n + 2) * {count}")
    w.array("C", f"m * n * {count}")
    y, x = f"i + {table}[2 * q]", f"j + {table}[2 * q + 1]"
    move = w.pick(
        f"C[i * n + j] += A[({y} + 1) * (n + 2) + {x} + 1];",
        f"C[(q * m + ({y} + m) % m) * n + ({x} + n) % n] = A[(q * m + i) * n + j];",
    )
    w.body += w.loop("i", "m", *w.loop("j", "n", *w.loop("q", count, move)))


def solved_rows(w: Writer) -> None:
    """Each row is a triangular problem of its own."""
    w.index = w.pick("int", "int64_t")
    w.array("A", "n * n")
    w.array("C", "m * (n + 1)")
    row = "C[i * (n + 1) + {}]"
    terms = f"for ({w.index} k = j + {w.pick('1', '1', '0', '2')}; k < n; k++)"
    cell = [f"{w.real} s = {row.format(w.pick('j', 'j + 1'))};", terms]
    cell.append(f"  s -= A[j * n + k] * {row.format('k')} / 64;")
    cell.append(row.format("j") + " = s;")
    order = w.pick("j = 0; j < n; j++", *(f"j = n - {d}; j >= 0; j--" for d in (1, 2)))
    w.body += w.loop("i", "m", f"for ({w.index} {order}) {{", *indented(cell), "}")


KINDS: list[Kind] = [
    solved_rows,
    collapsed_loop,
    decoded_subscripts,
    padded_window,
    switched_off,
    real_extremum,
    chosen_rows,
    listed_neighbours,
]
