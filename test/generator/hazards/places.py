"""Random accesses to a program's objects. Each has its text, and can run on the model of memory."""
from collections.abc import Callable
from dataclasses import dataclass, field

from .memory import Memory
from .objects import COUNT, DATA, ORDER, Name, Objects, Shape
from .writing import require

# Every type of element holds the whole numbers up to this one exactly.
LARGEST = 30000
# For each routine's heading, its body, and the declarations that a second file needs if it can hold the routine.
Routines = dict[str, tuple[str, list[str] | None]]


@dataclass(frozen=True)
class Touch:
    name: Name
    base: int
    cell: int
    is_write: bool
    # A compiler can tell the cells from the loops' headers and the subscript alone.
    is_plain: bool
    is_in_routine: bool
    is_reduction: bool
    iteration: int


@dataclass
class Run:
    objects: Objects
    memory: Memory
    on_device: bool
    firstprivate: list[Name] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    # The pairs of addresses that were subtracted or compared.
    distances: list[tuple[int, int]] = field(default_factory=list)
    i: int = 0
    j: int = 0


@dataclass
class Value:
    text: str
    of: Callable[[Run], int]
    is_affine: bool = True


ZERO, OUTER, INNER = Value("0", lambda run: 0), Value("i", lambda run: run.i), Value("j", lambda run: run.j)


@dataclass
class Place:
    name: Name
    # The number of cells from the name's element 0.
    offset: Callable[[Run], int]
    load: str
    # With `{}` for the value.
    store: str
    is_plain: bool
    is_in_routine: bool = False
    is_reduction: bool = False

    def is_lvalue(self) -> bool:
        return self.store.startswith(self.load)

    def locate(self, run: Run, is_write: bool) -> tuple[int, bool]:
        """The cell, and whether the access is to the device's copy."""
        base = self.name.base(run.memory)
        cell, array = base + self.offset(run), run.objects.array_at(base)
        is_private = self.name in run.firstprivate and not self.is_in_routine
        require(cell in array.cells and not (is_write and (is_private or array.root.is_const)))
        run.touches.append(Touch(self.name, base, cell, is_write, self.is_plain, self.is_in_routine, self.is_reduction,
                                 run.i))
        return cell, run.on_device and not is_private

    def read(self, run: Run) -> int:
        return run.memory.read(*self.locate(run, False))

    def write(self, run: Run, value: int) -> None:
        require(0 <= value <= LARGEST)
        cell, on_device = self.locate(run, True)
        run.memory.copy_of(cell, on_device)[cell] = value

    def value(self) -> Value:
        return Value(self.load, self.read, is_affine=False)


class Places:
    """Chooses what the statements of one construct, or of one piece of host code, read and write."""

    def __init__(self, objects: Objects, memory: Memory, names: list[Name], on_device: bool, oddness: float) -> None:
        self.objects, self.dice, self.memory = objects, objects.dice, memory
        self.names, self.on_device, self.oddness = names, on_device, oddness
        data = [name for name in names if name.role == DATA]
        self.data = self.dice.sample(data, min(len(data), self.dice.pick(2, 3, 3, 4)))
        self.used: list[Name] = []
        self.routines: Routines = {}
        # The values of i and j at the code being written, and whether anything but loop headers decides them.
        self.points, self.is_guarded = [(0, 0)], False
        # Declarations for the top of the loop's body.
        self.preamble: list[str] = []

    def odd(self, form: str, share: float = 1) -> bool:
        return self.dice.uses(form, self.oddness * share)

    def constant(self, value: int) -> Value:
        return Value(self.dice.number(value), lambda run: value)

    def probe(self, value: Value) -> list[int]:
        """Its value at each point, with memory as it is before the construct."""
        return [value.of(Run(self.objects, self.memory, self.on_device, i=i, j=j)) for i, j in self.points]

    def routine(self, result: str, title: str, parameters: str, body: str, needs: list[str] | None) -> str:
        title = "".join(letter for letter in title if letter.isalnum() or letter == "_") + "$"
        self.routines[f"{result} {title}({parameters})"] = body, needs
        return title

    def accessors(self, title: str, name: Name, element: str, parameter: str, arguments: str,
                  needs: list[str] | None) -> tuple[str, str]:
        """Calls of routines that load and store the element."""
        type, parameters = name.type(), f"{parameter}, int i" if parameter else "int i"
        get = self.routine(type, f"get_{title}", parameters, f"return {element};", needs)
        put = "" if name.root.is_const else self.routine("void", f"put_{title}", f"{parameters}, {type} x",
                                                         f"{element} = x;", needs)
        return f"{get}({arguments})", f"{put}({arguments}, {{}});"

    def place(self, name: Name, subscript: Value) -> Place:
        self.used.append(name)
        root, index, offset = name.root, subscript.text, subscript.of
        is_plain = subscript.is_affine and not self.is_guarded
        if root.is_global and self.odd("global in a routine", 1.5):
            needs = [root.external] if root.external else None
            return Place(name, offset, *self.accessors(name.text, name, name.element("i"), "", index, needs), False,
                         True)
        if root.tag and self.odd("struct in a routine"):
            member = "s->" + name.element("i").removeprefix(root.text).removeprefix("->").removeprefix(".")
            address = "&" * (root.shape is Shape.AGGREGATE) + root.text
            calls = self.accessors(f"member_{name.text}", name, member, f"{root.tag} *s", f"{address}, {index}", None)
            return Place(name, offset, *calls, False, True)
        if not name.is_scalar and not root.is_const and self.odd("pointer in a routine", 0.4):
            calls = self.accessors(name.role, name, "p[i]", f"{name.type()} *p", f"{name.text}, {index}", [])
            return Place(name, offset, *calls, False)
        text = name.element(index)
        if not name.is_scalar and self.odd("dereference", 0.3):
            text = f"(*({name.text} + ({index})))"
        elif not name.is_scalar and name.role == DATA and self.odd("local pointer", 0.3):
            text, is_plain = f"q{len(self.preamble)}[{index}]", False
            self.preamble.append("const " * root.is_const + f"{name.type()} *q{len(self.preamble)} = {name.text};")
        return Place(name, offset, text, text + " = {};", is_plain)

    def place_in_row(self, name: Name, row: Value) -> Place:
        """An element of a matrix, or a member of an element of an array of structs."""
        self.used.append(name)
        column = self.dice.randrange(name.width)
        text, columns = f"{name.text}[{row.text}]{name.column(column)}", self.constant(column)
        if not name.members and self.dice.chance(0.7):
            columns = INNER if any(j for _, j in self.points) else Value(f"i % {name.width}",
                                                                         lambda run: run.i % name.width)
            require(max(self.probe(columns)) < name.width)
            text = f"{name.text}[{row.text}][{columns.text}]"

        def offset(run: Run) -> int:
            require(columns.of(run) < name.width)
            return row.of(run) * name.width + columns.of(run)
        return Place(name, offset, text, text + " = {};", row.is_affine and not self.is_guarded)

    def steering(self, role: str, subscript: Value) -> Place:
        return self.place(self.dice.among([name for name in self.names if name.role == role]), subscript)

    def count(self) -> Value:
        return self.steering(COUNT, ZERO).value()

    def window(self, name: Name) -> range:
        """The subscripts to aim at: often those of one mapping, so that the access is likely to be valid."""
        base = name.base(self.memory)
        cells = self.objects.array_at(base).cells
        mappings = self.memory.mappings(cells)
        if mappings and self.dice.chance(0.85):
            chosen = (name.mapping or self.dice.choice(mappings)).cells
            cells = range(max(cells.start, chosen.start), min(cells.stop, chosen.stop))
        first = (cells.start - base) // name.width
        return range(first if self.odd("negative subscript", 0.3) else max(first, 0), (cells.stop - base) // name.width)

    def term(self, name: Name) -> Value:
        """The part of a subscript that varies."""
        dice, last = self.dice, max(i for i, _ in self.points)
        term = OUTER
        if last < 4 and self.odd("indirect subscript", 0.7):
            term = self.steering(ORDER, OUTER).value()
        elif self.odd("irregular subscript", 0.4):
            term = dice.pick(Value("i / 2", lambda run: run.i // 2), Value("i * i", lambda run: run.i * run.i, False),
                             Value(f"(i + 1) % {dice.number(last + 1)}", lambda run: (run.i + 1) % (last + 1), False),
                             Value("(i > 1 ? i - 1 : i)", lambda run: run.i - (run.i > 1), False),
                             Value("(i ^ 1)", lambda run: run.i ^ 1, False))
        width = max(j for _, j in self.points) + 1 if name.width == 1 else 1
        scale = dice.pick(0, 1, width, width, width + 2) if width > 1 else 1
        scale = dice.pick(2, 3, -1, 0) if self.odd("scaled subscript") else scale
        inner = int(width > 1 and dice.chance(0.85))
        text = (term.text if scale == 1 else f"{dice.number(scale)} * ({term.text})") + " + j" * inner
        return Value(text, lambda run: scale * term.of(run) + inner * run.j, term.is_affine)

    def subscript(self, name: Name) -> Value:
        """It often reaches the very first or last element of the window."""
        window = self.window(name)
        term = ZERO if len(window) == 1 and len(self.points) > 1 else self.term(name)
        values = self.probe(term)
        room = len(window) - 1 - (max(values) - min(values))
        require(room >= 0)
        offset = window.start + self.dice.pick(0, room, self.dice.randint(0, room)) - min(values)
        parts = [term]
        if self.odd("offset in memory", 0.3):
            parts.append(self.count())
            offset -= self.probe(parts[1])[0]
        parts += [self.constant(offset)] * (offset != 0)
        return Value(" + ".join(part.text for part in parts), lambda run: sum(part.of(run) for part in parts),
                     all(part.is_affine for part in parts))

    def access(self) -> Place:
        name = self.dice.among(self.data)
        if name.width > 1:
            return self.place_in_row(name, self.subscript(name))
        return self.place(name, ZERO if name.is_scalar else self.subscript(name))
