"""Random statements over a program's objects. Each has its text, and can run on the model of memory."""
from collections.abc import Callable
from dataclasses import dataclass

from .objects import COUNT, DATA, ELEMENT, FLAGS, FLAGS_LENGTH, Name, Shape
from .places import OUTER, ZERO, Place, Places, Run, Touch, Value
from .writing import require


@dataclass
class Statement:
    lines: list[str]
    run: Callable[[Run], None]
    # A `for` loop, which can take a directive.
    is_loop: bool = False
    leaves_early: bool = False
    # Running it clears this if two iterations meet in a cell that one of them writes.
    is_independent: bool = True
    # A scalar that the loop only adds to, and that does not count against its independence.
    total: Name | None = None


def are_independent(touches: list[Touch]) -> bool:
    writers = {touch.cell: touch.iteration for touch in touches if touch.is_write}
    return all(writers.get(touch.cell, touch.iteration) == touch.iteration for touch in touches)


def block(opening: str, statements: list[Statement]) -> Statement:
    def run_all(run: Run) -> None:
        for statement in statements:
            statement.run(run)
    return Statement([opening, *(line for statement in statements for line in statement.lines), "}"], run_all)


class Writer:
    def __init__(self, places: Places) -> None:
        self.places, self.dice, self.odd = places, places.dice, places.odd
        # The pointers that the statements change.
        self.moved: list[Name] = []

    def distance(self, one: Name, other: Name) -> Value:
        is_comparison = self.dice.chance(0.3)

        def of(run: Run) -> int:
            first, second = one.base(run.memory), other.base(run.memory)
            require(run.objects.array_at(first) is run.objects.array_at(second))
            run.distances.append((first, second))
            return int(first == second) if is_comparison else (first - second) // one.width + 30
        return Value(f"({one.text} == {other.text})" if is_comparison else f"({one.text} - {other.text} + 30)", of)

    def condition(self) -> Value:
        """A test that some iterations fail. Those need not have the elements that the code under it touches."""
        dice, places = self.dice, self.places
        first, last = min(places.points)[0], max(places.points)[0]
        if dice.chance(0.25):
            tested, parity = places.access(), dice.pick(0, 1)
            return Value(f"(int){tested.load} % 2 == {parity}", lambda run: tested.read(run) % 2 == parity)
        if dice.chance(0.25):
            return places.steering(FLAGS, OUTER).value()
        return dice.pick(Value(f"i > {dice.number(first)}", lambda run: run.i > first),
                         Value(f"i != {dice.number(last)}", lambda run: run.i != last),
                         Value(f"i + 1 < {dice.number(last)}", lambda run: run.i + 1 < last),
                         Value("i % 2", lambda run: run.i % 2), Value("i * i < 5", lambda run: run.i * run.i < 5))

    def under(self, test: Value) -> Callable[[], None]:
        """Narrows the points to those that pass the test. The result restores them."""
        places, points, was_guarded = self.places, self.places.points, self.places.is_guarded
        places.points = [point for point, passes in zip(points, places.probe(test)) if passes]
        places.is_guarded = True
        require(places.points)

        def restore() -> None:
            places.points, places.is_guarded = points, was_guarded
        return restore

    def conditional_load(self) -> Value:
        test = self.condition()
        restore = self.under(test)
        source = self.places.access()
        restore()
        if self.dice.chance(0.3):
            return Value(f"({test.text} && {source.load} > 40)", lambda run: test.of(run) and source.read(run) > 40)
        return Value(f"({test.text} ? {source.load} : 1)", lambda run: source.read(run) if test.of(run) else 1)

    def terms(self, target: Place) -> list[Value]:
        dice, places = self.dice, self.places
        sources = [places.access() for _ in range(dice.pick(0, 1, 1, 1, 2))]
        terms = [source.value() for source in sources]
        terms += [OUTER, places.constant(dice.randint(1, 9))][dice.chance(0.5):]
        for other in [source.name for source in sources if source.name is not target.name]:
            arrays = {places.objects.array_at(name.base(places.memory)) for name in (other, target.name)}
            if len(arrays) == 1 and not other.is_scalar and not target.name.is_scalar and self.odd("distance", 2):
                terms.append(self.distance(target.name, other))
        if self.odd("conditional load", 0.4):
            terms.append(self.conditional_load())
        if self.odd("null pointer", 0.1):
            terms.append(Value("(absent$ ? absent$[i] : 0)", ZERO.of))
        return terms

    def by_address(self, target: Place) -> Statement:
        """A store that is not an assignment to a subscripted name."""
        other = self.places.access()
        require(other.is_lvalue() and not other.name.root.is_const and not target.name.root.is_const)
        target.is_plain = other.is_plain = False
        if self.dice.pick(True, False):
            return Statement([f"memmove(&{target.load}, &{other.load}, sizeof({ELEMENT}));"],
                             lambda run: target.write(run, other.read(run)))
        # validity.py judges a pointer by the accesses that run, so both must.
        require(len({i % 2 for i, _ in self.places.points}) == 2)
        return Statement([f"*(i % 2 ? &{target.load} : &{other.load}) = 7;"],
                         lambda run: (target if run.i % 2 else other).write(run, 7))

    def assignment(self) -> Statement:
        target = self.places.access()
        if target.is_lvalue() and self.odd("store by address", 0.3):
            return self.by_address(target)
        terms = self.terms(target)
        value = " + ".join(term.text for term in terms)
        text = target.store.format(value)
        if self.dice.chance(0.35):
            terms.append(target.value())
            is_compound = target.is_lvalue() and self.dice.chance(0.6)
            text = f"{target.load} += {value};" if is_compound else target.store.format(f"{target.load} + {value}")
        return Statement([text], lambda run: target.write(run, sum(term.of(run) for term in terms)))

    def conditional(self) -> Statement:
        test = self.condition()
        restore = self.under(test)
        body = block(f"if ({test.text}) {{", [self.assignment()])
        restore()
        return Statement(body.lines, lambda run: body.run(run) if test.of(run) else None)

    def inner_loop(self) -> Statement:
        places, points, was_guarded = self.places, self.places.points, self.places.is_guarded
        limit = self.dice.pick(*[places.constant(self.dice.pick(2, 3, 4))] * 3, OUTER)
        if self.odd("limit in memory"):
            limit, places.is_guarded = places.count(), True
        places.points = [(i, j) for (i, _), count in zip(points, places.probe(limit)) for j in range(count)]
        require(places.points)
        body = block(f"for (int j = 0; j < {limit.text}; j++) {{", [self.assignment()])
        places.points, places.is_guarded = points, was_guarded

        def run_loop(run: Run) -> None:
            for run.j in range(limit.of(run)):
                body.run(run)
            run.j = 0
        return Statement(body.lines, run_loop)

    def iteration_part(self) -> Statement:
        if self.odd("condition", 0.7):
            return self.conditional()
        return self.inner_loop() if self.odd("inner loop") else self.assignment()

    def total(self) -> Name | None:
        scalars = [name for name in self.places.names if name.role == DATA and name.root.shape is Shape.SCALAR]
        return self.dice.choice(scalars) if scalars else None

    def reduction(self, total: Name) -> Statement:
        self.places.used.append(total)
        target, source = Place(total, ZERO.of, total.text, "", True, is_reduction=True), self.places.access()
        return Statement([f"{total.text} += {source.load};"],
                         lambda run: target.write(run, target.read(run) + source.read(run)))

    def guard(self, stop: int) -> tuple[Value, str]:
        """A test that skips the iterations from some point on, or leaves the loop there."""
        jump = self.dice.pick("break", "continue")
        if self.dice.chance(0.5):
            return self.places.steering(FLAGS, OUTER).value(), jump
        end = self.places.count() if self.dice.chance(0.5) else self.places.constant(stop)
        return Value(f"i < {end.text}", lambda run: run.i < end.of(run)), jump

    def header(self, start: int, limit: Value, step: int, is_reversible: bool) -> tuple[str, int]:
        """Its text, and its direction."""
        type = self.dice.pick("int", "int", "int", "long")
        if step == 1 and is_reversible and self.odd("descending loop", 0.7):
            return f"for ({type} i = {limit.text} - 1; i >= {start}; i--) {{", -1
        test = f"i < {limit.text}" if not self.odd("inclusive limit") else f"i <= {limit.text} - 1"
        return f"for ({type} i = {start}; {test}; {'i++' if step == 1 else 'i += ' + self.dice.number(step)}) {{", 1

    def loop(self) -> Statement:
        dice, places = self.dice, self.places
        start, step = dice.pick(0, 0, 0, 1), dice.pick(2, 3, 4) if self.odd("stride") else 1
        room = len(places.window(dice.among(places.data)))
        stop = start + step * dice.pick(2, 3, 4)
        if dice.uses("whole array", 0.3):
            start, stop = 0, max(1, room)
        places.points, places.is_guarded, places.preamble = [(0, 0)], False, []
        limit, goes_on, jump = places.constant(stop), None, ""
        if self.odd("limit in memory", 0.8):
            limit, places.is_guarded = places.count(), True
        elif self.odd("guard", 0.8):
            limit, (goes_on, jump) = places.constant(FLAGS_LENGTH), self.guard(stop)
        places.points = [(i, 0) for i in range(start, places.probe(limit)[0], step)]
        require(places.points)
        if goes_on:
            self.under(goes_on)
            limit = places.constant(100000) if jump == "break" and dice.chance(0.5) else limit
        heading, direction = self.header(start, limit, step, not goes_on)
        total = self.total() if places.on_device and self.odd("reduction") else None
        body = block(heading, [self.iteration_part() for _ in range(dice.pick(1, 1, 2))] +
                     ([self.reduction(total)] if total else []))

        def run_loop(run: Run) -> None:
            before = len(run.touches)
            for run.i in range(start, limit.of(run), step)[::direction]:
                if not goes_on or goes_on.of(run):
                    body.run(run)
                elif jump == "break":
                    break
            others = [touch for touch in run.touches[before:] if not touch.is_reduction]
            require(not total or all(touch.cell not in total.cells for touch in others))
            made.is_independent &= are_independent(others)
            # C reads the limit again after each iteration.
            require(not any(touch.is_write and touch.name.role != DATA for touch in run.touches[before:]))
        body.lines[1:1] = places.preamble + ([f"if (!({goes_on.text})) {jump};"] if goes_on else [])
        made = Statement(body.lines, run_loop, True, jump == "break", total=total)
        return made

    def walking_loop(self) -> Statement:
        """A pointer steps through an array, in a loop that has no directive."""
        places = self.places
        name = self.dice.among([name for name in places.data if not name.is_scalar and name.width == 1])
        window = places.window(name)
        require(window and not name.root.is_const)
        places.used.append(name)
        places.points, places.is_guarded, places.preamble = [(i, 0) for i in range(len(window))], True, []
        target = Place(name, lambda run: window.start + run.i, "*w", "", False)
        terms = self.terms(target)

        def run_loop(run: Run) -> None:
            for run.i in range(len(window)):
                target.write(run, sum(term.of(run) for term in terms))
        first, end = (f"{name.text} + {self.dice.number(offset)}" for offset in (window.start, window.stop))
        value = " + ".join(term.text for term in terms)
        loop = self.dice.pick([f"for ({ELEMENT} *w = {first}; w < {end}; w++) {{", f"int i = w - ({first});",
                               *places.preamble, f"*w = {value};", "}"],
                              [f"{ELEMENT} *w = {first};", f"for (int i = 0; i < {len(window)}; i++) {{",
                               *places.preamble, f"*w++ = {value};", "}"])
        return Statement(["{", *loop, "}"], run_loop)

    def single(self) -> Statement:
        """An assignment outside any loop, to an element or to an int that later loops may use."""
        places = self.places
        places.points, places.is_guarded, places.preamble = [(0, 0)], False, []
        if any(name.role == COUNT for name in places.names) and self.dice.chance(0.5):
            count, value = places.steering(COUNT, ZERO), places.constant(self.dice.randint(1, 6))
            inner = Statement([count.store.format(value.text)], lambda run: count.write(run, value.of(run)))
        else:
            inner = self.assignment()

        def run_once(run: Run) -> None:
            run.i = 0
            inner.run(run)
        return Statement(["{", "const int i = 0;", *places.preamble, *inner.lines, "}"], run_once)

    def pointer_change(self) -> Statement:
        pointers = [name for name in self.places.data
                    if name.root.shape is Shape.POINTER and name.width == 1 and not name.is_attachable()
                    and not name.mapping]
        one = self.dice.among([name for name in pointers if name in self.places.used or not self.places.on_device])
        other = self.dice.choice(pointers)
        self.moved += [one, other]
        text = f"{one.text}++;" if one is other else (
            f"{{ {ELEMENT} *t = {one.text}; {one.text} = {other.text}; {other.text} = t; }}")
        if one.root.is_global and other.root.is_global and self.dice.chance(0.7):
            text = self.places.routine("void", f"move_{one.text}_{other.text}", "void", text, None) + "();"
        elif one is not other and self.dice.chance(0.4):
            swap = self.places.routine("void", "swap", f"{ELEMENT} **p, {ELEMENT} **q",
                                       f"{ELEMENT} *t = *p; *p = *q; *q = t;", [])
            text = f"{swap}(&{one.text}, &{other.text});"

        def change(run: Run) -> None:
            first, second = one.base(run.memory), other.base(run.memory)
            require(one is not other or first + 1 in run.objects.array_at(first).cells)
            run.memory.host[one.cells.start] = second
            run.memory.host[other.cells.start] = first + (one is other)
        return Statement([text], change)
