"""Programs about private state: variables that belong to one iteration or one gang, and all the ways to reach them.

The sequential build gives the right result. Where a directive makes copies of a variable, lines that only that build
sees declare the copy.
"""
from dataclasses import dataclass

from programs import Device, Program

from . import data, writing
from .writing import Dice, sequential_only

WIDTH = 4
# Each assignment at most triples the largest value, so after this many it is still exact in a double.
EXACT_ASSIGNMENTS = 24
ROUTINES = {
    "add$(": "static void add$(value$ *place, value$ x) { *place += x; }",
    "at$(": "static value$ at$(const value$ *array, int k) { return array[k]; }",
    "total$(": "static value$ total$(const value$ *array) { return array[0] + array[3]; }",
}


@dataclass
class Private:
    name: str
    # A scalar, an array, a variable-length array, a matrix, a struct, a section of what a pointer points to, or one
    # element or member of something that is otherwise shared.
    shape: str
    # Declared in the body; named by `private` or `firstprivate`; or declared outside and named by no clause.
    origin: str
    first: int = 0

    def is_single(self) -> bool:
        return self.shape in ("scalar", "element")

    def element(self, index: str) -> str:
        if self.shape == "element":
            return f"{self.name}[{'k2' if 'k' in index else '2'}]"
        return {"scalar": self.name, "matrix": f"{self.name}[1][{index}]", "struct": f"{self.name}.v[{index}]",
                "member": f"{self.name}.v[{index}]"}.get(
            self.shape, f"{self.name}[{index}{f' + {self.first}' * bool(self.first)}]")

    def declaration(self) -> str:
        size = WIDTH + self.first
        return {"scalar": f"value$ {self.name};", "matrix": f"value$ {self.name}[2][{WIDTH}];",
                "struct": f"struct state$ {self.name};", "member": f"struct state$ {self.name};",
                "variable": f"value$ {self.name}[k{size}];"}.get(self.shape, f"value$ {self.name}[{size}];")

    def definition(self, value: str) -> list[str]:
        """The declaration with an initializer, if it can have one."""
        values = "{" + ", ".join(value.replace("k", str(k)) for k in range(WIDTH)) + "}"
        initializer = {"scalar": value.replace("k", "1"), "array": values, "matrix": f"{{[1] = {values}}}",
                       "struct": f"(struct state$){{.v = {values}}}"}.get(self.shape)
        if not initializer:
            return [self.declaration(), self.fill(value)]
        return [f"{self.declaration().removesuffix(';')} = {initializer};"]

    def fill(self, value: str) -> str:
        if self.is_single():
            return f"{self.element('0')} = {value.replace('k', '1')};"
        return f"for (int k = 0; k < {WIDTH}; k++) {self.element('k')} = {value};"


class Writer:
    def __init__(self, dice: Dice, origins: list[str]) -> None:
        self.dice, self.assignments = dice, 0
        self.privates: list[Private] = []
        for name in "tuw"[:dice.pick(1, 2, 2, 3)]:
            origin = dice.choice(origins)
            is_listed = origin in ("private", "firstprivate")
            shape = dice.pick("scalar", "scalar", "array", "array", "array", "variable", "matrix", "struct",
                              *["section", "section", "section", dice.pick("element", "member")] * is_listed)
            first = dice.pick(0, 0, 2) if is_listed and shape in ("array", "section") else 0
            self.privates.append(Private(name, shape, origin, first))
        self.pointers: list[str] = []
        # Whether the loops in an iteration may be vector loops.
        self.has_lanes = False

    def subscript(self, indices: str) -> str:
        moving = [form.replace("k", index) for index in indices for form in ("k", "k", "k", "3 - k", "(k + 1) % 4")]
        return self.dice.choice([self.dice.number(self.dice.randrange(WIDTH)), "3", "0", "i % 4", *moving])

    def place(self, indices: str) -> str:
        if self.pointers and self.dice.chance(0.3):
            return "*" + self.dice.choice(self.pointers)
        return self.dice.choice(self.privates).element(self.subscript(indices))

    def term(self, indices: str) -> str:
        private = self.dice.choice(self.privates)
        if not private.is_single() and self.dice.chance(0.12):
            start = "&" + private.element("0")
            return self.dice.pick(f"at$({start}, {self.subscript(indices)})", f"total$({start})")
        others: list[str] = ["in[i]", "i", *indices]
        return self.place(indices) if self.dice.chance(0.75) else self.dice.choice(others)

    def statement(self, indices: str, trips: int) -> list[str]:
        dice = self.dice
        if self.has_lanes and not indices and dice.chance(0.3):
            return self.vector_loop()
        if len(indices) < 2 and dice.chance(0.2 if indices else 0.6):
            index = "kj"[len(indices)]
            mark = ["#pragma acc loop seq"] * dice.chance(0.15)
            header = dice.pick(f"for (int {index} = 0; {index} < {dice.number(dice.pick(4, 4, 3))}; {index}++) {{",
                               f"for (int {index} = 0; {index} < k4; {index}++) {{",
                               f"for (int {index} = {dice.number(3)}; {index} >= 0; {index}--) {{")
            return [*mark, header, *(line for _ in range(dice.pick(1, 1, 2))
                                     for line in self.statement(indices + index, trips * WIDTH)), "}"]
        self.assignments += trips
        place, value = self.place(indices), self.term(indices)
        line = dice.pick(*[f"{place} += {value};"] * 3, f"{place} -= {value};", f"{place} = {value} + 1;",
                         f"add$(&{place}, {value});")
        return [f"if ({dice.pick('i % 2', 'in[i] > 3', self.place(indices) + ' > 5')}) {line}" if dice.chance(0.15)
                else line]

    def vector_loop(self) -> list[str]:
        """The lanes share the variables of their gang."""
        target, source = self.dice.choice(self.privates), self.dice.choice(self.privates)
        value = "k" if source is target else source.element(self.subscript("k"))
        self.assignments += 2
        clause = f" reduction(+: {target.name})" * (target.shape == "scalar")
        return [] if target.shape == "element" else [
            f"#pragma acc loop {self.dice.pick('vector', 'worker')}{clause}",
            f"for (int k = 0; k < {self.dice.number(WIDTH)}; k++) {target.element('k')} += {value};"]

    def work(self, result: str) -> list[str]:
        """Changes the private variables, and stores what they then hold."""
        self.pointers = []
        lines = []
        for name in "pq"[:self.dice.pick(0, 0, 0, 1, 2)]:
            target = self.dice.pick(f"&{self.place('')}", f"i % 2 ? &{self.place('')} : &{self.place('')}")
            lines.append(f"value$ *{name} = {target};")
            self.pointers.append(name)
        lines += [line for _ in range(self.dice.pick(1, 2, 2, 3)) for line in self.statement("", 1)]
        places = [private.element(str(k)) for private in self.privates
                  for k in range(WIDTH) if k == 3 or self.dice.chance(0.7)]
        return [*lines, f"{result}[i] = {' + '.join(places) or 0};"]

    def initialise(self, privates: list[Private], value: str) -> list[str]:
        return [private.fill(value) for private in privates]

    def having(self, *origins: str) -> list[Private]:
        return [private for private in self.privates if private.origin in origins]

    def clauses(self, is_on_loop: bool) -> str:
        """The bounds in a loop's clause might be evaluated on the device, so they use nothing that it lacks."""
        text = ""
        for private in self.having("private", "firstprivate"):
            length = self.dice.pick(str(WIDTH), f"k{WIDTH}", "width$()", "sizes[1]",
                                    *([] if is_on_loop else [f"hidden({WIDTH})", "*size", "length"]))
            has_section = private.shape == "section" or private.first > 0 or (
                private.shape == "array" and self.dice.chance(0.3))
            part = f"[{self.dice.number(private.first)}:{length}]" * has_section
            text += f" {private.origin}({private.name}{dict(element='[2]', member='.v').get(private.shape, part)})"
        return text

    def copies(self) -> list[str]:
        """What the clauses mean for one iteration or one gang."""
        return sequential_only(*(private.declaration() for private in self.having("private", "firstprivate")),
                               *self.initialise(self.having("firstprivate"), "k + 2"))

    def originals(self) -> tuple[list[str], list[str]]:
        """The host's code before and after the construct."""
        before, after = [], []
        for private in self.having("private", "firstprivate", "outside"):
            size = f"{WIDTH + private.first} * sizeof(value$)"
            before += [f"value$ *{private.name} = allocate({size}, BEFORE_UNMAPPED_PAGE);"
                       if private.shape == "section" else private.declaration(), private.fill("k + 2")]
            if self.dice.chance(0.6):
                after.append(f"SHOW({private.element('0')}, {1 if private.is_single() else WIDTH});")
        return before, after


def in_iterations(dice: Dice, count: int) -> tuple[Writer, list[str]]:
    """Each iteration has its own variables, or the compiler may find that it can."""
    kind = dice.pick("parallel", "parallel", "kernels", "kernels", "serial")
    is_marked = kind != "kernels" or dice.chance(0.3)
    writer = Writer(dice, ["body", "private", "private"] if is_marked else ["body", "outside", "outside"])
    # A variable outside that is not set first carries values between iterations.
    fresh = [private for private in writer.privates if private.origin != "outside" or dice.chance(0.7)]
    level = dice.pick("", "", " gang", " gang", " gang vector", " independent", " vector", " worker")
    writer.has_lanes = is_marked and level == " gang"
    value = dice.pick("k + i", "k + 1", "in[i] + k")
    defined = [private for private in writer.having("body") if dice.chance(0.5)]
    body = [*writer.copies(), *(line for private in defined for line in private.definition(value)),
            *(private.declaration() for private in writer.having("body") if private not in defined),
            *writer.initialise([private for private in fresh if private not in defined], value), *writer.work("out")]
    writer.assignments *= 1 if len(fresh) == len(writer.privates) else count
    loop = f" loop{level}{writer.clauses(True)}" * is_marked
    if is_marked and level in (" vector", " worker"):
        return writer, [f"#pragma acc {kind} loop gang", "for (int half = 0; half < 2; half++) {", f"#pragma acc{loop}",
                        f"for (int i = half; i < {dice.number(count)}; i += 2) {{", *body, "}", "}"]
    return writer, [f"#pragma acc {kind}{loop}", f"for (int i = 0; i < {dice.number(count)}; i++) {{", *body, "}"]


def in_gangs(dice: Dice, count: int) -> tuple[Writer, list[str]]:
    """Each gang has its own variables, and gets the same one iteration of every `gang(static: 1)` loop (2.9.2)."""
    writer = Writer(dice, ["body", "body", "private", "firstprivate"])
    unset = writer.having("body", "private")
    early = [private for private in unset if dice.chance(0.5)]
    lines = [f"#pragma acc parallel num_gangs({dice.number(count + dice.pick(0, 0, 3))}){writer.clauses(False)}",
             *sequential_only(f"for (int gang = 0; gang < {count}; gang++)"), "{", *writer.copies(),
             *["length = 1;"] * dice.chance(0.3),
             *(private.declaration() for private in writer.having("body")), *writer.initialise(early, "k + 1")]
    late = writer.initialise([private for private in unset if private not in early], "k + i")
    writer.has_lanes = True
    chunk, limit = dice.number(1), dice.number(count)
    for result in dice.pick(["out"], ["out", "more"], ["out", "more"], ["more", "out", "more"]):
        lines += [f"#pragma acc loop gang(static: {chunk})", f"for (int i = 0; i < {limit}; i++) {{",
                  *sequential_only("if (i != gang) continue;"), *late, *writer.work(result), "}"]
        late = []
        private = dice.choice(writer.privates)
        if dice.chance(0.3):
            writer.assignments += 1
            lines += [f"{private.element('2')} += 3;"] if private.is_single() or dice.chance(0.5) else [
                "#pragma acc loop vector", f"for (int k = 0; k < {WIDTH}; k++) {private.element('k')} += k;"]
    return writer, [*lines, "}"]


def make(seed: int, dice: Dice) -> Program:
    if dice.chance(0.25):
        return data.make(seed, dice, data.SCALARS)
    count = dice.pick(2, 5, 8, 19)
    writer, construct = (in_gangs if dice.chance(0.35) else in_iterations)(dice, count)
    types = ["double", "double", "long"] if writer.assignments <= EXACT_ASSIGNMENTS else []
    before, after = writer.originals()
    text = "\n".join(construct)
    definitions = [f"typedef {dice.pick('unsigned', 'unsigned long', *types)} value$;",
                   f"struct state$ {{ int tag; value$ v[{WIDTH}]; }};",
                   f"static int width$(void) {{ return {WIDTH}; }}",
                   *(line for call, routine in ROUTINES.items() if call in text
                     for line in ["#pragma acc routine seq"] * dice.chance(0.5) + [routine])]
    body = [f"value$ in[{count}], out[{count}] = {{0}}, more[{count}] = {{0}};",
            f"int sizes[2] = {{0, {WIDTH}}}, *size = &sizes[1], length = {WIDTH};",
            f"for (int i = 0; i < {count}; i++) in[i] = i * 5 % 7;",
            *before, *construct, f"SHOW(out[0], {count});", f"SHOW(more[0], {count});", *after]
    program = writing.program(seed, definitions, body)
    if any(private.shape in ("element", "member") for private in writer.privates):
        program.may_stop = dict.fromkeys(Device, "only a part of a variable is private")
    return program
