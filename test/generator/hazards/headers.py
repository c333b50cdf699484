"""Random loop headers, whose index, limit and step have any types and lie near the edges of those."""
from dataclasses import dataclass, field

from .arithmetic import (DOUBLE, FLOAT, INT, LONG, NARROW, SIZE, UNSIGNED, Expression, Number, Type, Variables, binary,
                         cast, constant, variable)
from .writing import Dice, require

CALLS, MOST_TRIPS = 3, 300
INTEGERS = [INT, INT, UNSIGNED, UNSIGNED, LONG, SIZE, SIZE]
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
# An index that is a pointer points into this array.
GRID, GRID_LENGTH = "grid$", 64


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
    """`for (i = start; i < limit; i += step)` and its relatives. An inner one may depend on the outer index."""
    start: Expression
    limit: Expression
    # For each call, the variables at the top of each iteration.
    points: list[list[Variables]]

    def __init__(self, name: str, arguments: Arguments, longest: int, outer: "Header | None") -> None:
        self.name, self.arguments, self.dice = name, arguments, arguments.dice
        dice = self.dice
        self.is_pointer = dice.chance(0.08)
        self.type = LONG if self.is_pointer else dice.choice(
            NARROW if dice.chance(0.15) else [FLOAT, DOUBLE] if dice.chance(0.04) else INTEGERS)
        self.index = Expression(f"({name} - {GRID})" if self.is_pointer else name, self.type, lambda known: known[name])
        self.is_declared = dice.chance(0.8) or self.is_pointer
        # Whether the standard allows a loop directive on it (2.9).
        self.is_canonical = not self.type.is_floating
        self.choose_bounds(longest)
        self.is_triangular = outer is not None and dice.chance(0.35)
        if outer and self.is_triangular:
            moved = binary(outer.index, dice.pick("+", "-"), constant(INT, 1)) if dice.chance(0.4) else outer.index
            self.start, self.limit = dice.pick((moved, self.limit), (self.start, moved))
        require(not self.is_pointer or not (self.start.type.is_floating or self.limit.type.is_floating))
        self.choose_test()
        self.choose_advance()
        # A statement at the end of the body that changes the loop's own variables, and its effect.
        self.meddling, self.effect = "", dict[str, Expression]()
        self.steps_in_test = False
        if not self.is_pointer and not self.type.is_floating and dice.chance(0.12):
            self.make_uncountable(may_change_limit=longest > 10)
        enclosing = outer.points if outer else [[{}] for _ in arguments.calls]
        self.points = [[point for known in each for point in self.simulate(call | known)]
                       for call, each in zip(arguments.calls, enclosing)]
        require(any(len(points) > 1 for points in self.points))

    def like_index(self) -> Type:
        return self.type if self.dice.chance(0.65) else self.dice.choice(INTEGERS)

    def choose_edge(self) -> int:
        if self.is_pointer or self.dice.chance(0.55):
            return 0
        return self.dice.pick(self.type.least(), self.type.most(), self.type.most(), 1 << 24, 1 << 31, 1 << 32, 1 << 53)

    def choose_bounds(self, longest: int) -> None:
        dice = self.dice
        is_fixed, step = dice.chance(0.25), dice.pick(1, -1) * dice.pick(1, 1, 1, 1, 2, 3, 7)
        flips = not is_fixed and dice.chance(0.25)
        self.steps = [step * (dice.pick(1, -1) if flips else 1) for _ in range(CALLS)]
        trips = [dice.pick(0, 1, 2, *[dice.randint(3, longest)] * 5) for _ in range(CALLS)]
        spans = [(max(trips) if is_fixed else count) * own for count, own in zip(trips, self.steps)]
        # Either the first index or the last lies at the edge.
        edge, ends_there = self.choose_edge(), dice.chance(0.5)
        near = edge + dice.pick(0, 0, 0, 1, -1, 3)
        starts = [near - (span - own if (own < 0 if edge == 0 else ends_there) else 0)
                  for span, own in zip(spans, self.steps)]
        self.start = self.arguments.operand(f"{self.name}_start", self.like_index(), list(starts))
        self.relation = dice.pick("!=", *(("<", "<", "<=") if step > 0 or dice.chance(0.2) else (">", ">=")))
        is_inclusive = self.relation in ("<=", ">=")
        limits: list[Number] = [start + span - is_inclusive * own // abs(own)
                                for start, span, own in zip(starts, spans, self.steps)]
        if self.relation[0] == "<" and min(self.steps) < 0:
            # As in `for (size_t i = n - 1; i < n; i--)`, which ends when the index wraps.
            limits = [max(limit, start + 1) for limit, start in zip(limits, starts)]
        type = dice.pick(FLOAT, DOUBLE) if dice.chance(0.15) else self.like_index()
        fraction = dice.pick(0, 0, 0.5, -0.25) if type.is_floating and self.relation != "!=" else 0
        shift = dice.pick(*[0] * 8, 1, -1, 2)
        self.limit = self.arguments.operand(f"{self.name}_limit", type, [each + shift + fraction for each in limits])
        self.limit = binary(self.limit, "-", constant(INT, shift)) if shift else self.limit

    def choose_test(self) -> None:
        left, right = self.index, self.limit
        if not self.is_pointer and self.dice.chance(0.06):
            left, self.is_canonical = binary(left, "+", constant(INT, self.dice.pick(1, -1))), False
        is_mirrored = self.dice.chance(0.12)
        self.test = binary(right, MIRRORED[self.relation], left) if is_mirrored else binary(left, self.relation, right)
        self.test_text = (f"{self.name} {self.relation} {GRID} + {right.text}" if self.is_pointer else
                          self.test.text[1:-1])

    def choose_advance(self) -> None:
        dice, name = self.dice, self.name
        sign = dice.pick("+", "-") if dice.chance(0.3) else "+" if self.steps[0] > 0 else "-"
        type = dice.pick(INT, LONG) if self.is_pointer else dice.pick(INT, INT, INT, self.type,
                                                                      dice.choice(INTEGERS + NARROW))
        step = self.arguments.operand(f"{name}_step", type, [own if sign == "+" else -own for own in self.steps])
        self.next = cast(self.type, binary(self.index, sign, step))
        forms = [f"{name} {sign}= {step.text}"] * 3 + [f"{name} = {name} {sign} {step.text}"]
        forms += [f"{name} = {step.text} + {name}"] * (sign == "+")
        forms += [f"{name}{sign}{sign}", f"{sign}{sign}{name}"] * 6 * (step.text == "1")
        self.advance = dice.choice(forms)

    def make_uncountable(self, may_change_limit: bool) -> None:
        """The loop then only looks as if its header gave its count."""
        name, limit, one = self.name, f"{self.name}_limit", constant(INT, 1)
        self.is_canonical = False
        form = self.dice.pick("index", "limit", "double", "test")
        if form == "index":
            self.meddling = f"{name} += {name} & 1;"
            self.effect = {name: cast(self.type, binary(self.index, "+", binary(self.index, "&", one)))}
        elif form == "limit":
            require(may_change_limit and limit in self.arguments.types)
            type = self.arguments.types[limit]
            self.meddling = self.dice.pick(f"{limit}--;", f"{{ {type.name} *p = &{limit}; *p -= 1; }}")
            self.effect = {limit: cast(type, binary(variable(limit, type), "-", one))}
        elif form == "double":
            self.advance, self.next = f"{name} += {name}", cast(self.type, binary(self.index, "+", self.index))
        else:
            self.steps_in_test, self.advance = True, ""
            self.test, self.test_text = binary(self.index, self.relation, self.limit), (
                f"{name}-- {self.relation} {self.limit.text}")
            self.next = cast(self.type, binary(self.index, "-", one))

    def simulate(self, enclosing: Variables) -> list[Variables]:
        """The variables at the top of each iteration."""
        points: list[Variables] = []
        known = enclosing | {self.name: self.type.convert(self.start.of(enclosing))}
        while self.test.of(known):
            if self.steps_in_test:
                known[self.name] = self.next.of(known)
            points.append(dict(known))
            require(len(points) <= MOST_TRIPS)
            known |= {name: value.of(known) for name, value in self.effect.items()}
            if not self.steps_in_test:
                known[self.name] = self.next.of(known)
        if self.steps_in_test:
            self.next.of(known)
        indices = [point[self.name] for point in [*points, known]]
        if self.is_pointer:
            require(all(0 <= at < GRID_LENGTH for at in [*indices, self.start.of(known), self.limit.of(known)]))
        # The index of a parallel loop moves one way, towards its limit.
        rises = {after > before for before, after in zip(indices, indices[1:])}
        self.is_canonical &= len(rises) < 2 if self.relation == "!=" else rises <= {self.relation[0] == "<"}
        return points

    def line(self) -> str:
        start = f"long *{self.name} = {GRID} + " if self.is_pointer else (
            f"{self.type.name} " * self.is_declared + f"{self.name} = ")
        return f"for ({start}{self.start.text}; {self.test_text}; {self.advance}) {{"
