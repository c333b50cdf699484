"""Statements without loops: declarations, assignments, branches and calls."""
from collections.abc import Callable

from . import totals, values
from .arrays import MARGIN, Array
from .scope import OUTPUT_BOUND, Scope
from .values import Type, Value

Block = Callable[[Scope], list[str]]
# Several of these are OpenCL's keywords or functions.
NAMES = ["v"] * 6 + ["float", "half", "uint", "int"]


def variable_of(name: str, kind: Type) -> Value:
    return values.result(name, kind, OUTPUT_BOUND)


def declare(scope: Scope) -> list[str]:
    random = scope.parts.random
    variable = variable_of(scope.parts.name(random.choice(NAMES)), random.choice(values.TYPES))
    line = f"{variable.type.name} {variable.text} = {values.stored(scope.value(), variable.type, variable.bound)};"
    scope.add_variable(variable)
    return [line]


def assign_to(scope: Scope, target: Value) -> list[str]:
    value = scope.value()
    if target.type.wraps and target.type.rank and scope.parts.chance(0.6):
        return [f"{target.text} {scope.parts.random.choice('++-^*')}= {values.integer(value).text};"]
    if scope.parts.chance(0.4):
        value = values.arithmetic(target, "+", value)
    return [f"{target.text} = {values.stored(value, target.type, target.bound)};"]


def assign(scope: Scope) -> list[str]:
    target = scope.target()
    return assign_to(scope, target) if target else declare(scope)


def publish(scope: Scope, since: int = 0) -> list[str]:
    """Makes the variables that were declared last count towards the result."""
    value = scope.value(1)
    for variable in scope.readable[since:][-3:]:
        value = values.arithmetic(value, "+", variable)
    target = scope.target(prefers_memory=True)
    if not target:
        return []
    value = values.arithmetic(value, "+", target) if scope.parts.chance(0.5) else value
    return [f"{target.text} = {values.stored(value, target.type, target.bound)};"]


def update_total(scope: Scope) -> list[str]:
    return totals.update(scope, scope.parts.random.choice(scope.totals)) if scope.totals else assign(scope)


def declare_array(scope: Scope) -> list[str]:
    random = scope.parts.random
    kind, length = random.choice(values.TYPES), random.choice("136")
    array = Array(scope.parts.name("w"), kind, variable_of("", kind).bound, length, "local", [int(length)])
    items = [values.stored(scope.value(0), kind, array.bound) for _ in range(random.randint(1, 1 + MARGIN))]
    scope.add_array(array, True)
    return [f"{kind.name} {array.name}{array.brackets()} = {{{', '.join(items)}}};"]


def declare_record(scope: Scope) -> list[str]:
    """A struct with bit-fields, a nested struct and an array, which may go through a routine by value."""
    parts = scope.parts
    name, tag = parts.name("r"), f"struct {parts.name(f'record_{parts.seed}_')}"
    first, second = (parts.random.choice(values.TYPES) for _ in range(2))
    parts.definitions += [f"{tag} {{ {first.name} x; unsigned low : 5; int high : 9; "
                          f"struct {{ char c; {second.name} y[2]; }} in; }};"]
    members = [variable_of(f"{name}.x", first), variable_of(f"{name}.in.y[1]", second)]
    x, y = (values.stored(scope.value(1), member.type, member.bound) for member in members)
    lines = [f"{tag} {name} = {{.x = {x}, .in.y = {{2, {y}}}}};",
             f"{name}.low = {values.integer(scope.value(1)).text};",
             f"{name}.high = {values.integer(scope.value(0)).text};"]
    if parts.chance(0.5):
        routine = parts.name(f"turn_{parts.seed}_")
        parts.definitions += [f"static {tag} {routine}({tag} r)",
                              "{ r.low += r.high; r.in.y[1] = r.in.y[0]; return r; }"]
        lines += [f"{name} = {routine}({name});"]
    for member in members:
        scope.add_variable(member)
    scope.readable += [Value(f"{name}.low", values.INT, 31), Value(f"{name}.high", values.INT, 256)]
    return lines


def through_pointer(scope: Scope) -> list[str]:
    target, name = scope.target(), scope.parts.name("p")
    if not target:
        return []
    return [f"{target.type.name} *{name} = &{target.text};",
            *assign_to(scope, Value(f"(*{name})", target.type, target.bound))]


def call(scope: Scope, block: Block) -> list[str]:
    """Of a new routine, which returns a value and may store one through a pointer."""
    parts, random = scope.parts, scope.parts.random
    name, returned = parts.name(f"routine_{parts.seed}_"), variable_of(parts.name("v"), random.choice(values.TYPES))
    inside = Scope(parts, axes=scope.axes, construct="routine")
    parameters = [variable_of(parts.name("x"), random.choice(values.TYPES)) for _ in range(random.randint(1, 3))]
    declared = ["int n, int m, int d"] + [f"{parameter.type.name} {parameter.text}" for parameter in parameters]
    arguments = ["n, m, d"] + [values.stored(scope.value(1), each.type, each.bound) for each in parameters]
    target = scope.target() if parts.chance(0.5) else None
    if target:
        parameters.append(Value("(*out)", target.type, target.bound))
        declared.append(f"{target.type.name} *out")
        arguments.append(f"&{target.text}")
    for parameter in parameters:
        inside.add_variable(parameter)
    body = block(inside) + assign_to(inside, parameters[-1])
    body += [f"if ({inside.condition()}) return 1;"] * parts.chance(0.3)
    body += [f"return {values.stored(inside.value(), returned.type, returned.bound)};"]
    parts.definitions += ["#pragma acc routine seq"] * parts.chance(0.6)
    parts.definitions += [f"static {returned.type.name} {name}({', '.join(declared)})", "{", *body, "}"]
    scope.add_variable(returned)
    return [f"{returned.type.name} {returned.text} = {name}({', '.join(arguments)});"]


def branch(scope: Scope, block: Block) -> list[str]:
    lines = [f"if ({scope.condition()}) {{", *block(scope.inner())]
    if scope.parts.chance(0.4):
        lines += ["} else {", *block(scope.inner())]
    return lines + ["}"]


def jump(scope: Scope) -> list[str]:
    return [f"if ({scope.condition()}) {scope.parts.random.choice(scope.jumps)};"] if scope.jumps else []


def switch(scope: Scope, block: Block) -> list[str]:
    lines = [f"switch ({values.integer(scope.value(1)).text} & 3) {{"]
    for label in scope.parts.random.sample(["case 0", "case 1", "case 3", "default"], scope.parts.random.randint(1, 3)):
        lines += [f"{label}: {{", *block(scope.inner()), *["break;"] * scope.parts.chance(0.7), "}"]
    return lines + ["}"]


def skip(scope: Scope, block: Block) -> list[str]:
    label = scope.parts.name("after")
    return [f"if ({scope.condition()}) goto {label};", "{", *block(scope.inner()), "}", f"{label}:;"]
