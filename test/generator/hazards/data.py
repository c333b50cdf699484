"""Programs about which data a kernel reaches, and about the clauses that a compiler infers.

A program is a random walk over data directives, compute constructs and host code. Each step runs on two models, one of
shared and one of separate memory, and is kept only if it is valid on both. The models then know what it prints.
"""
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from programs import WITH_OWN_MEMORY, Device, Program

from . import writing
from .code import Statement, Writer
from .construct import Construct, clauses
from .memory import Item, Memory, hull, overlap
from .objects import COUNT, DATA, ELEMENT, FLAGS, ORDER, Name, Objects, Shape
from .places import Places, Routines, Run
from .writing import Dice, Invalid, require

ATTEMPTS = 40
API = {"copyin": "acc_copyin", "create": "acc_create", "copyout": "acc_copyout", "delete": "acc_delete",
       "device": "acc_update_device", "self": "acc_update_self"}


@dataclass(frozen=True)
class Emphasis:
    """The weights that tell the kinds apart. Every form can occur in each."""
    # Of an array, a scalar, an allocated block, a matrix, a struct, a table of pointers, a pointer, and records.
    objects: tuple[int, ...]
    # The most data directives before a construct.
    directives: int
    clause_rate: float
    oddness: float


REACH = Emphasis((4, 1, 3, 1, 6, 2, 5, 2), 3, 0.7, 0.1)
INFERRED = Emphasis((6, 1, 4, 1, 1, 1, 7, 3), 1, 0.2, 0.22)
SCALARS = Emphasis((1, 6, 1, 0, 2, 1, 6, 0), 1, 0.25, 0.15)


class Walk:
    def __init__(self, dice: Dice, emphasis: Emphasis) -> None:
        self.dice, self.emphasis = dice, emphasis
        self.separate = Memory(True)
        self.objects = objects = Objects(dice, self.separate)
        makers: list[Callable[[], None]] = [objects.add_array, objects.add_scalar, objects.add_block,
                                            objects.add_matrix, objects.add_struct, objects.add_table,
                                            objects.add_pointer, objects.add_records]
        objects.add_scalar(COUNT)
        objects.add_array(ORDER)
        objects.add_array(FLAGS)
        weights = [weight * (0.2 + dice.taste(make.__name__)) for weight, make in zip(emphasis.objects, makers)]
        for make in dice.choices(makers, weights, k=dice.pick(2, 2, 3, 4, 5)):
            make()
        require(sum(name.role == DATA for name in objects.names) > 1)
        self.shared = self.separate.clone()
        self.shared.is_separate = False
        self.declare_on_device()
        self.functions: list[str] = []
        self.routines: Routines = {}
        self.regions: list[list[Item]] = []
        self.entered: list[Item] = []
        self.lines: list[str] = []
        # The cells that the latest construct wrote.
        self.written: list[int] = []
        # Whether the latest construct may still be running, and the cells that it occupies.
        self.is_queued, self.in_flight = False, set[int]()
        self.device_pointers: list[Name] = []
        self.printed = {False: "", True: ""}
        # Some programs keep within the standard, so that no stop can excuse a fault.
        self.is_strict = dice.chance(0.5)

    def declared_values(self) -> list[Item]:
        return [item for item in self.objects.declared if item.cells.start not in self.separate.pointers]

    def declare_on_device(self) -> None:
        self.separate.enter(self.objects.declared)
        for item in self.declared_values():
            if item.clause == "create" and self.dice.chance(0.8):
                self.objects.setup.append(f"#pragma acc update device({item.text})")
                self.separate.update(replace(item, clause="device"), False)

    def attempt(self, step: Callable[[], list[str]]) -> bool:
        """A step changes the models freely, but changes anything else only once it is known to be valid."""
        for _ in range(ATTEMPTS):
            before = self.shared.clone(), self.separate.clone()
            try:
                self.lines += step()
                return True
            except Invalid:
                self.shared, self.separate = before
        return False

    def check_doubt(self) -> None:
        require(not (self.is_strict and self.separate.doubt))

    def any_item(self, clause: str) -> Item:
        name = self.dice.among([name for name in self.objects.names if name.role == DATA or self.dice.chance(0.15)])
        if name.root.shape is not Shape.POINTER and name.root.text != name.text and self.dice.chance(0.3):
            require(clause not in ("create", "copyout") or self.separate.pointers.isdisjoint(name.root.cells))
            return name.root.whole(clause)
        base = name.base(self.separate)
        cells = range(base, self.objects.array_at(base).cells.stop)
        half = len(cells) // 2
        if name.role == DATA and half > 1:
            cells = self.dice.pick(cells, cells, cells, cells[:half], cells[half:], cells[1:half + 1], cells[1:-1])
        return self.objects.item(clause, name, cells, self.separate)

    def any_items(self, *choices: str) -> list[Item]:
        return [self.any_item(self.dice.choice(choices)) for _ in range(self.dice.pick(1, 1, 2, 2, 3))]

    def standalone(self, directive: str, items: list[Item], extra: str = "") -> list[str]:
        """The directive, or the routine that does the same."""
        item = items[0]
        if len(items) > 1 or extra or item.pointer or item.is_zeroed or self.dice.chance(0.85) or not any(
                item.cells.start in array.cells and item.cells[-1] in array.cells and item.name != array.root.text
                or item.cells == array.cells == array.root.cells for array in self.objects.arrays):
            return [f"#pragma acc {directive}{clauses(items)}{extra}"]
        address = self.objects.address(item.cells.start)
        return ["#ifdef _OPENACC", f"{API[item.clause]}((void *){address}, {len(item.cells)} * sizeof({address[1:]}));",
                "#endif"]

    def open_region(self) -> list[str]:
        items = self.any_items("copy", "copy", "copy", "copyin", "copyin", "copyout", "create", "present",
                               *["create", "copyout"] * int(self.dice.taste("create")))
        if self.objects.tables and self.dice.chance(0.3):
            items = self.objects.rows("copy", self.dice.choice(self.objects.tables), self.separate)
        self.separate.enter(items)
        self.check_doubt()
        self.regions.append(items)
        return [f"#pragma acc data{clauses(items)}", "{"]

    def close_region(self) -> list[str]:
        require(self.regions)
        self.separate.leave(self.regions.pop())
        return ["}"]

    def enter_data(self) -> list[str]:
        items = self.any_items("copyin", "copyin", "copyin", "create")
        require(not any(overlap(one.cells, other.cells) for at, one in enumerate(items) for other in items[:at]))
        # A struct that arrives after its members' data would be detached more often than it is attached.
        earlier = self.entered + [item for region in self.regions for item in region]
        require(not any(other.pointer in item.cells for item in items for other in earlier if other.pointer))
        self.separate.enter(items, is_dynamic=True)
        lines = self.standalone("enter data", items)
        self.entered += items
        return lines

    def exit_data(self) -> list[str]:
        item = entered = self.dice.among(self.entered)
        clause, finalize = self.dice.pick("copyout", "copyout", "copyout", "delete"), self.dice.chance(0.15)
        require(clause == "delete" or not any(array.root.is_const and overlap(array.cells, item.cells)
                                              for array in self.objects.arrays))
        if any(name.text == item.name and name.is_pointer and name.base(self.separate) != item.base
               for name in self.objects.names):
            item = self.objects.item(clause, self.objects.array_at(item.base), item.cells, self.separate)
        item = replace(item, clause=clause, is_zeroed=False)
        mapping, = self.separate.mappings(item.cells)
        ended = [other for other in self.entered if overlap(other.cells, mapping.cells)] if finalize else [entered]
        require(not any(other.pointer for other in ended if other is not entered))
        self.separate.leave([item], is_dynamic=True, finalize=finalize)
        for other in ended:
            self.entered.remove(other)
        return self.standalone("exit data", [item], " finalize" * finalize)

    def update(self) -> list[str]:
        item, if_present = self.any_item(self.dice.pick("self", "device")), self.dice.chance(0.1)
        self.separate.update(item, if_present)
        return self.standalone("update", [item], " if_present" * if_present)

    def take_device_address(self) -> list[str]:
        """The address stays valid for as long as the mapping does."""
        array = self.objects.target()
        mapping = self.dice.among(self.separate.mappings(array.cells))
        cell = max(mapping.cells.start, array.cells.start)
        root = self.objects.variable("d", Shape.POINTER, 1, False)
        root.parameter, address = f"{ELEMENT} *{root.text}", self.objects.address(cell)
        self.shared.host[root.cells.start] = self.separate.host[root.cells.start] = cell
        self.device_pointers.append(Name(root.text, root, DATA, root.cells, is_pointer=True, mapping=mapping))
        self.objects.setup.append(root.parameter + ";")
        if self.dice.chance(0.5):
            return [f"{root.text} = {address};", "#ifdef _OPENACC", f"{root.text} = acc_deviceptr({root.text});",
                    "#endif"]
        return ["{", f"{ELEMENT} *address = {address};", "#pragma acc host_data use_device(address)",
                f"{root.text} = address;", "}"]

    def writer(self, names: list[Name], on_device: bool) -> Writer:
        oddness = self.emphasis.oddness if on_device else 0.03
        return Writer(Places(self.objects, self.separate, names, on_device, oddness))

    def run_on_host(self, statement: Statement) -> list[Run]:
        runs = [Run(self.objects, memory, False) for memory in (self.shared, self.separate)]
        for run in runs:
            statement.run(run)
        return runs

    def host_code(self) -> list[str]:
        writer = self.writer(self.objects.names, False)
        statement = self.dice.pick(writer.loop, writer.loop, writer.loop, writer.single, writer.pointer_change)()
        self.run_on_host(statement)
        self.routines |= writer.places.routines
        return statement.lines

    def meanwhile(self, construct: Construct) -> list[str]:
        """Host code that runs while an asynchronous construct does, on elements that the construct leaves alone."""
        array = self.objects.array_at(self.dice.among(construct.touches).cell)
        writer = Writer(Places(self.objects, self.separate, [array], False, 0))
        statements = [writer.single() for _ in range(self.dice.pick(1, 2))]
        for statement in statements:
            require(construct.occupied().isdisjoint(touch.cell for run in self.run_on_host(statement)
                                                    for touch in run.touches))
        return [line for statement in statements for line in statement.lines]

    def outline(self, construct: Construct, lines: list[str]) -> list[str]:
        """Moves the construct to a function, whose parameters may then alias."""
        roots = list(dict.fromkeys(name.root for name in construct.used + construct.moved if not name.root.is_global))
        title = f"work{len(self.functions)}$"
        parameters = ", ".join(root.parameter.replace("*", "*restrict ") if construct.may_restrict(root) and
                               self.dice.chance(0.3) else root.parameter for root in roots) or "void"
        self.functions += writing.function(f"static void {title}({parameters})", lines)
        return [f"{title}({', '.join(root.text for root in roots)});"]

    def compute(self) -> list[str]:
        is_outlined = not self.is_queued and self.dice.uses("parameters", 0.3)
        live = [name for name in self.device_pointers if name.mapping in self.separate.structured]
        writer = self.writer([name for name in self.objects.names + live
                              if not is_outlined or name.root.is_global or name.root.parameter], True)
        enclosing = [item for region in self.regions for item in region if not is_outlined]
        construct = Construct(writer, self.objects.declared + enclosing, self.emphasis.clause_rate)
        require(not is_outlined or construct.may_copy_structs())
        extra = " default(present)" * (construct.may_default_to_present() and self.dice.chance(0.3))
        # A pointer that a construct changes may be left with a device address, so the host sets it again.
        after = [f"{name.text} = {self.objects.address(name.base(self.separate))};"
                 for name in dict.fromkeys(writer.moved)]
        construct.touches = construct.run(self.shared).touches + construct.run(self.separate).touches
        self.check_doubt()
        may_queue = not is_outlined and not after and construct.on_device
        if self.is_queued:
            require(may_queue and construct.private.isdisjoint(self.in_flight))
            extra += self.dice.pick(" async(1)", " async(1)", " async(2) wait(1)", " wait(1)")
        elif may_queue and self.dice.uses("async", 0.2):
            extra += " async(1)"
            after = self.meanwhile(construct) + ["#pragma acc wait"] if self.dice.chance(0.5) else []
            self.is_queued, self.in_flight = not after, construct.occupied()
        self.routines |= writer.places.routines
        self.written = [touch.cell for touch in construct.touches if touch.is_write]
        lines = construct.lines(extra)
        return (self.outline(construct, lines) if is_outlined else lines) + after

    def show(self, array: Name) -> list[str]:
        """Prints the runs of elements that are defined."""
        lines = []
        for is_defined, run in groupby(array.cells, lambda cell: self.separate.host[cell] is not None):
            cells = list(run)
            if is_defined:
                first = array.element(cells[0] - array.cells.start)
                lines.append(f"SHOW({first}, {len(cells)});")
                for memory in (self.shared, self.separate):
                    self.printed[memory.is_separate] += f" {first}=" + ",".join(str(memory.host[at]) for at in cells)
        return lines

    def show_results(self) -> list[str]:
        """Fetches what the latest construct wrote, since later steps may discard it."""
        array = self.objects.array_at(self.dice.among(self.written))
        cells = hull([cell for cell in self.written if cell in array.cells])
        if not self.separate.mappings(cells):
            return self.show(array)
        item = self.objects.item("self", array, cells, self.separate)
        self.separate.update(item, False)
        return self.standalone("update", [item]) + self.show(array)

    def look(self) -> list[str]:
        array = self.objects.target()
        if self.dice.chance(0.6):
            return self.show(array)
        cell = self.dice.choice(array.cells)
        self.printed[False] += " present=1"
        self.printed[True] += f" present={int(cell in self.separate.device)}"
        return [f'show_number("present", IS_PRESENT({array.element(cell - array.cells.start)}));']

    def walk(self) -> None:
        for _ in range(self.dice.pick(1, 1, 2, 2, 3)):
            for _ in range(self.dice.randint(0, self.emphasis.directives)):
                self.attempt(self.dice.pick(self.open_region, self.enter_data))
            if self.dice.uses("device address", 0.15):
                self.attempt(self.take_device_address)
            for step in (self.host_code, self.update, self.host_code):
                if self.dice.uses(step.__name__, 0.25):
                    self.attempt(step)
            require(self.attempt(self.compute))
            if self.is_queued:
                self.attempt(self.compute)
                self.lines.append("#pragma acc wait")
                self.is_queued = False
            if self.dice.chance(0.5):
                self.attempt(self.show_results)
            for _ in range(self.dice.pick(0, 1, 2)):
                self.attempt(self.dice.pick(self.host_code, self.update, self.look, self.close_region, self.exit_data))
        while self.regions or self.entered:
            self.attempt(self.dice.pick(self.close_region, self.exit_data))
        for item in self.declared_values():
            self.lines.append(f"#pragma acc update self({item.text})")
            self.separate.update(replace(item, clause="self"), False)
        # An array that the host never reads again tempts a compiler to drop or privatise it.
        shown = [array for array in self.objects.arrays if array.role in (DATA, COUNT)]
        if self.dice.uses("unread array", 0.15):
            shown.remove(self.objects.target())
        self.lines += [line for array in shown for line in self.show(array)]

    def define_routines(self) -> tuple[list[str], list[str]]:
        """The lines for this file and for the other one."""
        here, elsewhere = [], []
        text = "\n".join(self.lines + self.functions)
        for heading, (body, needs) in self.routines.items():
            if heading.split()[1].split("(")[0] not in text:
                continue
            if needs is not None and self.dice.chance(0.5 if needs else 0.2):
                here += ["#pragma acc routine seq", heading + ";"]
                elsewhere += [*needs, "#pragma acc routine seq", f"{heading} {{ {body} }}"]
            else:
                here += ["#pragma acc routine seq"] * self.dice.chance(0.6) + [f"static {heading} {{ {body} }}"]
        return here, elsewhere


def make(seed: int, dice: Dice, emphasis: Emphasis) -> Program:
    walk = Walk(dice, emphasis)
    walk.walk()
    element = f"typedef {dice.pick('double', 'double', 'float', 'int', 'long', 'short')} {ELEMENT};"
    routines, elsewhere = walk.define_routines()
    program = writing.program(seed, [element, f"static {ELEMENT} *absent$;", *walk.objects.definitions, *routines,
                                     *walk.functions], walk.objects.setup + walk.lines)
    program.elsewhere = writing.with_suffix(seed, [element, *elsewhere] if elsewhere else [])
    for device in Device:
        program.modelled[device] = f"{seed}:" + walk.printed[device in WITH_OWN_MEMORY].replace("$", f"_{seed}")
    program.may_stop = {device: walk.separate.doubt for device in WITH_OWN_MEMORY if walk.separate.doubt}
    return program
