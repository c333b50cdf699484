"""Nests in the shapes that the transformations look for, with random types, layouts, headers and further statements.

Each function takes a scope with no arrays yet, and returns the outer directive's clauses and the loops.
"""
from collections.abc import Callable
from dataclasses import replace

from . import loops, routines, statements, totals, values
from .arrays import Array
from .scope import OUTPUT_BOUND, Parts, Scope, View
from .values import Type, Value

Nest = tuple[str, list[str]]


def add(scope: Scope, axes: str, is_written: bool, kind: Type | None = None) -> Array:
    array = scope.parts.array(axes, not is_written, kind, [view.array for view in scope.views])
    scope.add_array(array, is_written)
    return array


def element_type(scope: Scope) -> Type:
    return scope.parts.pipeline or scope.parts.random.choice(values.WIDE)


def element(array: Array, *subscripts: str) -> Value:
    return Value(array.at(list(subscripts)), array.type, array.bound)


def store(target: Value, value: Value) -> str:
    return f"{target.text} = {values.stored(value, target.type, target.bound)};"


class Grid:
    """Tightly nested parallel loops, under `collapse` or with a directive each."""

    def __init__(self, scope: Scope, axes: str) -> None:
        parts = scope.parts
        self.independent = " independent" * (scope.construct == "kernels")
        self.reductions = totals.reduction_clauses(scope.totals)
        self.indices = [parts.name("i") for _ in axes]
        self.heads: list[str] = []
        self.inside = scope
        written = [view.array for view in scope.views if view.is_writable]
        for index, axis in zip(self.indices, axes):
            head, kind = loops.header(scope, index, axis, parts.chance(0.6))
            self.heads.append(head)
            self.inside = self.inside.parallel(index, axis, kind)
        self.inside.levels = ()
        own = dict(zip(axes, self.indices))
        self.inside.views = [View(view.array, tuple(own.get(axis) for axis in view.array.axes), True)
                             if view.array in written else view for view in self.inside.views]
        self.start = self.inside.inner()  # before the body declares anything

    def extra(self) -> list[str]:
        return loops.statement(self.inside, 1) if self.inside.parts.chance(0.15) else []

    def around(self, body: list[str]) -> Nest:
        for total in self.inside.totals:
            if not total.is_atomic and not total.updates and self.inside.parts.chance(0.3):
                before, after = totals.reduce_in_two_steps(self.start, total)
                body = before + body + after
            else:
                body = body + totals.update(self.inside, total)
        clauses, heads = self.independent + self.reductions, self.heads
        if len(heads) > 1 and self.inside.parts.chance(0.6):
            clauses += f" collapse({len(heads)})"
        else:
            heads = [line for head in heads for line in (f"#pragma acc loop{clauses}", head)][1:]
        return clauses, [*heads[:-1], heads[-1] + " {", *body, "}"]


def term(scope: Scope, left: Value, right: Value, kind: Type) -> str:
    """Small enough to be added up along `d`."""
    product = values.arithmetic(left, scope.parts.random.choice("***+"), right)
    return values.stored(product, kind, OUTPUT_BOUND // 2 // scope.parts.trips("d"))


def product(scope: Scope) -> Nest:
    parts, kind = scope.parts, element_type(scope)
    c, a = add(scope, "nm", True, kind), add(scope, "nd", False, kind)
    b = add(scope, parts.random.choice(["dm", "dm", "md"]), False, kind)
    grid, k = Grid(scope, "nm"), parts.name("k")
    i, j = grid.indices
    target, body = element(c, i, j), grid.extra()
    step = term(scope, element(a, i, k), element(b, *([k, j] if b.axes == "dm" else [j, k])), kind)
    head = loops.header(scope, k, "d", parts.chance(0.6))[0]
    if parts.chance(0.5):
        start = [] if kind.wraps else [store(target, values.within(grid.inside.value(0), 60))]
        return grid.around([*body, *start, head, f"{target.text} += {step};", *grid.extra()])
    total = Value(parts.name("sum"), kind, target.bound)
    clause = parts.random.choice(["", "seq", f"reduction(+:{total.text})"])
    directive = [f"#pragma acc loop {clause}"] * bool(clause)
    return grid.around([*body, f"{kind.name} {total.text} = 0;", *directive, head, f"{total.text} += {step};",
                        store(target, values.arithmetic(total, "+", grid.inside.value(0)))])


def row_sweep(scope: Scope) -> Nest:
    parts, kind = scope.parts, element_type(scope)
    c, a, b = add(scope, "nm", True, kind), add(scope, "nd", False, kind), add(scope, "dm", False, kind)
    scope.totals = []
    grid, k, j, factor = Grid(scope, "n"), parts.name("k"), parts.name("j"), parts.name("factor")
    target, left = element(c, grid.indices[0], j), element(a, grid.indices[0], k)
    row = [f"#pragma acc loop{grid.independent}", loops.header(scope, j, "m", parts.chance(0.6))[0]]
    start = [] if kind.wraps and parts.chance(0.5) else [*row, store(target, values.within(target, 60))]
    between = [f"{kind.name} {factor} = {left.text};"] * parts.chance(0.5)
    step = term(scope, replace(left, text=factor) if between else left, element(b, k, j), kind)
    head = loops.header(scope, k, "d")[0]
    return grid.around([*start, head + " {", *between, *row, f"{target.text} += {step};", "}"])


def transpose(scope: Scope) -> Nest:
    written, read = scope.parts.random.choice([("nm", "mn"), ("mn", "nm"), ("mn", "mn")])
    out, source = add(scope, written, True), add(scope, read, False)
    grid = Grid(scope, "nm")
    own = dict(zip("nm", grid.indices))
    value = values.arithmetic(element(source, *(own[axis] for axis in read)), "+", grid.inside.value(0))
    return grid.around([*grid.extra(), store(element(out, *(own[axis] for axis in written)), value)])


def stencil(scope: Scope) -> Nest:
    random = scope.parts.random
    is_flat = scope.parts.pipeline or scope.parts.is_huge()
    axes, kind = "nm" if is_flat else random.choice(["dnm", "dnm", "nm"]), element_type(scope)
    out, source = add(scope, axes, True, kind), add(scope, axes, False, kind)
    grid = Grid(scope, axes)
    value = grid.inside.value(0)
    for _ in range(random.randint(5, 9)):
        neighbour = element(source, *(index + random.choice(["", " + 1", " + 2"]) for index in grid.indices))
        value = values.arithmetic(value, random.choice("++-"), neighbour)
    return grid.around([*grid.extra(), store(element(out, *grid.indices), value)])


def window(scope: Scope) -> Nest:
    """A stencil written with inner loops, or a sum over all pairs."""
    parts, kind = scope.parts, element_type(scope)
    is_pairs = not parts.pipeline and parts.trips("nm") < loops.MOST_TRIPS and parts.chance(0.4)
    axes = "m" if is_pairs else "nm"
    out, source = add(scope, axes, True, kind), add(scope, "n" if is_pairs else "nm", False, kind)
    grid, total = Grid(scope, axes), Value(parts.name("sum"), kind, out.bound)
    inner = [parts.name("k") for _ in axes]
    heads = [f"for (int {k} = 0; {k} < {'n' if is_pairs else parts.random.choice('233')}; {k}++)" for k in inner]
    load = element(source, *(inner if is_pairs else [f"{index} + {k}" for index, k in zip(grid.indices, inner)]))
    weight = Value(parts.random.choice([*inner, grid.indices[-1]]), values.INT, parts.trips("nm"))
    weight = values.converted(replace(weight, text=f"(int){weight.text}"), kind)
    step = values.stored(values.arithmetic(load, "*", weight), kind, out.bound // max(9, parts.trips("n")))
    return grid.around([f"{kind.name} {total.text} = 0;", *heads, f"{total.text} += {step};",
                        store(element(out, *grid.indices), values.result(total.text, kind, total.bound))])


def stream(scope: Scope) -> Nest:
    """Elementwise, and at times through libm."""
    parts = scope.parts
    axes = "nm" if parts.pipeline else parts.random.choice(["m", "nm"])
    add(scope, axes, False)
    outs = [add(scope, axes, True, parts.random.choice(values.WIDE)) for _ in range(parts.random.choice([1, 1, 2, 4]))]
    grid, body = Grid(scope, axes), []
    uses_library = parts.chance(0.4)
    for out in outs:
        grid.inside.hide(out.name)
    for out in outs:
        value = grid.inside.value(1)
        value = values.library_call(parts.random, value, grid.inside.value(0)) if uses_library else value
        body.append(store(element(out, *grid.indices), value))
        grid.inside.readable += [element(out, *grid.indices)] * parts.chance(0.4)
    return grid.around(body + grid.extra())


def recurrence(scope: Scope) -> Nest:
    """An inner loop that carries a value, and may end at a different time in each iteration."""
    parts = scope.parts
    axes = parts.random.choice(["m", "nm"])
    out, source = add(scope, axes, True), add(scope, "dm", False)
    grid, k = Grid(scope, axes), parts.name("k")
    grid.inside.jumps = ()
    body = statements.declare(grid.inside) + statements.declare(grid.inside)
    inside = grid.inside.sequential(k, "d")
    inside.views, inside.totals = [], []
    steps = [line for variable in inside.writable[-2:] for line in statements.assign_to(inside, variable)]
    if parts.chance(0.4):
        carried = inside.writable[-1]
        steps.append(store(carried, values.arithmetic(carried, "+", element(source, k, grid.indices[-1]))))
        body += [f"for (int {k} = 0; {k} < d; {k}++) {{", *steps, "}"]
    elif parts.chance(0.5):
        body += [f"int {k} = 0;", f"while ({k} < d && {inside.condition()}) {{", *steps, f"{k}++;", "}"]
    else:
        steps.insert(parts.random.randint(0, len(steps)), f"if ({inside.condition()}) break;")
        body += [f"for (int {k} = 0; {k} < d; {k}++) {{", *steps, "}"]
    first, second = grid.inside.writable[-2:]
    return grid.around([*body, store(element(out, *grid.indices), values.arithmetic(first, "+", second))])


def tally(scope: Scope) -> Nest:
    """Nothing but reductions and atomic updates."""
    axes = scope.parts.random.choice(["m", "nm", "nm"])
    add(scope, axes, False)
    grid = Grid(scope, axes)
    body = [f"if ({grid.inside.condition()}) {{", *statements.update_total(grid.inside.inner()), "}"]
    return grid.around(body if scope.parts.chance(0.5) else [])


def row_routine(scope: Scope) -> Nest:
    """Gangs that call a routine with parallel loops of its own."""
    parts = scope.parts
    out, grid = add(scope, "nm", True), Grid(scope, "n")
    if out.form == "records":
        return grid.around(loops.block(grid.inside, 1))
    row = grid.indices[0]
    call = routines.define(parts, out, parts.random.choice(["worker", "vector"]))
    body, returned = routines.use(grid.inside, call, f"&{out.at([row, '0'])}")
    clauses, nest = grid.around([*body, store(element(out, row, "m"), returned)])
    return parts.random.choice([" gang"] * 5 + ["", " gang vector"]) + clauses, nest


def choose(parts: Parts) -> Callable[[Scope], Nest]:
    if parts.calls_routines:
        return row_routine
    if parts.is_huge():
        return parts.random.choice([product, product, transpose, stencil, window, stream])
    if parts.pipeline:
        return parts.random.choice([stencil, stencil, window, stream, stream, transpose, product, tally])
    return parts.random.choice([product, product, row_sweep, transpose, transpose, stencil, window, stream, stream,
                                recurrence, recurrence, tally, tally, row_routine])
