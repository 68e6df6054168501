"""Prints the probe of a nest, and the function that runs one trial of it."""

from .index_text import affine_text, flattened, grouped, indented
from .kernel_text import element_type, last_index, passes_pitch, running_accesses
from .tree import (
    FACTORS,
    I64,
    LOCAL_LENGTH,
    SIZES,
    Access,
    Affine,
    Array,
    Bulk,
    Form,
    Formula,
    If,
    Index,
    IndexValue,
    Indirect,
    Layout,
    Loop,
    Nest,
    Node,
    Sizes,
    Statement,
    Swap,
    Trial,
    find,
)


def driver_lines(nest: Nest) -> list[str]:
    arrays = nest.passed_arrays
    types = [nest.index_type, *(loop.type for loop in find(nest, Loop))]
    smallest = max(each.smallest for each in types)
    largest = min(each.largest for each in [*types, I64])
    # An index from the data is probed at both of its extremes.
    first_guess = 0 if find(nest, Indirect) else 7
    draw = "random_real()" if nest.factor_type.floating else "random_real() * 1000"
    body = [
        f"begin_trial(next, {_literal(smallest)}, {largest});",
        *(f"int64_t {size} = held(trial.{size});" for size in SIZES),
        *(line for array in arrays for line in _pitch_lines(array)),
        f"Array arrays[{len(arrays) + 1}] = {{",
        *indented([f"{_description(array)}," for array in arrays]),
        "};",
        f"for (int64_t guess = {first_guess}; guess <= 7; guess += 7) {{",
        *indented([_handle(array, number) for number, array in enumerate(arrays)]),
        *indented(_probe_block(nest.body)),
        "}",
        f'if (!place_arrays("{nest.name}", arrays, {len(arrays)}))',
        "  return;",
        *(f"{nest.factor_type.name} {name} = {draw};" for name in FACTORS),
        f"{nest.name}({', '.join(_arguments(nest))});",
        f"end_trial(arrays, {len(arrays)});",
    ]
    return [f"static void try_{nest.name}(Trial next) {{", *indented(body), "}"]


def trial_line(nest: Nest, trial: Trial) -> str:
    overlap = str(trial.overlap).lower()
    members = [*trial.sizes, trial.pitch, trial.origin, overlap, trial.seed]
    return f"try_{nest.name}((Trial){{{', '.join(map(str, members))}}});"


def _literal(value: int) -> str:
    return "INT64_MIN" if value == I64.smallest else str(value)


def _pitch_lines(array: Array) -> list[str]:
    lines = []
    if array.own_pitch:
        pitch = f"pitch_for('{array.name}', {_index(array.extents[-1])})"
        lines.append(f"int64_t ld{array.name} = held({pitch});")
    if array.layout == Layout.VLA:
        lines += [f"require({_index(each)} > 0);" for each in array.pitches]
    return lines


def _description(array: Array) -> str:
    element = element_type(array)
    content = f"{array.type.name.upper()}S" if array.type.floating else "INTEGERS"
    table = str(array.layout == Layout.TABLE).lower()
    return f"{{'{array.name}', \"{element}\", sizeof({element}), {content}, {table}}}"


def _handle(array: Array, number: int) -> str:
    handle = f"Array *{array.name} = &arrays[{number}];"
    if array.layout == Layout.STREAM:
        return f"{handle} int64_t {array.name}_stored = 0;"
    return handle


def _arguments(nest: Nest) -> list[str]:
    arguments: list[str] = []
    if nest.sizes == Sizes.ARGUMENTS:
        arguments += SIZES
    elif nest.sizes == Sizes.IN_STRUCT:
        arguments.append(f"&(struct {nest.name}_sizes){{m, n, p}}")
    if nest.shifted:
        bottom, top = _literal(nest.index_type.smallest), nest.index_type.largest
        arguments.append(f"counter_origin({bottom}, {top}u)")
    arguments += FACTORS
    for number, array in enumerate(nest.passed_arrays):
        member = "rows" if array.layout == Layout.TABLE else "cells"
        data = f"(void *)arrays[{number}].{member}"
        if passes_pitch(array):
            arguments.append(f"ld{array.name}")
        if array.layout == Layout.VIEW:
            pitch = f"ld{array.name}" if array.own_pitch else "0"
            data = f"&(struct {nest.name}_{array.name}){{{data}, {pitch}}}"
        arguments.append(data)
    return arguments


def _index(index: Index) -> str:
    if isinstance(index, Indirect):
        return "guess"
    if isinstance(index, Formula):
        operands = (_index(each) for each in index.operands)
        return f"unwrapped({index.template.format(*operands)})"
    text = affine_text(index, {})
    # Variables are checked where they are set, so only a difference can wrap.
    return f"unwrapped({text})" if "-" in text else grouped(text)


def _touch(access: Access, further: str = "") -> str:
    array = access.array
    subscripts = [_index(each) for each in access.subscripts]
    pitches = [_index(each) for each in array.pitches]
    subscripts[-1] += further
    match array.layout:
        case Layout.LOCAL:
            return f"below({subscripts[0]}, {LOCAL_LENGTH});"
        case Layout.STREAM:
            return f"touch({array.name}, 0, {array.name}_stored++);"
        case Layout.TABLE:
            return f"touch({array.name}, {', '.join(subscripts)});"
        case Layout.VLA:
            pairs = zip(subscripts[1:], pitches)
            subscripts[1:] = [f"below({each}, {pitch})" for each, pitch in pairs]
    return f"touch({array.name}, 0, {flattened(subscripts, pitches)});"


def _uses(node: Node) -> list[str]:
    touches = [_touch(access) for access in find(node, Access)]
    checks = [
        f"unwrapped({_index(each.index)});"
        for each in find(node, IndexValue)
        if not isinstance(each.index, Affine) or each.index.terms
    ]
    return list(dict.fromkeys(touches + checks))


def _probe_block(statements: tuple[Statement, ...]) -> list[str]:
    return [line for each in statements for line in _probe(each)]


def _probe(statement: Statement) -> list[str]:
    """Takes both sides of whatever depends on the data."""
    match statement:
        case Loop():
            return _probe_loop(statement)
        case If(Formula() as condition, body, otherwise):
            lines = [f"if ({_index(condition)}) {{", *indented(_probe_block(body))]
            if otherwise:
                lines += ["} else {", *indented(_probe_block(otherwise))]
            return [*lines, "}"]
        case If(condition, body, otherwise):
            return _uses(condition) + _probe_block(body + otherwise)
        case Swap(first, second):
            a, b = first.name, second.name
            return [f"{{ Array *old = {a}; {a} = {b}; {b} = old; }}"]
        case Bulk(_, places, count):
            length = _index(count)
            ends = [_touch(each, f" + MAX({length} - 1, 0)") for each in places]
            return [f"require({length} >= 0);", *_uses(statement), *ends]
    return _uses(statement)


def _probe_loop(loop: Loop) -> list[str]:
    counter, step = loop.counter, loop.step
    start, end = f"held({_index(loop.start)})", f"held({_index(loop.end)})"
    lines = _uses(loop.start) + _uses(loop.end)
    for _, first in running_accesses(loop):
        subscripts = (*first.subscripts, *first.array.pitches)
        lines += [f"unwrapped({_index(each)});" for each in subscripts]
    if loop.form in (Form.AT_MOST, Form.DOWN):
        lines.append(f"held({_index(last_index(loop))});")
    if loop.form == Form.NOT_EQUAL:
        lines.append(f"require({start} <= {end});")
    if loop.form == Form.DOWN_POSTFIX:
        # The last decrement may wrap an unsigned counter; nothing reads it.
        lines.append(f"reached(MIN({start}, {end}) - 1);")
    if loop.counts_down:
        advance = f"{counter} -= {step}"
        if loop.form == Form.DOWN:
            advance = f"held({advance})"
        heading = f"{counter} = {end} - 1, start = {start}; {counter} >= start"
    else:
        advance = f"held({counter} += {step})"
        heading = f"{counter} = {start}, end = {end}; {counter} < end"
    body = indented(_probe_block(loop.body))
    return [*lines, f"for (int64_t {heading}; {advance}) {{", *body, "}"]
