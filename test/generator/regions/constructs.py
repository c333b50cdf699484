"""One compute construct, less the clauses for its arrays and its queue."""
from dataclasses import dataclass

from . import loops, patterns, statements, totals, values
from .arrays import Array
from .scope import Parts, Scope, Total
from .values import INT, UNSIGNED, Value

LEVELS = ("gang", "worker", "vector")


@dataclass
class Construct:
    directive: str
    body: list[str]
    arrays: list[Array]
    results: list[Total]  # variables of the function that it alone changes


def add_arrays(scope: Scope) -> None:
    random = scope.parts.random
    for is_written in [True] * random.randint(1, 2) + [False] * random.randint(1, 2):
        patterns.add(scope, random.choice(["n", "m", "nm", "nm", "nm", "mn", "nd", "dm", "nmd"]), is_written)


def add_totals(scope: Scope, count: int, atomic_share: float) -> None:
    is_atomic = scope.parts.chance(atomic_share)
    scope.totals += [totals.new_total(scope, is_atomic != scope.parts.chance(0.1)) for _ in range(count)]


def launch_sizes(parts: Parts) -> str:
    choices = {"num_gangs": ["1", "3", "7", "n + 1"], "num_workers": ["1", "2", "4"],
               "vector_length": ["1", "32", "48"]}
    return "".join(f" {name}({parts.random.choice(sizes)})" for name, sizes in choices.items() if parts.chance(0.12))


def shared_results(results: list[Total]) -> str:
    names = [total.name for total in results]
    return f" copy({', '.join(names)})" if names else ""


def one_nest(scope: Scope, is_pattern: bool) -> tuple[str, list[str], list[Total]]:
    """A gang loop, in a combined construct or after statements that every gang runs."""
    parts, random = scope.parts, scope.parts.random
    is_combined = parts.chance(0.7)
    before = [] if is_combined else [line for _ in range(random.randint(0, 2)) for line in statements.declare(scope)]
    tickets: list[Total] = []
    if is_pattern:
        pattern = patterns.choose(parts)
        add_totals(scope, random.randint(1, 3) if pattern is patterns.tally else int(parts.chance(0.4)), 0.3)
        clauses, nest = pattern(scope)
    else:
        add_arrays(scope)
        add_totals(scope, random.choice([0, 0, 1, 1, 2]), 0.35)
        clauses, nest = loops.parallel_nest(scope, random.choice([1, 2, 2, 3]))
        if parts.chance(0.1):
            tickets = [Total(parts.name("t"), kind, "+", is_atomic=True)
                       for kind in (random.choice([INT, UNSIGNED, values.LONG]), UNSIGNED)]
            nest[-1:] = [*totals.draw_ticket(scope, *tickets), "}"]
    results = scope.totals + tickets
    directive = scope.construct + " loop" * is_combined + launch_sizes(parts)
    if is_combined:
        return directive + clauses + shared_results([total for total in results if total.is_atomic]), nest, results
    if scope.construct == "parallel" and parts.chance(0.5):
        directive += totals.reduction_clauses(results) + shared_results([each for each in results if each.is_atomic])
    else:
        directive += shared_results(results)
    return directive, ["{", *before, f"#pragma acc loop{clauses}", *nest, "}"], results


def whole_block(scope: Scope) -> tuple[str, list[str], list[Total]]:
    """Any statements, in a construct that runs them once."""
    parts = scope.parts
    directive = parts.random.choice(["kernels", "kernels", "serial", "parallel num_gangs(1)"])
    scope.construct = directive.split()[0]
    scope.levels = LEVELS if directive == "kernels" else LEVELS[1:]
    add_arrays(scope)
    kept = Total(parts.name("t"), parts.random.choice(values.TYPES), "+")
    scope.add_variable(statements.variable_of(kept.name, kept.type))
    body = loops.statement(scope, 1) + loops.statement(scope, 2)
    body += (loops.parallel_loop if parts.chance(0.6) else loops.sequential_loop)(scope, 1) + statements.publish(scope)
    return directive + shared_results([kept]), ["{", *body, "}"], [kept]


def construct(parts: Parts, known: list[Value]) -> Construct:
    """`known` are variables of the function that it may read."""
    scope = Scope(parts, readable=list(known), levels=LEVELS, construct="kernels" if parts.chance(0.25) else "parallel")
    is_pattern = parts.calls_routines or parts.is_huge() or (parts.pipeline and parts.chance(0.8))
    kind = 0 if is_pattern else parts.random.random()
    directive, body, results = whole_block(scope) if kind > 0.85 else one_nest(scope, kind < 0.45)
    return Construct(directive, body, [view.array for view in scope.views if view.array.form != "local"], results)
