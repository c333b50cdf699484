"""Worker and vector routines that work on one row of an array. Some may be inlined, some forbid that, and some are in
another file. A worker routine may call a vector routine."""
from dataclasses import replace

from . import loops, statements, totals, values
from .arrays import Array
from .scope import Parts, Scope
from .values import Value


def use(scope: Scope, routine: Value, row: str) -> tuple[list[str], Value]:
    """Statements that may call the routine, and the variable that gets its result."""
    result = replace(routine, text=scope.parts.name("v"))
    start, call = f"{result.type.name} {result.text} =", f"{routine.text}({row}, n, m, d)"
    forms = [[f"{start} {call};"]] * 3 + [
        [f"{start} {scope.condition()} ? {call} : 1;"], [f"{start} {scope.condition()} && {call};"],
        [f"{start} 0;", f"if ({scope.condition()}) {result.text} = {call};"],
        [f"{start} 0;", f"while (!{result.text}) {result.text} = {call} || 1;"]]
    return scope.parts.random.choice(forms), result


def body_of(parts: Parts, array: Array, level: str, is_elsewhere: bool) -> tuple[list[str], Value]:
    """Also returns what it returns."""
    scope = Scope(parts, axes="n", levels=(level,), construct="parallel")
    scope.add_array(Array("row", array.type, array.bound, "m", "pointer", []), True)
    lines = loops.statement(scope, 2) if parts.chance(0.4) else []
    if level == "worker" and parts.chance(0.5):
        called, result = use(scope, define(parts, array, "vector", is_elsewhere), "row")
        scope.readable.append(result)
        lines += called
    lines += [f"if ({scope.condition()}) return 1;"] * parts.chance(0.25)
    around, total = scope.inner(), totals.new_total(scope, may_be_array=False)
    around.totals.append(total)
    clauses, nest = loops.parallel_nest(around, parts.random.choice([0, 0, 1]))
    lines += [total.declaration(1), f"#pragma acc loop{clauses}", *nest]
    scope.readable.append(totals.result_of(total))
    lines += loops.block(scope, 2) if parts.chance(0.4) else statements.publish(scope) * parts.chance(0.3)
    returned = values.stored(values.arithmetic(totals.result_of(total), "+", scope.value(0)), array.type, array.bound)
    return [*lines, f"return {returned};"], Value("", array.type, array.bound)


def define(parts: Parts, array: Array, level: str, has_caller_elsewhere: bool = False) -> Value:
    """Returns its name, with the type and bound of its result."""
    name, is_elsewhere = parts.name(f"row_{parts.seed}_"), has_caller_elsewhere or parts.chance(0.35)
    definitions, declarations = parts.definitions, parts.declarations
    parts.definitions, parts.declarations = parts.elsewhere if is_elsewhere else definitions, []
    body, result = body_of(parts, array, level, is_elsewhere)
    directive = f"#pragma acc routine {level}"
    head = f"{result.type.name} {name}({array.type.name} *row, int n, int m, int d)"
    manner = "" if is_elsewhere else "static " + "__attribute__((noinline)) " * parts.chance(0.3)
    parts.definitions += [directive, manner + head, "{", *parts.declarations, *body, "}"]
    parts.definitions, parts.declarations = definitions, declarations
    parts.definitions += [directive, head + ";"] * (is_elsewhere and not has_caller_elsewhere)
    return replace(result, text=name)
