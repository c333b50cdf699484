"""One compute construct of a program about data clauses: its statements, its clauses, and its effect on the model."""
from . import validity
from .code import Statement, Writer
from .memory import Item, Memory, hull, overlap
from .objects import Name, Shape, Variable
from .places import Run
from .writing import require


def clauses(items: list[Item]) -> str:
    return "".join(f" {item.clause}({'zero: ' * item.is_zeroed}{item.text})" for item in items if item.text)


class Construct:
    def __init__(self, writer: Writer, visible: list[Item], clause_rate: float) -> None:
        self.dice, self.objects, self.memory = writer.dice, writer.places.objects, writer.places.memory
        self.used, self.moved = writer.places.used, writer.moved
        self.kind = self.dice.pick("parallel", "parallel", "kernels", "kernels", "kernels", "serial")
        self.statements = [writer.walking_loop() if writer.odd("walking pointer", 0.3) else writer.loop()]
        for make in (writer.loop, writer.single, writer.single, writer.pointer_change):
            if self.dice.uses(make.__name__, 0.18 if self.kind == "kernels" else 0.08):
                self.statements.insert(self.dice.randint(0, len(self.statements)), make())
        # With a false `if` clause, it runs on the host's data.
        self.on_device = self.dice.chance(0.985) or any(name.mapping for name in self.used)
        self.totals = [statement.total for statement in self.statements if statement.total]
        require(not self.totals or self.kind == "kernels" or len(self.statements) == 1)
        self.rounds = self.dice.pick(1, 1, 2, 3) if len(self.statements) > 1 else 1
        self.touches = self.run_statements(Run(self.objects, self.memory.clone(), True)).touches
        # The cells whose values it takes from the host when it is queued.
        self.private: set[int] = set()
        self.items: list[Item] = []
        for name in dict.fromkeys(self.used + self.moved):
            named = [item.name for item in self.items]
            if name.text not in named and not name.mapping and self.dice.chance(clause_rate):
                items = self.choose_items(name)
                require(all(item.text or items[0].name not in named for item in items))
                self.items += [item for item in items if item.name not in named]
        self.dice.shuffle(self.items)
        self.visible = visible + self.items
        self.fresh = [item for item in self.items if not self.memory.holder(item.cells)]

    def run_statements(self, run: Run) -> Run:
        for statement in self.statements * self.rounds:
            statement.run(run)
        return run

    def choose_clause(self, cells: range) -> str:
        if self.memory.holder(cells):
            return self.dice.pick("present", "present", "present", "copy", "copyin", "copyout", "create", "no_create")
        uses = {touch.is_write for touch in self.touches if touch.cell in cells}
        if True not in uses:
            return self.dice.pick("copyin", "copyin", "copy")
        return self.dice.pick(*["copy"] * 5, *["copyout"] * 5 * (False not in uses), "copyin", "create")

    def choose_sections(self, name: Name) -> list[range]:
        base = name.base(self.memory)
        array = self.objects.array_at(base).cells
        cells = sorted({touch.cell for touch in self.touches if touch.name is name and touch.cell in array})
        if name in self.moved or not cells:
            return [range(base, array.stop)]
        gaps = [place for place in range(1, len(cells)) if cells[place] > cells[place - 1] + 1]
        if gaps and self.dice.chance(0.6):
            place = self.dice.choice(gaps)
            return [hull(cells[:place]), hull(cells[place:])]
        whole = range(base, array.stop)
        is_usable = self.memory.holder(whole) or not self.memory.mappings(whole)
        return [whole if is_usable and cells[0] >= base and self.dice.chance(0.5) else hull(cells)]

    def choose_items(self, name: Name) -> list[Item]:
        root, whole = name.root, []
        if root in self.objects.tables and self.dice.chance(0.5):
            return self.objects.rows(self.dice.pick("copy", "copy", "copyin", "present"), root, self.memory)
        if root.shape is not Shape.POINTER and root.text != name.text and self.dice.chance(0.35):
            is_present = self.memory.holder(root.cells)
            whole = [root.whole(self.dice.pick("copy", "present" if is_present else "copyin"))]
            if not name.is_pointer:
                return whole
        return whole + [self.objects.item(self.choose_clause(cells), name, cells, self.memory)
                        for cells in self.choose_sections(name)]

    def run(self, memory: Memory) -> Run:
        named = [item.name for item in self.visible] + [total.text for total in self.totals]
        firstprivate = [name for name in self.used
                        if name.root.shape is Shape.SCALAR and name.text not in named and self.kind != "kernels"]
        pointers = {name.cells.start: name.base(memory) for name in self.moved}
        items = self.items if self.on_device else []
        memory.enter(items)
        run = self.run_statements(Run(self.objects, memory, self.on_device, firstprivate))
        memory.host.update(pointers)
        require({touch.name for touch in run.touches} == set(self.used))
        # The sequential build has no private copy, so the variable itself must not change either.
        self.private = {touch.cell for touch in run.touches if touch.name in firstprivate and not touch.is_in_routine}
        require(not any(touch.is_write and touch.cell in self.private for touch in run.touches))
        if memory.is_separate and self.on_device:
            validity.judge(run, self.fresh, self.visible, self.moved)
        memory.leave(items)
        return run

    def occupied(self) -> set[int]:
        """The cells that it touches or that the standard has it copy. The host must leave those alone meanwhile."""
        copied = [item.cells for item in self.fresh] + [name.root.cells for name in self.used]
        return {cell for cells in copied for cell in cells} | {touch.cell for touch in self.touches}

    def may_default_to_present(self) -> bool:
        return all(self.memory.holder(touch.name.root.cells) or touch.name.root.shape is Shape.POINTER
                   for touch in self.touches) and all(touch.cell in self.memory.device for touch in self.touches)

    def may_restrict(self, root: Variable) -> bool:
        """Whether every cell that is both written and reached through this pointer is reached through it alone."""
        own = {touch.cell for touch in self.touches if touch.name.root is root and not touch.is_in_routine}
        written = {touch.cell for touch in self.touches if touch.is_write}
        return root.shape is Shape.POINTER and not self.moved and not any(
            touch.cell in own & written for touch in self.touches if touch.name.root is not root)

    def may_copy_structs(self) -> bool:
        """Whether passing its local structs by value changes nothing."""
        structs = [name.root.cells for name in self.used
                   if name.root.shape is Shape.AGGREGATE and not name.root.is_global]
        return not any(self.memory.mappings(cells) or
                       any(touch.cell in cells and (touch.is_write or touch.name.is_pointer) for touch in self.touches)
                       or any(overlap(item.cells, cells) and item.pointer for item in self.items) for cells in structs)

    def loop_clause(self, statement: Statement, is_alone: bool) -> str | None:
        """None if the loop gets no directive."""
        if statement.leaves_early:
            return self.dice.pick(None, None, " seq")
        if not statement.is_independent:
            return self.dice.pick(None, None, " seq", " auto")
        if self.kind == "kernels":
            return self.dice.pick(None, None, None, "", " independent")
        return self.dice.pick("", "", " gang", " gang vector") if is_alone else self.dice.pick("", " vector", None)

    def lines(self, extra: str) -> list[str]:
        is_alone = len(self.statements) == 1
        marks = [self.loop_clause(each, is_alone) if each.is_loop else None for each in self.statements]
        text = clauses(self.items) + extra + f" if({self.dice.number(0)})" * (not self.on_device)
        text += "".join(f" deviceptr({name.text})" for name in dict.fromkeys(self.used) if name.mapping)
        if self.kind != "kernels" and self.totals and marks[0] is None:
            marks[0] = " seq"
        if self.kind == "parallel" and (not is_alone or marks[0] in (None, " seq", " auto")):
            text += " num_gangs(1)"
        marks = [f"{mark} reduction(+: {each.total.text})" if each.total and mark is not None else mark
                 for each, mark in zip(self.statements, marks)]
        if is_alone and marks[0] is not None:
            return [f"#pragma acc {self.kind} loop{marks[0]}{text}", *self.statements[0].lines]
        body = [line for statement, mark in zip(self.statements, marks)
                for line in [f"#pragma acc loop{mark}"] * (mark is not None) + statement.lines]
        opening = f"for (int round = 0; round < {self.dice.number(self.rounds)}; round++) {{"
        return [f"#pragma acc {self.kind}{text}", opening if self.rounds > 1 else "{", *body, "}"]
