"""Programs about trip counts, and about subscripts that wrap.

A program is one function, called with three sets of arguments. The generator runs each loop by C's rules, to be sure
that it ends, and to learn which directives the standard allows on it. The sequential build gives the right result.
"""
from programs import WITH_OWN_MEMORY, Device, Program

from . import writing
from .arithmetic import INT, LONG, NARROW, SIZE, UNSIGNED, WRAPS, Expression, Number, binary, cast, constant
from .headers import GRID, GRID_LENGTH, INTEGERS, Arguments, Header
from .validity import NO_CLAUSE
from .writing import PLACEMENTS, Dice, Invalid, require

LENGTH = 64


class Nest:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.arguments = dice, Arguments(dice)
        self.wraps = dice.chance(0.1)
        for call in self.arguments.calls * self.wraps:
            call[WRAPS] = 1
        is_nested = dice.chance(0.4)
        self.headers = [Header("i", self.arguments, 6 if is_nested else 20, None)]
        if is_nested:
            self.headers.append(Header("j", self.arguments, 6, self.headers[0]))
        self.is_independent, self.counts = True, False
        # The elements that each call touches.
        self.touched: dict[str, list[list[int]]] = {}
        self.body = [make() for make in dice.sample([self.store, self.store, self.count], dice.pick(1, 2))]
        self.kind = dice.pick("kernels", "kernels", "kernels", "parallel", "parallel", "serial")
        self.marks = self.choose_marks()
        self.has_clauses = dice.chance(0.65)

    def term(self, header: Header, title: str) -> Expression:
        """Maps the index onto small numbers, often by arithmetic that wraps."""
        dice = self.dice
        index = cast(LONG, header.index) if header.type.is_floating else header.index
        if dice.chance(0.12):
            return dice.pick(binary(index, "&", constant(INT, 7 if len(self.headers) > 1 else 63)),
                             binary(cast(dice.pick(UNSIGNED, SIZE, NARROW[1]), index), "%", constant(INT, 7)))
        if dice.chance(0.1):
            index = cast(dice.choice(INTEGERS), index)
        visits = [[int(point[header.name]) for point in points] or [0] for points in header.points]
        if dice.chance(0.15):
            highest: list[Number] = [max(indices) for indices in visits]
            return binary(self.arguments.operand(title, header.like_index(), highest), "-", index)
        if all(0 <= min(indices) < 4 for indices in visits) and dice.chance(0.4):
            return index
        margin, sign = dice.pick(0, 0, 1), dice.pick("+", "-")
        shifts: list[Number] = [(min(indices) - margin) * (1 if sign == "-" else -1) for indices in visits]
        moved = binary(index, sign, self.arguments.operand(title, dice.choice([index.type] + INTEGERS), shifts))
        return cast(dice.choice(NARROW + [UNSIGNED, INT]), moved) if dice.chance(0.12) else moved

    def element(self, array: str) -> str:
        for _ in range(10):
            try:
                subscript, *inner = (self.term(header, f"{array}_{header.name}") for header in self.headers)
                for column in inner:
                    subscript = binary(binary(subscript, "*", constant(INT, 8)), "+", column)
                touched = [[int(subscript.of(call | point)) for point in points]
                           for call, points in zip(self.arguments.calls, self.headers[-1].points)]
                require(not subscript.type.is_floating and all(0 <= at < LENGTH for each in touched for at in each))
                self.touched[array] = touched
                return f"{array}[{subscript.text}]"
            except Invalid:
                pass
        raise Invalid

    def store(self) -> str:
        array = "b" if "a" in self.touched else "a"
        target = self.element(array)
        self.is_independent &= all(len(set(each)) == len(each) for each in self.touched[array])
        require(self.is_independent or self.dice.chance(0.3))
        value = self.dice.pick("1", f"(long){self.headers[-1].index.text} % 100", "") or self.element(f"{array}_source")
        return f"{target} {self.dice.pick('=', '+=', '+=')} {value};"

    def count(self) -> str:
        self.counts = True
        return self.dice.pick("count++;", f"count += (long){self.headers[-1].index.text} % 1000;")

    def choose_marks(self) -> list[str | None]:
        """Each loop's clauses, or None if it has no directive."""
        dice, inner = self.dice, self.headers[-1]
        marks: list[str | None] = [dice.pick(None, None, None, " seq") for _ in self.headers]
        # A few loops get a directive that the standard forbids, and that a compiler must refuse or get right.
        if not dice.chance(0.6 if all(header.is_canonical for header in self.headers) else 0.15):
            return marks
        outer = dice.pick("", " gang", " independent", " auto") if self.is_independent else " auto"
        if len(marks) > 1:
            marks[1] = dice.pick(None, " seq", " vector" if outer == " gang" else None)
            if marks[1] is None and not inner.is_triangular and not self.headers[0].meddling and dice.chance(0.7):
                outer += dice.pick(" collapse(2)", " collapse(2)", " tile(2, 4)")
            else:
                require(marks[1] or inner.is_declared)
        marks[0] = outer
        return [mark if mark is None else mark + " reduction(+: count)" * self.counts for mark in marks]

    def is_allowed(self) -> bool:
        return self.marks[0] in (None, " seq") or all(header.is_canonical for header in self.headers)

    def loops(self) -> list[str]:
        lines = self.body
        for header, mark in reversed(list(zip(self.headers, self.marks))):
            lines = [*[f"#pragma acc loop{mark}"] * (mark is not None), header.line(), *lines,
                     *[header.meddling] * bool(header.meddling), "}"]
        return lines

    def function(self) -> list[str]:
        outside = [header for header in self.headers if not header.is_declared]
        # A directive makes its loop's index private.
        shown = ["count"] * self.counts + [header.name for header in outside if set(self.marks) == {None}]
        clauses = "".join(f" copy({array}[0:{LENGTH}])" for array in self.touched if self.has_clauses)
        clauses += "".join(f" copy({name})" for name in shown if self.kind != "kernels")
        is_redundant = self.marks[0] is None or self.marks[0].startswith((" seq", " auto"))
        clauses += " num_gangs(1)" * (self.kind == "parallel" and is_redundant)
        parameters = [*(f"long *{array}" for array in self.touched),
                      *(f"{type.name} {name}" for name, type in self.arguments.types.items())]
        signature = f"({', '.join(parameters) or 'void'})"
        declarations = [*(f"{header.type.name} {header.name} = 5;" for header in outside), "long count = 0;"]
        work, routine = self.loops(), []
        if (self.kind == "parallel" and self.has_clauses and not shown and
                not any(header.is_pointer for header in self.headers) and self.dice.chance(0.6)):
            routine = ["#pragma acc routine gang",
                       *writing.function(f"static void loops${signature}", declarations + work)]
            work, declarations = [f"loops$({', '.join([*self.touched, *self.arguments.types])});"], []
            clauses += " num_gangs(3)" * (not is_redundant)
        return routine + writing.function(f"void nest${signature}", [
            *declarations, f"#pragma acc {self.kind}{clauses}", *work,
            *(f'show_number("{name}", {name});' for name in shown)])

    def call(self, number: int) -> list[str]:
        """Each array ends at the last element touched, unless a clause names more of it."""
        lengths = {array: LENGTH if self.has_clauses else max(touched[number], default=0) + 1
                   for array, touched in self.touched.items()}
        known = self.arguments.calls[number]
        values = [*lengths, *(type.literal(known[name]) for name, type in self.arguments.types.items())]
        lines = [line for array, length in lengths.items() for line in [
            f"long *{array} = allocate({length} * sizeof(long), {self.dice.choice(PLACEMENTS)});",
            f"for (int i = 0; i < {length}; i++) {array}[i] = i;"]]
        return ["{", *lines, f"nest$({', '.join(values)});",
                *(f"SHOW({array}[0], {length});" for array, length in lengths.items() if "source" not in array), "}"]


def make(seed: int, dice: Dice) -> Program:
    nest = Nest(dice)
    program = writing.program(seed, [f"static long {GRID}[{GRID_LENGTH}];", *nest.function()],
                              [line for number in range(len(nest.arguments.calls)) for line in nest.call(number)])
    program.flags = ("-fwrapv",) * nest.wraps
    if not nest.is_allowed():
        program.may_stop = dict.fromkeys(Device, "a loop directive is on a loop that cannot be counted")
    elif nest.touched and not nest.has_clauses:
        program.may_stop = dict.fromkeys(WITH_OWN_MEMORY, NO_CLAUSE)
    return program
