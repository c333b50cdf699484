"""Programs about trip counts: loops whose index, limit and step have any types, and lie near the edges of those.

A program is one function, called with three sets of arguments. The generator runs each loop by C's rules, to be sure
that it ends, and to learn which directives the standard allows on it. The sequential build gives the right result.
"""
from dataclasses import dataclass, field

from programs import WITH_OWN_MEMORY, Device, Program

from . import writing
from .arithmetic import (DOUBLE, FLOAT, INT, LONG, NARROW, SIZE, UNSIGNED, Expression, Number, Type, Variables, binary,
                         cast, constant, variable)
from .validity import NO_CLAUSE
from .writing import PLACEMENTS, Dice, Invalid, require

CALLS, MOST_TRIPS, LENGTH = 3, 300, 64
INTEGERS = [INT, INT, UNSIGNED, UNSIGNED, LONG, SIZE, SIZE]
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


@dataclass
class Arguments:
    dice: Dice
    types: dict[str, Type] = field(default_factory=dict)
    calls: list[Variables] = field(default_factory=lambda: [{} for _ in range(CALLS)])

    def operand(self, name: str, type: Type, values: list[Number]) -> Expression:
        """A parameter with a value for each call, or a literal if they are all the same."""
        if len(set(values)) == 1 and self.dice.chance(0.6):
            return constant(type, values[0])
        self.types[name] = type
        for call, value in zip(self.calls, values):
            call[name] = type.convert(value)
        return variable(name, type)


class Header:
    """`for (i = start; i < limit; i += step)` and its relatives."""

    def __init__(self, name: str, arguments: Arguments, longest: int) -> None:
        self.name, self.arguments, self.dice = name, arguments, arguments.dice
        dice = self.dice
        self.type = dice.choice(NARROW if dice.chance(0.15) else [FLOAT, DOUBLE] if dice.chance(0.04) else INTEGERS)
        self.index = variable(name, self.type)
        self.is_declared = dice.chance(0.8)
        same = dice.chance(0.25)
        direction, size = dice.pick(1, -1), dice.pick(1, 1, 1, 1, 2, 3, 7)
        flips = dice.chance(0.25) and not same
        self.steps = [size * direction * (dice.pick(1, -1) if flips else 1) for _ in range(CALLS)]
        trips = [dice.pick(0, 1, 2, *[dice.randint(3, longest)] * 5) for _ in range(CALLS)]
        trips = [max(trips)] * CALLS if same else trips
        spans = [count * step for count, step in zip(trips, self.steps)]
        edge, slack = self.choose_edge(), dice.pick(0, 0, 0, 1, -1, 3)
        # Either the first index or the last lies at the edge.
        ends_there = dice.chance(0.5)
        starts = [edge + slack - (span - step if ends_there or (edge == 0 and step < 0) else 0)
                  for span, step in zip(spans, self.steps)]
        self.start = arguments.operand(f"{name}_start", self.like_index(), list(starts))
        self.choose_test([start + span for start, span in zip(starts, spans)])
        self.choose_advance()
        self.visits = [self.simulate(call) for call in arguments.calls]
        require(any(len(indices) > 1 for indices in self.visits))

    def like_index(self) -> Type:
        return self.type if self.dice.chance(0.65) else self.dice.choice(INTEGERS)

    def choose_edge(self) -> int:
        if self.dice.chance(0.55):
            return 0
        return self.dice.pick(self.type.least(), self.type.most(), self.type.most(), 1 << 24, 1 << 31, 1 << 32, 1 << 53)

    def choose_test(self, ends: list[int]) -> None:
        dice, step = self.dice, self.steps[0]
        self.relation = dice.pick("!=", *(("<", "<", "<=") if step > 0 or dice.chance(0.2) else (">", ">=")))
        is_inclusive = self.relation in ("<=", ">=")
        limits: list[Number] = [end - is_inclusive * own // abs(own) for end, own in zip(ends, self.steps)]
        if self.relation[0] == "<" and min(self.steps) < 0:
            # As in `for (size_t i = n - 1; i < n; i--)`, which ends when the index wraps.
            limits = [max(end, int(self.start.of(call)) + 1) for end, call in zip(ends, self.arguments.calls)]
        type = dice.pick(FLOAT, DOUBLE) if dice.chance(0.15) else self.like_index()
        if type.is_floating and self.relation != "!=":
            limits = [limit + dice.pick(0, 0, 0.5, -0.25) for limit in limits]
        left, shift = self.index, dice.pick(*[0] * 8, 1, -1, 2)
        right = self.arguments.operand(f"{self.name}_limit", type, [limit + shift for limit in limits])
        self.is_canonical = not self.type.is_floating
        if shift and dice.chance(0.3):
            left, self.is_canonical = binary(left, "+", constant(INT, shift)), False
        elif shift:
            right = binary(right, "-", constant(INT, shift))
        is_mirrored = dice.chance(0.12)
        self.test = binary(right, MIRRORED[self.relation], left) if is_mirrored else binary(left, self.relation, right)

    def choose_advance(self) -> None:
        dice, name = self.dice, self.name
        sign = dice.pick("+", "-") if dice.chance(0.3) else "+" if self.steps[0] > 0 else "-"
        type = dice.pick(INT, INT, INT, self.type, dice.choice(INTEGERS + NARROW))
        step = self.arguments.operand(f"{name}_step", type, [own if sign == "+" else -own for own in self.steps])
        self.next = cast(self.type, binary(self.index, sign, step))
        forms = [f"{name} {sign}= {step.text}"] * 3 + [f"{name} = {name} {sign} {step.text}"]
        forms += [f"{name} = {step.text} + {name}"] * (sign == "+")
        forms += [f"{name}{sign}{sign}", f"{sign}{sign}{name}"] * 6 * (step.text == "1")
        self.advance = dice.choice(forms)

    def simulate(self, call: Variables) -> list[Number]:
        indices: list[Number] = []
        variables = call | {self.name: self.type.convert(self.start.of(call))}
        while self.test.of(variables):
            indices.append(variables[self.name])
            require(len(indices) <= MOST_TRIPS)
            variables[self.name] = self.next.of(variables)
        # The index of a parallel loop moves one way, towards its limit (2.9).
        rises = {after > before for before, after in zip(indices, [*indices[1:], variables[self.name]])}
        self.is_canonical &= len(rises) < 2 if self.relation == "!=" else rises <= {self.relation[0] == "<"}
        return indices

    def line(self) -> str:
        declaration = f"{self.type.name} " * self.is_declared
        return f"for ({declaration}{self.name} = {self.start.text}; {self.test.text[1:-1]}; {self.advance}) {{"


class Nest:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.arguments = dice, Arguments(dice)
        names = dice.pick("i", "i", "i", "ij")
        self.headers = [Header(name, self.arguments, 20 if len(names) == 1 else 6) for name in names]
        self.is_independent = True
        # The elements that each call touches.
        self.touched: dict[str, list[list[int]]] = {}
        self.totals: list[str] = []
        self.body = [line for make in dice.sample([self.store, self.store, self.count], dice.pick(1, 2))
                     for line in make()]

    def iterations(self, call: int) -> list[Variables]:
        points = [self.arguments.calls[call]]
        for header in self.headers:
            points = [point | {header.name: index} for point in points for index in header.visits[call]]
        return points

    def term(self, header: Header, title: str) -> Expression:
        """Maps the index onto small numbers, often by arithmetic that wraps."""
        dice = self.dice
        index = cast(LONG, header.index) if header.type.is_floating else header.index
        if dice.chance(0.15):
            return dice.pick(binary(index, "&", constant(INT, 7 if len(self.headers) > 1 else 63)),
                             binary(cast(dice.pick(UNSIGNED, SIZE, NARROW[1]), index), "%", constant(INT, 7)))
        if dice.chance(0.1):
            index = cast(dice.choice(INTEGERS), index)
        lowest = [min(indices, default=0) for indices in header.visits]
        if dice.chance(0.15):
            highest: list[Number] = [int(max(indices, default=0)) for indices in header.visits]
            return binary(self.arguments.operand(title, header.like_index(), highest), "-", index)
        margin, sign = dice.pick(0, 0, 1), dice.pick("+", "-")
        if all(0 <= low < 4 for low in lowest) and dice.chance(0.5):
            return index
        shifts: list[Number] = [(int(low) - margin) * (1 if sign == "-" else -1) for low in lowest]
        moved = binary(index, sign, self.arguments.operand(title, dice.choice([index.type] + INTEGERS), shifts))
        return cast(dice.choice(NARROW + [UNSIGNED, INT]), moved) if dice.chance(0.12) else moved

    def element(self, array: str) -> str:
        for _ in range(20):
            try:
                terms = [self.term(header, f"{array}_{header.name}") for header in self.headers]
                subscript = terms[0] if len(terms) == 1 else binary(binary(terms[0], "*", constant(INT, 8)), "+",
                                                                    terms[1])
                touched = [[int(subscript.of(point)) for point in self.iterations(call)] for call in range(CALLS)]
                require(not subscript.type.is_floating and all(0 <= at < LENGTH for each in touched for at in each))
                self.touched[array] = touched
                return f"{array}[{subscript.text}]"
            except Invalid:
                pass
        raise Invalid

    def store(self) -> list[str]:
        array = "b" if "a" in self.touched else "a"
        target = self.element(array)
        self.is_independent &= all(len(set(each)) == len(each) for each in self.touched[array])
        value = self.dice.pick("1", f"(long){self.headers[-1].name} % 100", "")
        if not value:
            value = self.element(f"{array}_source")
        return [f"{target} {self.dice.pick('=', '+=', '+=')} {value};"]

    def count(self) -> list[str]:
        self.totals = ["count"]
        require(not self.headers[0].type.is_floating)
        return [self.dice.pick("count++;", f"count += {self.headers[0].name} % 1000;")]

    def data_clauses(self) -> str:
        return "".join(f" copy({array}[0:{LENGTH}])" for array in self.touched)

    def directives(self) -> tuple[str, list[str | None], bool]:
        """The construct, each loop's clauses or None, and whether the standard allows those on these headers."""
        dice, depth = self.dice, len(self.headers)
        kind = dice.pick("kernels", "kernels", "kernels", "parallel", "parallel", "serial")
        is_canonical = all(header.is_canonical for header in self.headers)
        # An index that is declared outside is private under a directive, and shared without one.
        marks: list[str | None] = [dice.pick(None, None, None, " seq") for _ in self.headers]
        if (is_canonical and dice.chance(0.6)) or dice.chance(0.2):
            outer = dice.pick("", " gang", " independent", " auto") if self.is_independent else " auto"
            if depth > 1:
                marks[1] = dice.pick(None, " seq", " vector" if self.is_independent and outer != " auto" else None)
                if marks[1] is None and dice.chance(0.7):
                    outer += dice.pick(" collapse(2)", " collapse(2)", " tile(2, 4)")
            marks[0] = outer
        if self.totals and marks[0] not in (None, " seq"):
            marks = [mark if mark is None else mark + " reduction(+: count)" for mark in marks]
        return kind, marks, is_canonical or marks[0] in (None, " seq")


def make(seed: int, dice: Dice) -> Program:
    nest = Nest(dice)
    kind, marks, is_allowed = nest.directives()
    has_clauses = dice.chance(0.65)
    outer = [header for header in nest.headers if not header.is_declared]
    is_shown = all(mark is None for mark in marks)
    shown = nest.totals + [header.name for header in outer if is_shown]
    clauses = nest.data_clauses() * has_clauses + "".join(f" copy({name})" for name in shown if kind != "kernels")
    clauses += " num_gangs(1)" * (kind == "parallel" and (marks[0] is None or " seq" in marks[0] or "auto" in marks[0]))
    if not is_shown and any(header in outer for header in nest.headers[1:]):
        require(marks[1] is not None or "(2" in (marks[0] or ""))
    loops = [line for header, mark in zip(nest.headers, marks)
             for line in [f"#pragma acc loop{mark}"] * (mark is not None) + [header.line()]]
    body = [*(f"{header.type.name} {header.name} = 5;" for header in outer), "long count = 0;",
            f"#pragma acc {kind}{clauses}", *loops, *nest.body, *["}"] * len(marks),
            *(f'show_number("{name}", {name});' for name in shown)]
    types = nest.arguments.types
    parameters = [f"long *{array}" for array in nest.touched] + [f"{type.name} {name}" for name, type in types.items()]
    calls = []
    for number, call in enumerate(nest.arguments.calls):
        # Each array ends at the last element touched, unless a clause names more of it.
        lengths = {array: LENGTH if has_clauses else max(touched[number], default=0) + 1
                   for array, touched in nest.touched.items()}
        values = [*lengths, *(type.literal(call[name]) for name, type in types.items())]
        calls += ["{", *(line for array, length in lengths.items() for line in [
            f"long *{array} = allocate({length} * sizeof(long), {dice.choice(PLACEMENTS)});",
            f"for (int i = 0; i < {length}; i++) {array}[i] = i;"]), f"nest$({', '.join(values)});",
            *(f"SHOW({array}[0], {length});" for array, length in lengths.items() if "source" not in array), "}"]
    program = writing.program(seed, writing.function(f"void nest$({', '.join(parameters) or 'void'})", body), calls)
    if not is_allowed:
        program.may_stop = dict.fromkeys(Device, "a loop directive is on a loop that cannot be counted")
    elif nest.touched and not has_clauses:
        program.may_stop = dict.fromkeys(WITH_OWN_MEMORY, NO_CLAUSE)
    return program
