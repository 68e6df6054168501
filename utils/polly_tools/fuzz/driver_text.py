"""Prints the probe of a nest, and the function that runs one trial of it."""

from .index_text import affine_text, flattened, grouped, indented
from .kernel_text import (
    class_of,
    element_type,
    is_global,
    last_index,
    passes_pitch,
    running_accesses,
    step_text,
)
from .tree import (
    BOOL,
    FACTORS,
    I64,
    LOCAL_LENGTH,
    SIZES,
    Access,
    Affine,
    Array,
    Bulk,
    Comparison,
    Exit,
    Form,
    Formula,
    Hazard,
    If,
    Index,
    IndexValue,
    Indirect,
    Layout,
    Loop,
    Nest,
    Node,
    Operation,
    RowLength,
    Scalar,
    Sizes,
    Statement,
    Swap,
    Trial,
    Type,
    find,
)

# The others choose between values, or call something that does.
_BRANCHLESS_OPERATORS = ("+", "-", "*", "/", "risky /", "halve", "abs")


def driver_lines(nest: Nest | Hazard) -> list[str]:
    body = _hazard_trial(nest) if isinstance(nest, Hazard) else _nest_trial(nest)
    return [f"static void try_{nest.name}(Trial next) {{", *indented(body), "}"]


def _hazard_trial(hazard: Hazard) -> list[str]:
    count = len(hazard.arrays)
    descriptions, touches, pointers = [], [], []
    for at, (name, kind, length) in enumerate(hazard.arrays):
        members = _members(chr(ord("A") + at), kind.name, kind)
        descriptions.append(f"{{{', '.join(members)}}},")
        touches += [f"touch(&arrays[{at}], 0, {end});" for end in (0, f"{length} - 1")]
        pointers.append(f"{kind.name} *{name} = UNTYPED(arrays[{at}].cells);")
    return [
        "begin_trial(next, INT64_MIN, INT64_MAX);",
        *(f"int64_t {size} = trial.{size};" for size in SIZES),
        f"Array arrays[{count}] = {{",
        *indented(descriptions),
        "};",
        *touches,
        f'place_arrays("{hazard.name}", arrays, {count});',
        *pointers,
        *hazard.call,
        f"end_trial(arrays, {count}, false);",
    ]


def is_unconditional(nest: Nest) -> bool:
    """Whether the nest has nothing that a compiler could speculate."""
    operations = find(nest, Operation)
    # A conversion to an integer tests the range first.
    types = [each.type for each in nest.arrays] + [each.type for each in operations]
    types += (each.type for each in find(nest, Scalar))
    return (
        not any(find(nest, kind) for kind in (If, Exit, Comparison))
        and all(each.operator in _BRANCHLESS_OPERATORS for each in operations)
        and all(each.floating for each in types)
    )


def _nest_trial(nest: Nest) -> list[str]:
    arrays = nest.placed_arrays
    types = [nest.index_type, *(loop.type for loop in find(nest, Loop))]
    smallest = max(each.smallest for each in types)
    largest = min(each.largest for each in [*types, I64])
    # An index from the data is probed at both of its extremes.
    first_guess = 0 if find(nest, Indirect) else 7
    draw = "random_real()" if nest.factor_type.floating else "random_real() * 1000"
    on_data = any(isinstance(each.condition, Comparison) for each in find(nest, Exit))
    probe = [
        *(_handle(array, number) for number, array in enumerate(arrays)),
        *(f"int64_t {loop.counter} = 0;" for loop in nest.outliving_loops),
        *_probe_block(nest.body, is_certain=not on_data),
    ]
    return [
        f"begin_trial(next, {_literal(smallest)}, {largest});",
        *(f"int64_t {size} = held(trial.{size});" for size in SIZES),
        *(["int64_t unit = 1 + trial.seed % 3;"] if nest.has_unit else []),
        *(line for array in arrays for line in _pitch_lines(array)),
        f"Array arrays[{len(arrays) + 1}] = {{",
        *indented([f"{_description(nest, array)}," for array in arrays]),
        "};",
        f"for (int64_t guess = {first_guess}; guess <= 7; guess += 7) {{",
        *indented(["{", *indented(probe), "}", "returned:;"]),
        "}",
        f'if (!place_arrays("{nest.name}", arrays, {len(arrays)}))',
        "  return;",
        *(f"{nest.factor_type.name} {name} = {draw};" for name in FACTORS),
        *_call_lines(nest),
        f"end_trial(arrays, {len(arrays)}, {str(is_unconditional(nest)).lower()});",
    ]


def trial_line(nest: Nest | Hazard, trial: Trial) -> str:
    chosen = trial.overlap, trial.out_of_memory, trial.traps
    switches = [str(each).lower() for each in chosen]
    members = [*trial.sizes, trial.pitch, trial.origin, *switches, trial.seed]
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


def _members(name: str, element: str, kind: Type) -> list[str]:
    content = f"{kind.name.upper()}S" if kind.floating or kind == BOOL else "INTEGERS"
    return [f"'{name}'", f'"{element}"', f"sizeof({element})", content]


def _description(nest: Nest, array: Array) -> str:
    members = _members(array.name, element_type(array), array.type)
    if array.layout == Layout.TABLE:
        members.append(".has_row_table = true")
        members.append(f".row_length = {affine_text(array.extents[-1], {})}")
    elif array.layout == Layout.GLOBAL:
        name = f"{nest.name}_{array.name}"
        members.append(f".global = {{(char *){name}, sizeof {name}}}")
    return f"{{{', '.join(members)}}}"


def _handle(array: Array, number: int) -> str:
    handle = f"Array *{array.name} = &arrays[{number}];"
    if array.layout == Layout.STREAM:
        return f"{handle} int64_t {array.name}_stored = 0;"
    return handle


def _call_lines(nest: Nest) -> list[str]:
    lines: list[str] = []
    arguments: list[str] = []

    def pass_object(kind: str, name: str, members: str) -> None:
        lines.append(f"{kind} {name} = {{{members}}};")
        arguments.append(name if nest.is_cxx else f"&{name}")

    if nest.sizes == Sizes.ARGUMENTS:
        arguments += SIZES
    elif nest.sizes == Sizes.IN_STRUCT:
        pass_object(f"struct {nest.name}_sizes", "sizes", ", ".join(SIZES))
    if nest.shifted:
        bottom, top = _literal(nest.index_type.smallest), nest.index_type.largest
        arguments.append(f"counter_origin({bottom}, {top}u)")
    if nest.has_unit:
        arguments.append("unit")
    if nest.sizes == Sizes.GLOBAL:
        lines += [f"{nest.name}_{name} = {name};" for name in SIZES + FACTORS]
    else:
        arguments += FACTORS
    for number, array in enumerate(nest.placed_arrays):
        member = "rows" if array.layout == Layout.TABLE else "cells"
        data = f"UNTYPED(arrays[{number}].{member})"
        if passes_pitch(array):
            arguments.append(f"ld{array.name}")
        if array.layout == Layout.VIEW and array.own_pitch:
            data += f", ld{array.name}"
        elif array.layout == Layout.VECTOR:
            data += f", UNTYPED(vector_end(&arrays[{number}]))"
        if container := class_of(nest, array):
            pass_object(container, array.name, data)
        elif array.layout == Layout.GLOBAL_POINTER:
            lines.append(f"{nest.name}_{array.name} = {data};")
        elif not is_global(array):
            arguments.append(data)
    return [*lines, f"CALL({nest.name}({', '.join(arguments)}));"]


def _index(index: Index) -> str:
    if isinstance(index, Indirect):
        return "guess"
    if isinstance(index, RowLength):
        return f"MAX({_index(index.array.extents[-1])}, 0)"
    if isinstance(index, Formula):
        operands = (_index(each) for each in index.operands)
        return f"unwrapped({(index.checked or index.template).format(*operands)})"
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
        case Layout.VLA | Layout.GLOBAL:
            if array.layout == Layout.GLOBAL:
                subscripts[0] = f"below({subscripts[0]}, {LOCAL_LENGTH})"
            pairs = zip(subscripts[1:], pitches)
            subscripts[1:] = [f"below({each}, {pitch})" for each, pitch in pairs]
    return f"touch({array.name}, 0, {flattened(subscripts, pitches)});"


def _uses(node: Node) -> list[str]:
    touches = [_touch(access) for access in find(node, Access)]
    for length in find(node, RowLength):
        touches.append(f"touch({length.array.name}, {_index(length.row)}, 0);")
    checks = [
        f"unwrapped({_index(each.index)});"
        for each in find(node, IndexValue)
        if not isinstance(each.index, Affine) or each.index.terms
    ]
    return list(dict.fromkeys(touches + checks))


def _probe_block(statements: tuple[Statement, ...], is_certain: bool) -> list[str]:
    return [line for each in statements for line in _probe(each, is_certain)]


def _probe(statement: Statement, is_certain: bool) -> list[str]:
    """Takes both sides of whatever depends on the data.

    So it takes an exit only where the nest is certain to get there too.
    """
    match statement:
        case Loop():
            return _probe_loop(statement, is_certain)
        case Exit(keyword, Formula() as condition):
            action = keyword if keyword in ("break", "continue") else "goto returned"
            return [f"if ({_index(condition)}) {action if is_certain else ''};"]
        case If(Formula() as condition, body, otherwise):
            lines = [f"if ({_index(condition)}) {{"]
            lines += indented(_probe_block(body, is_certain))
            if otherwise:
                lines += ["} else {", *indented(_probe_block(otherwise, is_certain))]
            return [*lines, "}"]
        case If(condition, body, otherwise):
            return _uses(condition) + _probe_block(body + otherwise, is_certain=False)
        case Swap(first, second):
            a, b = first.name, second.name
            return [f"{{ Array *old = {a}; {a} = {b}; {b} = old; }}"]
        case Bulk(_, places, count):
            length = _index(count)
            ends = [_touch(each, f" + MAX({length} - 1, 0)") for each in places]
            return [f"require({length} >= 0);", *_uses(statement), *ends]
    return _uses(statement)


def _probe_loop(loop: Loop, is_certain: bool) -> list[str]:
    counter, step = loop.counter, step_text(loop)
    start, end = f"held({_index(loop.start)})", f"held({_index(loop.end)})"
    lines = _uses(loop.start) + _uses(loop.end)
    for _, cell in running_accesses(loop):
        subscripts = (*cell.subscripts, *cell.array.pitches)
        lines += [f"unwrapped({_index(each)});" for each in subscripts]
    if loop.form in (Form.AT_MOST, Form.DOWN, Form.MIDDLE_EXIT):
        lines.append(f"held({_index(last_index(loop))});")
    if loop.form in (Form.NOT_EQUAL, Form.ITERATOR):
        lines.append(f"require({start} <= {end});")
    if loop.form == Form.DOWN_POSTFIX:
        # The last decrement may wrap an unsigned counter; nothing reads it.
        lines.append(f"reached(MIN({start}, {end}) - 1);")
    if loop.counts_down:
        advance = f"{counter} -= {step}"
        if loop.form == Form.DOWN:
            advance = f"held({advance})"
        first, limit, test = f"{end} - 1", start, f"{counter} >= limit"
    else:
        advance = f"held({counter} += {step})"
        first, limit, test = start, end, f"{counter} < limit"
    body = _probe_block(loop.body[: loop.exit_after], is_certain)
    if loop.form == Form.MIDDLE_EXIT:
        test = ""
        body.append(f"if ({counter} >= limit - 1) break;")
    body += _probe_block(loop.body[loop.exit_after :], is_certain)
    begin = f"{counter} = {first}"
    if loop.outlives:
        lines.append(f"{begin};")
    declared = f"limit = {limit}" + ("" if loop.outlives else f", {begin}")
    heading = f"for (int64_t {declared}; {test}; {advance}) {{"
    return [*lines, heading, *indented(body), "}"]
