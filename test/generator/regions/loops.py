"""Loops at every level, and the blocks of statements that they hold."""
from . import statements, totals, values
from .scope import Scope
from .values import INT, LONG, UNSIGNED, UNSIGNED_LONG, Type

MOST_TRIPS = 250_000


def header(scope: Scope, index: str, axis: str, is_plain: bool = False) -> tuple[str, Type]:
    """The index stays below the axis's size, and takes no value twice."""
    random = scope.parts.random
    if is_plain or random.random() < 0.6:
        return f"for (int {index} = 0; {index} < {axis}; {index}++)", INT
    kind = random.choice([INT, INT, LONG, UNSIGNED, UNSIGNED_LONG, values.NARROW[2]])
    forms = ["0; # < @; ++#", "0; # != @; #++", "1; # < @; # += 2", "0; @ > #; # = # + 3", "2; # < @; # += d + 1"]
    if not kind.name.startswith("unsigned"):
        forms += ["@ - 1; # >= 0; #--", "@ - 1; # > 0; # -= 2", "0; # <= @ - 1; # += 1", "1; # < @ - 1; #++"]
    return f"for ({kind.name} # = {random.choice(forms)})".replace("#", index).replace("@", axis), kind


def pick_axis(scope: Scope, is_parallel: bool) -> str:
    """Empty if any loop would take too long. A parallel loop prefers one along which it can write."""
    axes = list("nmdd4")
    if is_parallel:
        axes += [axis for view in scope.views if view.is_writable
                 for axis, fixed in zip(view.array.axes, view.subscripts) if not fixed] * 8
    axes = [axis for axis in axes if scope.parts.trips(scope.axes + axis) <= MOST_TRIPS]
    return scope.parts.random.choice(axes) if axes else ""


def sequential_loop(scope: Scope, depth: int) -> list[str]:
    parts, axis, index = scope.parts, pick_axis(scope, False), scope.parts.name("k")
    if not axis:
        return []
    form = parts.random.random()
    if form < 0.25:
        inside = scope.sequential(index, axis)
        if form < 0.15:
            return [f"int {index} = -1;", f"while (++{index} < {axis} && {inside.condition()}) {{",
                    *block(inside, depth), "}"]
        return [f"int {index} = 0;", f"if ({axis} > 0) do {{", *block(inside, depth), f"}} while (++{index} < {axis});"]
    head, kind = header(scope, index, axis)
    inside = scope.sequential(index, axis, kind)
    directive = parts.random.choice(["", "", "", "seq", "auto"]) if scope.construct != "routine" else ""
    if directive:
        # The compiler may share out an `auto` loop, and with it the loops of every level inside.
        inside.levels = () if directive == "auto" else inside.levels
        inside.jumps = ("continue",)
    clauses = totals.reduction_clauses(scope.totals)
    return [f"#pragma acc loop {directive}{clauses}"] * bool(directive) + [head + " {", *block(inside, depth), "}"]


def take_levels(scope: Scope, inside: Scope) -> str:
    """Returns the clauses. A loop that names no level leaves none to name inside it."""
    random, levels = scope.parts.random, scope.levels
    independent = " independent" * (scope.construct == "kernels" or random.random() < 0.1)
    if levels == ("any",) or (levels[0] == "gang" and random.random() < 0.3):
        inside.levels = ("any",)
        return independent
    first = 0 if levels[0] == "gang" else random.randrange(len(levels))
    last = random.choice([first, first, random.randrange(first, len(levels))])
    inside.levels = levels[last + 1:]
    named = [levels[at] for at in range(first, last + 1) if at in (first, last) or random.random() < 0.5]
    if named[0] == "gang" and random.random() < 0.1:
        named[0] = f"gang(static:{random.choice('*13')})"
    return " " + " ".join(named) + independent


def make_private(scope: Scope, inside: Scope) -> tuple[str, list[str]]:
    """A variable of the function, as older C declares them. Returns the clause and the first assignment."""
    parts = scope.parts
    variable = statements.variable_of(parts.name("old"), parts.random.choice(values.TYPES))
    parts.declarations.append(f"{variable.type.name} {variable.text};")
    line = f"{variable.text} = {values.stored(inside.value(1), variable.type, variable.bound)};"
    inside.add_variable(variable)
    return f" private({variable.text})", [line]


def parallel_nest(scope: Scope, depth: int) -> tuple[str, list[str]]:
    """Returns the directive's clauses and the loops, which reduce all of the scope's totals."""
    parts, inside = scope.parts, scope
    heads: list[str] = []
    for _ in range(parts.random.choice([1, 1, 1, 1, 2, 2, 3])):
        axis, index = pick_axis(inside, True) or "1", parts.name("i")
        head, kind = header(inside, index, axis)
        inside = inside.parallel(index, axis, kind)
        heads.append(head)
    clauses = take_levels(scope, inside) + totals.reduction_clauses(scope.totals)
    if len(heads) > 1 and parts.chance(0.2):
        clauses += f" tile({', '.join(parts.random.choice(['*', '2', '8', '5']) for _ in heads)})"
    elif len(heads) > 1:
        clauses += f" collapse({len(heads)})"
    private, body = make_private(scope, inside) if parts.chance(0.2) else ("", [])
    body += block(inside, depth)
    body += [line for total in scope.totals if not total.updates for line in totals.update(inside, total)]
    return clauses + private, [*heads[:-1], heads[-1] + " {", *body, "}"]


def parallel_loop(scope: Scope, depth: int) -> list[str]:
    if not scope.levels:
        return sequential_loop(scope, depth)
    around = scope.inner()
    own = [totals.new_total(scope) for _ in range(scope.parts.random.choice([0, 0, 1, 1, 2]))]
    around.totals += own
    clauses, loops = parallel_nest(around, depth)
    scope.readable += [totals.result_of(total) for total in own]
    declarations = [total.declaration(scope.parts.random.randrange(9)) for total in own]
    return [*declarations, f"#pragma acc loop{clauses}", *loops]


def statement(scope: Scope, depth: int) -> list[str]:
    random = scope.parts.random
    if depth and random.random() < 0.3:
        return (parallel_loop if random.random() < 0.65 else sequential_loop)(scope, depth - 1)
    if depth and random.random() < 0.3:
        holder = random.choices([statements.branch, statements.switch, statements.skip, statements.call], [6, 2, 1, 4])
        return holder[0](scope, lambda inside: block(inside, depth - 1))
    simple = [statements.assign, statements.declare, statements.update_total, statements.jump, statements.declare_array,
              statements.declare_record, statements.through_pointer]
    return random.choices(simple, [8, 5, 4, 1.5, 1, 1, 1])[0](scope)


def block(scope: Scope, depth: int) -> list[str]:
    known = len(scope.readable)
    lines = [line for _ in range(scope.parts.random.choice([1, 1, 2, 2, 3])) for line in statement(scope, depth)]
    return lines + (statements.publish(scope, known) if len(scope.readable) > known or scope.parts.chance(0.5) else [])
