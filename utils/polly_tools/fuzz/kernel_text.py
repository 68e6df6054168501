"""Prints a nest as the C or C++ function that the optimizer sees."""

from .index_text import affine_text, flattened, grouped, indented
from .tree import (
    FACTORS,
    LOCAL_LENGTH,
    SIZES,
    Access,
    Affine,
    Array,
    Assign,
    Bulk,
    Call,
    Comparison,
    Declare,
    Exit,
    Form,
    Formula,
    If,
    Index,
    Layout,
    Loop,
    Nest,
    Observe,
    RowLength,
    Scalar,
    Sizes,
    Statement,
    Swap,
    affine,
    find,
)
from .value_text import ValuePrinter


def element_type(array: Array) -> str:
    return ("pair_" if array.layout == Layout.PAIRS else "") + array.type.name


def passes_pitch(array: Array) -> bool:
    return array.own_pitch and array.layout != Layout.VIEW


def is_global(array: Array) -> bool:
    return array.layout in (Layout.GLOBAL, Layout.GLOBAL_POINTER)


def class_of(nest: Nest, array: Array) -> str | None:
    """The struct or class through which the nest reaches the array, if any."""
    element = array.type.name
    match array.layout:
        case Layout.VIEW if nest.is_cxx:
            return f"Matrix<{element}, {nest.index_type.name}>"
        case Layout.VIEW:
            return f"struct {nest.name}_{array.name}"
        case Layout.VECTOR:
            return f"Vector<{element}>"
        case Layout.TABLE if nest.is_cxx:
            return f"Vector<Vector<{element}>>"
    return None


def kernel_lines(nest: Nest) -> list[str]:
    return _KernelPrinter(nest).lines()


class _KernelPrinter:
    def __init__(self, nest: Nest) -> None:
        self.nest = nest
        self.reference, arrow = ("&", ".") if nest.is_cxx else ("*", "->")
        self.names = {
            f"ld{array.name}": f"{array.name}{arrow}pitch"
            for array in nest.arrays
            if array.layout == Layout.VIEW
        }
        if nest.sizes == Sizes.IN_STRUCT:
            self.names |= {size: f"sizes{arrow}{size}" for size in SIZES}
        elif nest.sizes == Sizes.GLOBAL:
            self.names |= {name: f"{nest.name}_{name}" for name in SIZES + FACTORS}
        elif nest.sizes == Sizes.CONSTANT and nest.call == Call.DIRECT:
            self.names |= zip(SIZES, map(str, nest.trials[0].sizes))
        self.values = ValuePrinter(self.access, self.index, self.names)
        self.helpers: list[str] = []
        self.enclosing: list[Loop] = []
        self.pointers: dict[Access, str] = {}

    def lines(self) -> list[str]:
        nest = self.nest
        body = [
            f"{array.type.name} {array.name}[{LOCAL_LENGTH}] = {{0}};"
            for array in nest.arrays
            if array.layout == Layout.LOCAL
        ]
        for loop in nest.outliving_loops:
            body.append(f"{loop.type.name} {loop.counter} = 0;")
        if any(each.keyword == "throw" for each in find(nest, Exit)):
            body.append("Cleanup cleanup;")
        body += self.block(nest.body)
        if nest.call != Call.DIRECT:
            body = self.outlined(body)
        parameters = self.parameters(nest.placed_arrays, is_entry=True)
        heading = f"void {nest.name}({', '.join(parameters.values())}) {{"
        return [
            *self.declarations(),
            *self.helpers,
            f"__attribute__((noinline)) {heading}",
            *indented(body),
            "}",
        ]

    def outlined(self, body: list[str]) -> list[str]:
        """Moves the body to a helper, and returns what calls it."""
        nest, name = self.nest, f"{self.nest.name}_body"
        parameters = self.parameters(nest.placed_arrays)
        kind = "INLINED" if nest.call == Call.IN_LOOP else "static"
        heading = f"{kind} void {name}({', '.join(parameters.values())}) {{"
        self.helpers += [heading, *indented(body), "}"]
        arguments = list(parameters)
        if nest.sizes == Sizes.CONSTANT:
            arguments[: len(SIZES)] = map(str, nest.trials[0].sizes)
        call = f"{name}({', '.join(arguments)});"
        if nest.call == Call.HELPER:
            return [call]
        return ["for (int pass = 0, last = passes; pass < last; pass++)", f"  {call}"]

    def declarations(self) -> list[str]:
        nest, index = self.nest.name, self.nest.index_type.name
        lines = []
        if self.nest.sizes == Sizes.IN_STRUCT:
            lines.append(f"struct {nest}_sizes {{ {index} m, n, p; }};")
        elif self.nest.sizes == Sizes.GLOBAL:
            lines += [f"{index} {self.names[size]};" for size in SIZES]
            factor = self.nest.factor_type.name
            lines += [f"{factor} {self.names[name]};" for name in FACTORS]
        for array in self.nest.arrays:
            name, element = f"{nest}_{array.name}", array.type.name
            if array.layout == Layout.GLOBAL:
                extents = f"[{LOCAL_LENGTH}]{self.extents(array)}"
                lines.append(f"__attribute__((aligned(8))) {element} {name}{extents};")
            elif array.layout == Layout.GLOBAL_POINTER:
                lines.append(f"{element} *{name};")
            elif array.layout == Layout.VIEW and not self.nest.is_cxx:
                lines.append(f"struct {name} {{ {element} *cells; {index} pitch; }};")
            elif array.layout == Layout.ACCESSOR:
                wide = self.nest.index_type.promoted.name
                lines.append(
                    f"static inline {element} *{name}({element} *cells, {wide} row, "
                    f"{wide} pitch, {wide} column) "
                    "{ return cells + row * pitch + column; }"
                )
        return lines

    def parameters(self, arrays: list[Array], is_entry: bool = False) -> dict[str, str]:
        """Names and declarations, in the order of `driver_text`'s call."""
        nest, index = self.nest, self.nest.index_type.name
        declared = {}
        gets_constants = nest.sizes == Sizes.CONSTANT and nest.call != Call.DIRECT
        if nest.sizes == Sizes.ARGUMENTS or (gets_constants and not is_entry):
            declared = {size: f"{index} {size}" for size in SIZES}
        elif nest.sizes == Sizes.IN_STRUCT:
            declared["sizes"] = f"const struct {nest.name}_sizes {self.reference}sizes"
        if nest.shifted:
            declared["origin"] = f"{index} origin"
        if nest.has_unit:
            declared["unit"] = f"{index} unit"
        if nest.sizes != Sizes.GLOBAL:
            declared |= {each: f"{nest.factor_type.name} {each}" for each in FACTORS}
        for array in arrays:
            if passes_pitch(array):
                declared[f"ld{array.name}"] = f"{index} ld{array.name}"
            if not is_global(array):
                declared[array.name] = self.array_parameter(array)
            is_variable = array.layout == Layout.VLA and not nest.is_cxx
            if is_variable and gets_constants and is_entry:
                # Its extents are not in scope.
                declared[array.name] = f"void *{array.name}"
        return declared

    def extents(self, array: Array) -> str:
        return "".join(f"[{self.index(each)}]" for each in array.pitches)

    def array_parameter(self, array: Array) -> str:
        name, element = array.name, element_type(array)
        # Swapping restrict pointers in one scope is undefined.
        restrict = self.nest.restrict and not find(self.nest, Swap)
        pointer = f"*__restrict {name}" if restrict else f"*{name}"
        if container := class_of(self.nest, array):
            return f"{container} {self.reference}{name}"
        match array.layout:
            case Layout.TABLE:
                return f"{element} **{name}"
            case Layout.VLA:
                return f"{element} ({pointer}){self.extents(array)}"
            case Layout.VOLATILE:
                return f"volatile {element} {pointer}"
        return f"{element} {pointer}"

    def index(self, index: Index) -> str:
        if isinstance(index, Affine):
            return affine_text(index, self.names)
        if isinstance(index, Formula):
            operands = (grouped(self.index(each)) for each in index.operands)
            return index.template.format(*operands)
        if isinstance(index, RowLength):
            size = f"{index.array.name}[{self.index(index.row)}].size()"
            return f"({self.nest.index_type.promoted.name}){size}"
        return f"({self.access(index.source)} & 7)"

    def access(self, access: Access) -> str:
        if access in self.pointers:
            return f"(*{self.pointers[access]})"
        array, name = access.array, access.array.name
        subscripts = [self.index(each) for each in access.subscripts]
        pitches = [self.index(each) for each in array.pitches]
        if is_global(array):
            name = f"{self.nest.name}_{name}"
        match array.layout:
            case Layout.STREAM:
                return f"*{name}++"
            case Layout.TABLE if array.is_checked:
                return f"{name}[{subscripts[0]}].at({subscripts[1]})"
            case Layout.VECTOR if array.is_checked:
                return f"{name}.at({flattened(subscripts, pitches)})"
            case Layout.VLA | Layout.TABLE | Layout.GLOBAL:
                return name + "".join(f"[{each}]" for each in subscripts)
            case Layout.ACCESSOR:
                row = flattened(subscripts[:-1], pitches)
                arguments = ", ".join((name, row, pitches[-1], subscripts[-1]))
                return f"(*{self.nest.name}_{name}({arguments}))"
            case Layout.VIEW if self.nest.is_cxx and pitches:
                row = flattened(subscripts[:-1], pitches)
                return f"{name}({row}, {subscripts[-1]})"
            case Layout.VIEW:
                name += ".cells" if self.nest.is_cxx else "->cells"
        return f"{name}[{flattened(subscripts, pitches)}]{access.member}"

    def block(self, statements: tuple[Statement, ...]) -> list[str]:
        return [line for each in statements for line in self.statement(each)]

    def statement(self, statement: Statement) -> list[str]:
        values = self.values
        match statement:
            case Assign():
                return [values.assignment(statement)]
            case Declare(target, value):
                initial = values.converted(value, target.type)
                return [f"{target.type.name} {target.name} = {initial};"]
            case Observe(value):
                kind = "real" if value.type.floating else "integer"
                return [f"observe_{kind}({values.value(value)});"]
            case Bulk():
                return [self.bulk(statement)]
            case Swap(first, second):
                return self.swap(first, second)
            case Exit(keyword, condition):
                action = "throw 1" if keyword == "throw" else keyword
                return [f"if ({self.condition(condition)}) {action};"]
            case If():
                return self.conditional(statement)
            case Loop() if statement.in_helper and not _returns(statement):
                if self.nest.is_cxx:
                    return ["[&] {", *indented(self.loop(statement)), "}();"]
                if _is_separable(statement) and not self.nest.outliving_loops:
                    return self.helper_call(statement)
        return self.loop(statement)

    def swap(self, first: Array, second: Array) -> list[str]:
        members = {
            Layout.VECTOR: [".first", ".last", ".limit"],
            Layout.VIEW: [".cells" if self.nest.is_cxx else "->cells"],
        }.get(first.layout, [""])
        pairs = ((first.name + each, second.name + each) for each in members)
        kind = first.type.name
        return [f"{{ {kind} *old = {a}; {a} = {b}; {b} = old; }}" for a, b in pairs]

    def bulk(self, bulk: Bulk) -> str:
        operands = [f"&{self.access(place)}" for place in bulk.places]
        if bulk.function == "memset":
            operands.append("0")
        size = f"{grouped(self.index(bulk.count))} * sizeof({bulk.places[0].type.name})"
        return f"{bulk.function}({', '.join(operands)}, {size});"

    def condition(self, condition: Formula | Comparison) -> str:
        if isinstance(condition, Comparison):
            return self.values.comparison(condition)
        return self.index(condition)

    def conditional(self, branch: If) -> list[str]:
        condition = self.condition(branch.condition)
        lines = [f"if ({condition}) {{", *indented(self.block(branch.body))]
        if branch.otherwise:
            lines += ["} else {", *indented(self.block(branch.otherwise))]
        return [*lines, "}"]

    def helper_call(self, loop: Loop) -> list[str]:
        name = f"{self.nest.name}_loop_{loop.counter}"
        parameters = self.parameters(self.nest.arrays)
        for outer in self.enclosing:
            parameters[outer.counter] = f"{outer.type.name} {outer.counter}"
        outer_pointers, self.pointers = self.pointers, {}
        body = self.loop(loop)
        self.pointers = outer_pointers
        heading = f"static inline void {name}({', '.join(parameters.values())}) {{"
        self.helpers += [heading, *indented(body), "}"]
        return [f"{name}({', '.join(parameters)});"]

    def loop(self, loop: Loop) -> list[str]:
        outer_pointers = dict(self.pointers)
        before, advances = self.start_pointers(loop)
        self.enclosing.append(loop)
        body = self.block(loop.body[: loop.exit_after])
        rest = self.block(loop.body[loop.exit_after :])
        self.enclosing.pop()
        self.pointers = outer_pointers

        counter, kind = loop.counter, loop.type.name
        if self.nest.shifted:
            counter = f"raw_{loop.counter}"
            body.insert(0, f"{kind} {loop.counter} = {counter} - origin;")
        start, end = self.bound(loop.start), self.bound(loop.end)
        last = self.bound(last_index(loop))
        if loop.form == Form.MIDDLE_EXIT:
            body.append(f"if ({counter} >= {last}) break;")
        elif loop.form == Form.ITERATOR:
            counter, kind = f"at_{counter}", "const double *"
            body.insert(0, f"{loop.type.name} {loop.counter} = {counter} - RULER;")
        allocations, releases = self.temporaries(loop)
        body = allocations + body + rest + releases
        sign, amount = "-" if loop.counts_down else "+", step_text(loop)
        step = counter + (sign * 2 if amount == "1" else f" {sign}= {amount}")
        first, test = {
            Form.LESS: (start, f"{counter} < {end}"),
            Form.DO_WHILE: (start, f"{counter} < {end}"),
            Form.AT_MOST: (start, f"{counter} <= {last}"),
            Form.NOT_EQUAL: (start, f"{counter} != {end}"),
            Form.MIDDLE_EXIT: (start, ""),
            Form.ITERATOR: (f"RULER + {start}", f"{counter} != RULER + {end}"),
            Form.DOWN: (last, f"{counter} >= {start}"),
            Form.DOWN_POSTFIX: (end, f"{counter}-- > {start}"),
        }[loop.form]
        if loop.form != Form.DOWN_POSTFIX:
            advances.insert(0, step)
        begin = ("" if loop.outlives else f"{kind} ") + f"{counter} = {first}"
        advance = ", ".join(advances)
        if loop.form == Form.DO_WHILE:
            opening = [*before, f"{begin};", f"if ({test}) do {{"]
            return [*opening, *indented(body), f"}} while ({advance}, {test});"]
        return [*before, f"for ({begin}; {test}; {advance}) {{", *indented(body), "}"]

    def temporaries(self, loop: Loop) -> tuple[list[str], list[str]]:
        """What allocates and frees them. Each hides the array of its name."""
        allocations, releases = [], []
        length = f"{LOCAL_LENGTH} + ({self.index(affine(SIZES[0]))} & 1)"
        used = dict.fromkeys(access.array for access in find(loop, Access))
        for array in [] if self.enclosing else used:
            name, kind = array.name, array.type.name
            if array.allocator == "calloc":
                block = f"__builtin_calloc({length}, sizeof({kind}))"
                allocations.append(f"{kind} *{name} = ({kind} *){block};")
                releases.append(f"__builtin_free({name});")
            elif array.allocator == "new":
                allocations.append(f"{kind} *{name} = new {kind}[{length}]();")
                releases.append(f"delete[] {name};")
            elif array.allocator == "stack":
                allocations.append(f"{kind} {name}[{length}];")
                allocations.append(f"__builtin_memset({name}, 0, sizeof {name});")
        return allocations, releases

    def bound(self, index: Index) -> str:
        text = grouped(self.index(index))
        return f"origin + {text}" if self.nest.shifted else text

    def start_pointers(self, loop: Loop) -> tuple[list[str], list[str]]:
        """Declares and advances a pointer for each access that can have one."""
        declarations: list[str] = []
        advances: list[str] = []
        for access, first in running_accesses(loop):
            name = f"{access.array.name}_{loop.counter}{len(advances)}"
            step = -loop.step if loop.counts_down else loop.step
            stride = flattened(
                [
                    f"(ptrdiff_t){each.coefficient(loop.counter) * step}"
                    for each in access.subscripts
                    if isinstance(each, Affine)
                ],
                [f"(ptrdiff_t)({self.index(each)})" for each in access.array.pitches],
            )
            declarations.append(f"{access.type.name} *{name} = &{self.access(first)};")
            advances.append(f"{name} += {stride}")
            self.pointers[access] = name
        return declarations, advances


def step_text(loop: Loop) -> str:
    return f"{loop.step} * unit" if loop.variable_step else str(loop.step)


def last_index(loop: Loop) -> Index:
    if isinstance(loop.end, Affine):
        return loop.end - 1
    return Formula("({} - 1)", (loop.end,))


def running_accesses(loop: Loop) -> list[tuple[Access, Access]]:
    """The accesses that a pointer replaces, each with its first instance."""
    first = last_index(loop) if loop.counts_down else loop.start
    if not loop.running_pointers or not isinstance(first, Affine):
        return []
    if loop.variable_step or find(loop, Swap):
        return []
    inner = [each.counter for each in find(loop, Loop)[1:]]
    rewind = first - affine(loop.counter)
    running = []
    for access in dict.fromkeys(find(loop, Access)):
        subscripts = [
            each + rewind * each.coefficient(loop.counter)
            for each in access.subscripts
            if isinstance(each, Affine) and not any(map(each.coefficient, inner))
        ]
        is_flat = access.array.layout in (Layout.FLAT, Layout.VIEW, Layout.VECTOR)
        is_flat &= not access.array.is_checked
        if is_flat and len(subscripts) == len(access.subscripts):
            running.append((access, Access(access.array, tuple(subscripts))))
    return running


def _returns(loop: Loop) -> bool:
    return any(each.keyword == "return" for each in find(loop, Exit))


def _is_separable(loop: Loop) -> bool:
    """Whether the loop leaves its caller's variables alone."""
    local = {each.target.name for each in find(loop, Declare)} | set(FACTORS)
    return (
        all(each.name in local for each in find(loop, Scalar))
        and all(each.array.layout != Layout.STREAM for each in find(loop, Access))
        and not find(loop, Swap)
    )
