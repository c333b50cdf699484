"""Random statements over a program's objects. Each has its text, and can run on the model of memory."""
from collections.abc import Callable
from dataclasses import dataclass, field

from .memory import Memory
from .objects import COUNT, DATA, ELEMENT, FLAGS, FLAGS_LENGTH, ORDER, ORDER_LENGTH, Name, Objects, Shape
from .writing import require

# Every type of element holds the whole numbers up to this one exactly.
LARGEST = 30000


@dataclass(frozen=True)
class Touch:
    name: Name
    base: int
    cell: int
    is_write: bool
    # A compiler can tell the cells from the loop's header and the subscript alone.
    is_plain: bool
    is_in_routine: bool
    iteration: int


@dataclass
class Run:
    objects: Objects
    memory: Memory
    on_device: bool
    firstprivate: list[Name] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    # The pairs of addresses that were subtracted.
    distances: list[tuple[int, int]] = field(default_factory=list)
    i: int = 0


@dataclass
class Value:
    text: str
    of: Callable[[Run], int]


@dataclass
class Place:
    name: Name
    subscript: Value
    load: str
    # With `{}` for the value.
    store: str
    is_plain: bool
    is_in_routine: bool = False

    def locate(self, run: Run, is_write: bool) -> tuple[int, bool]:
        """The cell, and whether the access is to the device's copy."""
        base = self.name.base(run.memory)
        cell, array = base + self.subscript.of(run), run.objects.array_at(base)
        is_private = self.name in run.firstprivate and not self.is_in_routine
        require(cell in array.cells and not (is_write and (is_private or array.root.is_const)))
        run.touches.append(Touch(self.name, base, cell, is_write, self.is_plain, self.is_in_routine, run.i))
        return cell, run.on_device and not is_private

    def read(self, run: Run) -> int:
        return run.memory.read(*self.locate(run, False))

    def write(self, run: Run, value: int) -> None:
        require(value <= LARGEST)
        cell, on_device = self.locate(run, True)
        run.memory.copy_of(cell, on_device)[cell] = value

    def value(self) -> Value:
        return Value(self.load, self.read)


@dataclass
class Statement:
    lines: list[str]
    run: Callable[[Run], None]
    is_loop: bool = False
    leaves_early: bool = False
    # Running it clears this if two iterations meet in a cell that one of them writes.
    is_independent: bool = True


def are_independent(touches: list[Touch]) -> bool:
    writers = {touch.cell: touch.iteration for touch in touches if touch.is_write}
    return all(writers.get(touch.cell, touch.iteration) == touch.iteration for touch in touches)


class Writer:
    """Writes the statements of one construct, or of one piece of host code."""

    def __init__(self, objects: Objects, memory: Memory, names: list[Name], on_device: bool, oddness: float) -> None:
        self.objects, self.dice, self.memory = objects, objects.dice, memory
        self.names, self.on_device, self.oddness = names, on_device, oddness
        data = [name for name in names if name.role == DATA]
        self.data = self.dice.sample(data, min(len(data), self.dice.pick(2, 3, 3, 4)))
        self.used: list[Name] = []
        self.moved: list[Name] = []
        # Each routine's definition, and what a second file needs to hold it if it can.
        self.routines: dict[str, tuple[str, list[str] | None]] = {}
        self.indices, self.is_guarded, self.preamble = range(1), False, list[str]()

    def odd(self, share: float = 1) -> bool:
        return self.dice.chance(self.oddness * share)

    def constant(self, value: int) -> Value:
        return Value(self.dice.number(value), lambda run: value)

    def routine(self, result: str, title: str, parameters: str, body: str, needs: list[str] | None) -> str:
        title = "".join(letter for letter in title if letter.isalnum() or letter == "_") + "$"
        self.routines[f"{result} {title}({parameters})"] = body, needs
        return title

    def place(self, name: Name, subscript: Value, is_plain: bool = True) -> Place:
        self.used.append(name)
        type, index, is_plain = name.type(), subscript.text, is_plain and not self.is_guarded
        if name.root.is_global and self.odd(1.5):
            needs = [name.root.external] if name.root.external else None
            get = self.routine(type, f"get_{name.text}", "int i", f"return {name.element('i')};", needs)
            put = "" if name.root.is_const else self.routine(
                "void", f"put_{name.text}", f"int i, {type} x", f"{name.element('i')} = x;", needs)
            return Place(name, subscript, f"{get}({index})", f"{put}({index}, {{}});", False, True)
        if not name.is_scalar and self.odd(0.4):
            get = self.routine(type, f"load_{name.role}", f"const {type} *p, int i", "return p[i];", [])
            put = self.routine("void", f"store_{name.role}", f"{type} *p, int i, {type} x", "p[i] = x;", [])
            return Place(name, subscript, f"{get}({name.text}, {index})", f"{put}({name.text}, {index}, {{}});", False)
        text = name.element(index)
        if not name.is_scalar and self.odd(0.3):
            text = f"*({name.text} + ({index}))"
        elif not name.is_scalar and self.odd(0.3):
            text, is_plain = f"q{len(self.preamble)}[{index}]", False
            self.preamble.append("const " * name.root.is_const + f"{type} *q{len(self.preamble)} = {name.text};")
        return Place(name, subscript, text, text + " = {};", is_plain)

    def steering(self, role: str, subscript: Value) -> Place:
        return self.place(self.dice.among([name for name in self.names if name.role == role]), subscript)

    def count(self) -> tuple[Value, int]:
        """An int in memory, and its value for now."""
        place = self.steering(COUNT, Value("0", lambda run: 0))
        return place.value(), self.memory.read(place.name.base(self.memory), self.on_device)

    def window(self, name: Name) -> range:
        """The cells to aim at: often those of one mapping, so that the access is likely to be valid."""
        base = name.base(self.memory)
        cells = self.objects.array_at(base).cells
        mappings = self.memory.mappings(cells)
        if mappings and self.dice.chance(0.85):
            chosen = self.dice.choice(mappings).cells
            cells = range(max(cells.start, chosen.start), min(cells.stop, chosen.stop))
        return cells if self.odd(0.3) else range(max(cells.start, base), cells.stop)

    def access(self) -> Place:
        name = self.dice.among(self.data)
        if name.is_scalar:
            return self.place(name, Value("0", lambda run: 0))
        window, first, last = self.window(name), self.indices[0], self.indices[-1]
        term, lowest, span = Value("i", lambda run: run.i), first, last - first
        is_indirect = first >= 0 and last < ORDER_LENGTH and self.odd()
        if is_indirect:
            term, lowest, span = self.steering(ORDER, term).value(), 0, ORDER_LENGTH - 1
        scale = self.dice.pick(2, 3, -1, 0) if self.odd() else 1
        scale = scale if abs(scale) * span < len(window) else int(span < len(window))
        require(window and (scale or len(window) == 1 or self.odd()))
        room = len(window) - 1 - abs(scale) * span
        start = window.start + self.dice.pick(0, room, self.dice.randint(0, room)) - name.base(self.memory)
        offset = start - min(scale * lowest, scale * (lowest + span))
        text = term.text if scale == 1 else f"{self.dice.number(scale)} * {term.text}"
        shift = self.constant(offset)
        if self.odd(0.3):
            count, now = self.count()
            shift, is_indirect = Value(f"{count.text} + {offset - now}", lambda run: count.of(run) + offset - now), True
        text += f" + {shift.text}" * (shift.text != "0")
        return self.place(name, Value(text, lambda run: scale * term.of(run) + shift.of(run)), not is_indirect)

    def distance(self, one: Name, other: Name) -> Value:
        def of(run: Run) -> int:
            ends = one.base(run.memory), other.base(run.memory)
            require(run.objects.array_at(ends[0]) is run.objects.array_at(ends[1]))
            run.distances.append(ends)
            return ends[0] - ends[1] + 30
        return Value(f"({one.text} - {other.text} + 30)", of)

    def assignment(self) -> Statement:
        target = self.access()
        sources = [self.access() for _ in range(self.dice.pick(0, 1, 1, 1, 2))]
        terms = [source.value() for source in [target] * self.dice.chance(0.35) + sources]
        terms += [Value("i", lambda run: run.i), self.constant(self.dice.randint(1, 9))][self.dice.chance(0.5):]
        for other in [source.name for source in sources if source.name is not target.name]:
            if not other.is_scalar and not target.name.is_scalar and self.odd(0.5) and (
                    len({self.objects.array_at(name.base(self.memory)) for name in (other, target.name)}) == 1):
                terms.append(self.distance(target.name, other))
        text = target.store.format(" + ".join(term.text for term in terms))
        if not self.odd(0.4):
            return Statement([text], lambda run: target.write(run, sum(term.of(run) for term in terms)))
        tested, parity = self.access(), self.dice.pick(0, 1)

        def run_if(run: Run) -> None:
            if tested.read(run) % 2 == parity:
                target.write(run, sum(term.of(run) for term in terms))
        return Statement([f"if ((int){tested.load} % 2 == {parity}) {text}"], run_if)

    def guard(self, start: int, step: int) -> tuple[Value, Value, str]:
        """A limit that lies beyond the arrays, and a test that skips those iterations or leaves the loop."""
        if self.dice.chance(0.5):
            flag = self.steering(FLAGS, Value("i", lambda run: run.i))
            base = flag.name.base(self.memory)
            stop = sum(self.memory.read(base + index, self.on_device) for index in range(FLAGS_LENGTH))
            skips = Value(f"!{flag.load}", lambda run: not flag.read(run))
        else:
            end, stop = self.count() if self.dice.chance(0.5) else (self.constant(self.indices.stop), self.indices.stop)
            skips = Value(f"i >= {end.text}", lambda run: run.i >= end.of(run))
        self.indices, self.is_guarded = range(start, stop, step), True
        jump = self.dice.pick("break", "continue")
        return self.constant(100000 if jump == "break" and self.dice.chance(0.5) else FLAGS_LENGTH), skips, jump

    def loop(self) -> Statement:
        start, step = self.dice.pick(0, 0, 0, 1), self.dice.pick(2, 3, 4) if self.odd() else 1
        room = len(self.window(self.dice.among(self.data)))
        trips = self.dice.pick(2, 3, 4, max(2, (room + step - 1) // step))
        self.indices, self.is_guarded, self.preamble = range(start, start + trips * step, step), False, []
        limit, skips, jump = self.constant(self.indices.stop), None, ""
        if self.odd(0.8):
            limit, stop = self.count()
            self.indices, self.is_guarded = range(start, stop, step), True
        elif self.odd(0.8):
            limit, skips, jump = self.guard(start, step)
        require(self.indices and not self.preamble)
        body = [self.assignment() for _ in range(self.dice.pick(1, 1, 2))]

        def run_loop(run: Run) -> None:
            before = len(run.touches)
            for run.i in range(start, limit.of(run), step):
                if not skips or not skips.of(run):
                    for each in body:
                        each.run(run)
                elif jump == "break":
                    break
            made.is_independent &= are_independent(run.touches[before:])
            # The limit is read again after each iteration.
            require(not any(touch.is_write and touch.name.role != DATA for touch in run.touches[before:]))
        advance = "i++" if step == 1 else f"i += {self.dice.number(step)}"
        made = Statement([f"for (int i = {start}; i < {limit.text}; {advance}) {{", *self.preamble,
                          *([f"if ({skips.text}) {jump};"] if skips else []),
                          *(line for each in body for line in each.lines), "}"], run_loop, True, jump == "break")
        return made

    def single(self) -> Statement:
        """An assignment outside any loop, to an element or to an int that later loops may use."""
        self.indices, self.is_guarded, self.preamble = range(1), False, []
        if self.dice.chance(0.5):
            inner = self.assignment()
        else:
            count, value = self.steering(COUNT, Value("0", lambda run: 0)), self.constant(self.dice.randint(1, 6))
            inner = Statement([count.store.format(value.text)], lambda run: count.write(run, value.of(run)))

        def run_once(run: Run) -> None:
            run.i = 0
            inner.run(run)
        return Statement(["{", "const int i = 0;", *self.preamble, *inner.lines, "}"], run_once)

    def pointer_change(self) -> Statement:
        pointers = [name for name in self.data if name.root.shape is Shape.POINTER]
        one, other = self.dice.among(pointers), self.dice.among(pointers)
        self.moved += [one, other]
        text = f"{one.text}++;" if one is other else (
            f"{{ {ELEMENT} *t = {one.text}; {one.text} = {other.text}; {other.text} = t; }}")
        if one.root.is_global and other.root.is_global and self.dice.chance(0.7):
            text = self.routine("void", f"move_{one.text}_{other.text}", "void", text, None) + "();"
        elif one is not other and self.dice.chance(0.4):
            swap = self.routine("void", "swap", f"{ELEMENT} **p, {ELEMENT} **q",
                                f"{ELEMENT} *t = *p; *p = *q; *q = t;", [])
            text = f"{swap}(&{one.text}, &{other.text});"

        def change(run: Run) -> None:
            first, second = one.base(run.memory), other.base(run.memory)
            require(one is not other or first + 1 in run.objects.array_at(first).cells)
            run.memory.host[one.cells.start] = second
            run.memory.host[other.cells.start] = first + (one is other)
        return Statement([text], change)
