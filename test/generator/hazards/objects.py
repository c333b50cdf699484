"""The data of a program about data clauses: where each array lives, and the names by which code can reach it."""
from dataclasses import dataclass, field
from enum import Enum, auto

from .memory import Item, Mapping, Memory
from .writing import PLACEMENTS, Dice, require

# Arrays of ELEMENT hold the data. The other roles are ints that steer loops and subscripts.
ELEMENT = "element$"
DATA, COUNT, ORDER, FLAGS = "data", "count", "order", "flags"
ORDER_LENGTH, FLAGS_LENGTH = 4, 12


class Shape(Enum):
    SCALAR = auto()
    AGGREGATE = auto()
    POINTER = auto()
    # A struct that is reached through a pointer.
    POINTED = auto()


@dataclass(eq=False)
class Variable:
    text: str
    shape: Shape
    cells: range
    is_global: bool = False
    is_const: bool = False
    # How a function takes it, if one can.
    parameter: str = ""
    # How another file declares it, if it has external linkage.
    external: str = ""
    # A struct's type.
    tag: str = ""
    is_declared_on_device: bool = False

    def whole(self, clause: str) -> Item:
        return Item(clause, self.text + "[0:1]" * (self.shape is Shape.POINTED), self.cells, self.text,
                    self.cells.start)


@dataclass(eq=False)
class Name:
    """An expression for an array or a scalar, such as `a`, `s.x`, `m[1]`, `p` or `s->p`."""
    text: str
    root: Variable
    role: str
    # For a pointer, the one cell that holds the address.
    cells: range
    is_pointer: bool = False
    is_scalar: bool = False
    # The cells in each element: more than one in a matrix, and in an array of structs, which has these members.
    width: int = 1
    members: str = ""
    # For a pointer that holds a device address, the mapping that it leads into.
    mapping: Mapping | None = None

    def base(self, memory: Memory) -> int:
        return memory.read(self.cells.start) if self.is_pointer else self.cells.start

    def is_attachable(self) -> bool:
        """Whether the pointer itself may have a copy on the device."""
        return self.is_pointer and (self.root.shape is not Shape.POINTER or self.root.is_declared_on_device)

    def column(self, index: int) -> str:
        return f".{self.members[index]}" if self.members else f"[{index}]"

    def element(self, index: int | str) -> str:
        """A number counts cells."""
        if isinstance(index, int) and self.width > 1:
            return f"{self.text}[{index // self.width}]{self.column(index % self.width)}"
        return self.text if self.is_scalar else f"{self.text}[{index}]"

    def type(self) -> str:
        return ELEMENT if self.role == DATA else "int"


@dataclass
class Objects:
    dice: Dice
    memory: Memory
    definitions: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    # Every array and scalar, under its own name.
    arrays: list[Name] = field(default_factory=list)
    declared: list[Item] = field(default_factory=list)
    tables: list[Variable] = field(default_factory=list)
    variables: int = 0

    def array_at(self, cell: int) -> Name:
        return self.dice.among([array for array in self.arrays if cell in array.cells])

    def address(self, cell: int) -> str:
        array = self.array_at(cell)
        return "&" + array.element(cell - array.cells.start)

    def variable(self, letter: str, shape: Shape, size: int, is_global: bool) -> Variable:
        self.variables += 1
        cells = range(1000 * self.variables, 1000 * self.variables + size)
        return Variable(f"{letter}{self.variables}" + "$" * is_global, shape, cells, is_global)

    def declare(self, root: Variable, declaration: str, initializer: str = "") -> None:
        is_simple = declaration.removeprefix("const ").startswith(("int", ELEMENT))
        if root.is_global and is_simple and self.dice.chance(0.3):
            root.external = f"extern {declaration};"
        is_static = not root.external and (root.is_global or self.dice.chance(0.1))
        lines = self.definitions if root.is_global else self.setup
        lines.append("static " * is_static + declaration + f" = {initializer}" * bool(initializer) + ";")

    def values(self, role: str, length: int) -> list[int]:
        if role == ORDER:
            return self.dice.sample(range(length), length)
        if role == FLAGS:
            ones = self.dice.randint(2, 5)
            return [1] * ones + [0] * (length - ones)
        first = self.dice.randint(2, 5) if role == COUNT else self.dice.randint(1, 90)
        return list(range(first, first + length))

    def add_storage(self, name: Name) -> list[int]:
        values = self.values(name.role, len(name.cells))
        self.memory.host.update(zip(name.cells, values))
        self.arrays.append(name)
        return values

    def add_filled(self, name: Name) -> None:
        first = self.add_storage(name)[0]
        if name.is_scalar:
            self.setup.append(f"{name.text} = {first};")
            return
        columns = [name.column(column) for column in range(name.width)] if name.width > 1 else [""]
        self.setup += [f"for (int i = 0; i < {len(name.cells) // name.width}; i++) {name.text}[i]{column} = "
                       f"{first + place} + i{f' * {name.width}' * (name.width > 1)};"
                       for place, column in enumerate(columns)]

    def length(self) -> int:
        return 8 if self.dice.uses("one length", 0.3) else self.dice.pick(4, 6, 8, 12, 16, 24)

    def maybe_declare_on_device(self, root: Variable) -> None:
        if root.is_global and not root.is_const and not root.external and self.dice.chance(
                0.4 if root.shape is Shape.POINTER else 0.12):
            root.is_declared_on_device = True
            self.declared.append(root.whole(self.dice.pick("create", "copyin")))
            self.definitions.append(f"#pragma acc declare {self.declared[-1].clause}({root.text})")

    def add_array(self, role: str = DATA) -> None:
        length = {ORDER: ORDER_LENGTH, FLAGS: FLAGS_LENGTH}.get(role) or self.length()
        root = self.variable("a" if role == DATA else role, Shape.AGGREGATE, length,
                             not self.dice.uses("local array", 0.4))
        name = Name(root.text, root, role, root.cells)
        self.names.append(name)
        if role == DATA and not root.is_global and self.dice.chance(0.7):
            self.setup.append(f"{ELEMENT} {root.text}[{self.dice.number(length)}];")
            self.add_filled(name)
            return
        root.is_const = self.dice.chance(0.08)
        self.declare(root, "const " * root.is_const + f"{name.type()} {root.text}[{length}]",
                     "{" + ", ".join(map(str, self.add_storage(name))) + "}")
        self.maybe_declare_on_device(root)

    def add_scalar(self, role: str = DATA) -> None:
        root = self.variable("x" if role == DATA else "n", Shape.SCALAR, 1, self.dice.chance(0.6))
        name = Name(root.text, root, role, root.cells, is_scalar=True)
        self.names.append(name)
        self.declare(root, f"{name.type()} {root.text}", str(self.add_storage(name)[0]))
        self.maybe_declare_on_device(root)

    def add_block(self) -> None:
        """Allocated memory. The pointer that owns it never changes, and only the host uses that one."""
        root = self.variable("block", Shape.POINTER, self.length(), False)
        self.setup.append(f"{ELEMENT} *{root.text} = allocate({len(root.cells)} * sizeof({ELEMENT}), "
                          f"{self.dice.choice(PLACEMENTS)});")
        self.add_filled(Name(root.text, root, DATA, root.cells))
        self.add_pointer(self.arrays[-1])

    def add_matrix(self) -> None:
        rows, length = self.dice.pick(2, 3), self.dice.pick(4, 6, 8)
        root = self.variable("m", Shape.AGGREGATE, rows * length, self.dice.chance(0.5))
        self.declare(root, f"{ELEMENT} {root.text}[{rows}][{length}]")
        for row in range(rows):
            self.names.append(Name(f"{root.text}[{row}]", root, DATA, root.cells[row * length:][:length]))
            self.add_filled(self.names[-1])

    def add_records(self) -> None:
        """An array of structs or of rows, and pointers to its elements."""
        members = self.dice.pick("", "xy", "xyz")
        width, length, type = len(members) or self.dice.pick(2, 4), self.dice.pick(4, 6, 8), f"record{self.variables}$"
        self.definitions.append(f"typedef struct {{ {ELEMENT} {', '.join(members)}; }} {type};" if members else
                                f"typedef {ELEMENT} {type}[{width}];")
        root = self.variable("r", Shape.AGGREGATE, width * length, self.dice.chance(0.3))
        array = Name(root.text, root, DATA, root.cells, width=width, members=members)
        is_allocated = not root.is_global and self.dice.chance(0.6)
        if is_allocated:
            self.setup.append(f"{type} *{root.text} = allocate({length} * sizeof({type}), "
                              f"{self.dice.choice(PLACEMENTS)});")
        else:
            self.declare(root, f"{type} {root.text}[{length}]")
            self.names.append(array)
        self.add_filled(array)
        for _ in range(is_allocated + self.dice.pick(0, 0, 1)):
            pointer, row = self.variable("p", Shape.POINTER, 1, False), self.dice.pick(0, 0, 1, length // 2)
            pointer.parameter = f"{type} *{pointer.text}"
            self.setup.append(f"{pointer.parameter} = {root.text} + {row};")
            self.names.append(Name(pointer.text, pointer, DATA, pointer.cells, True, width=width, members=members))
            self.memory.host[pointer.cells.start] = root.cells[row * width]

    def target(self, role: str = DATA) -> Name:
        return self.dice.among([array for array in self.arrays
                                if array.role == role and array.width == 1 and not array.root.is_const])

    def point(self, name: Name, array: Name) -> None:
        offset = self.dice.pick(0, 0, 0, 1, len(array.cells) // 2, len(array.cells) // 2 - 1)
        cell = array.cells[min(max(offset, 0), len(array.cells) - 1) if array.role == DATA else 0]
        self.names.append(name)
        self.memory.host[name.cells.start] = cell
        self.memory.pointers.add(name.cells.start)
        self.setup.append(f"{name.text} = {self.address(cell)};")

    def add_pointer(self, array: Name | None = None) -> None:
        array = array or self.target(DATA if self.dice.chance(0.85) else self.dice.pick(COUNT, ORDER))
        root = self.variable("p", Shape.POINTER, 1, self.dice.uses("global pointer", 0.2))
        root.parameter = f"{array.type()} *{root.text}"
        self.declare(root, root.parameter)
        self.maybe_declare_on_device(root)
        self.point(Name(root.text, root, array.role, root.cells, is_pointer=True), array)

    def add_table(self) -> None:
        targets = [self.target(), self.target()]
        root = self.variable("rows", Shape.AGGREGATE, len(targets), self.dice.chance(0.3))
        self.declare(root, f"{ELEMENT} *{root.text}[{len(targets)}]")
        self.tables.append(root)
        for row, array in enumerate(targets):
            self.point(Name(f"{root.text}[{row}]", root, DATA, root.cells[row:row + 1], is_pointer=True), array)

    def add_struct(self) -> None:
        members = sorted(self.dice.sample(["n", "x", "a", "b", "p", "q"], self.dice.randint(2, 4)),
                         key=lambda _: self.dice.random())
        targets = {member: self.target() for member in members if member in "pq"}
        sizes = [self.length() if member in "ab" else 1 for member in members]
        is_pointed = self.dice.chance(0.35)
        root = self.variable("s", Shape.POINTED if is_pointed else Shape.AGGREGATE, sum(sizes),
                             not is_pointed and self.dice.chance(0.5))
        tag = root.tag = f"struct type{self.variables}$"
        lines = ["int n;" if member == "n" else f"{ELEMENT} {'*' * (member in 'pq')}{member}{f'[{size}]' * (size > 1)};"
                 for member, size in zip(members, sizes)]
        # The members from this one on are in an inner struct.
        inner = self.dice.randrange(len(members)) if self.dice.chance(0.25) else len(members)
        self.definitions += [tag + " {", *lines[:inner],
                             *(["struct {", *lines[inner:], "} in;"] if lines[inner:] else []), "};"]
        if is_pointed:
            root.parameter = f"{tag} *{root.text}"
            self.setup.append(f"{root.parameter} = allocate(sizeof({tag}), {self.dice.choice(PLACEMENTS)});")
        else:
            root.parameter = f"{tag} {root.text}" * (max(sizes) == 1)
            self.declare(root, f"{tag} {root.text}")
        for place, member in enumerate(members):
            text = root.text + ("->" if is_pointed else ".") + "in." * (place >= inner) + member
            name = Name(text, root, COUNT if member == "n" else DATA, root.cells[sum(sizes[:place]):][:sizes[place]],
                        member in "pq", member in "nx")
            if name.is_pointer:
                self.point(name, targets[member])
            else:
                self.names.append(name)
                self.add_filled(name)

    def item(self, clause: str, name: Name, cells: range, memory: Memory) -> Item:
        base = name.base(memory)
        require(cells and cells.start >= base)
        require(clause in ("copyin", "present", "device", "delete") or not self.array_at(base).root.is_const)
        first, stop = (cells.start - base) // name.width, (cells[-1] - base) // name.width + 1
        text, cells = name.text, range(base + first * name.width, base + stop * name.width)
        is_whole = cells == name.cells and name in self.names and not text.endswith("]")
        if not name.is_scalar and (not is_whole or self.dice.chance(0.5)):
            lower = "" if not first and self.dice.chance(0.3) else self.dice.number(first)
            text += f"[{lower}:{self.dice.number(stop - first)}]"
            text += f"[0:{name.width}]" * (name.width > 1 and not name.members and self.dice.chance(0.5))
        return Item(clause, text, cells, name.text, base, name.cells.start if name.is_attachable() else None,
                    clause in ("create", "copyout") and self.dice.chance(0.15))

    def rows(self, clause: str, table: Variable, memory: Memory) -> list[Item]:
        """`rows[0:2][0:n]` maps the table, and maps and attaches each row. Only the first item has text."""
        names = [name for name in self.names if name.root is table]
        bases = [name.base(memory) for name in names]
        length = min(self.array_at(base).cells.stop - base for base in bases)
        text = f"{table.text}[0:{len(names)}][0:{self.dice.number(length)}]"
        # accc joins rows that lie end to end, which the standard leaves open.
        require(abs(bases[0] - bases[1]) > length)
        return [Item(clause, text, table.cells, table.text, table.cells.start),
                *(Item(clause, "", range(base, base + length), name.text, base, name.cells.start)
                  for name, base in zip(names, bases))]
