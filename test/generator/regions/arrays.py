"""The arrays of a program, in each of the ways that C programs hold them.

An axis is as long as one of the program's sizes, `n`, `m` or `d`, and has a margin, so that neighbours can be read.
"""
from dataclasses import dataclass

from .values import Type

MARGIN = 2
FORMS = ["pointer"] * 3 + ["restrict"] * 6 + ["offset", "variable", "static", "static", "records", "member", "rows"]


@dataclass(eq=False)
class Array:
    name: str
    type: Type
    bound: int
    axes: str  # a size's name for each, or a digit
    form: str  # one of FORMS, or "local"
    largest: list[int]  # each axis's length at most
    is_input: bool = False  # no region writes it
    mapping: str = ""  # how it gets to the device: see program.py

    def lengths(self) -> list[str]:
        if self.form == "static":
            return [str(length + MARGIN) for length in self.largest]
        return [str(int(axis) + MARGIN) if axis.isdigit() else f"({axis} + {MARGIN})" for axis in self.axes]

    def count(self) -> str:
        return " * ".join(self.lengths())

    def brackets(self, first: int = 0) -> str:
        return "".join(f"[{length}]" for length in self.lengths()[first:])

    def at(self, subscripts: list[str]) -> str:
        if self.form in ("variable", "static", "rows", "local"):
            return self.name + "".join(f"[{subscript}]" for subscript in subscripts)
        flat = subscripts[0]
        for length, subscript in zip(self.lengths()[1:], subscripts[1:]):
            flat = f"({flat}) * {length} + {subscript}"
        return {"offset": f"{self.name}[{flat} + 5]", "records": f"{self.name}[{flat}].value",
                "member": f"{self.name}.items[{flat}]"}.get(self.form, f"{self.name}[{flat}]")

    def section(self) -> str:
        """As a data clause names its elements."""
        name, lengths = self.name, self.lengths()
        return {"static": name, "offset": f"{name}[5:{self.count()}]", "variable": f"{name}[0:{lengths[0]}]",
                "member": f"{name}.items[:{self.count()}]",
                "rows": f"{name}[0:{lengths[0]}][0:{lengths[-1]}]"}.get(self.form, f"{name}[0:{self.count()}]")

    def declaration(self) -> list[str]:
        name, kind, count = self.name, self.type.name, self.count()
        memory = f"allocate(sizeof({kind}) * {count})"
        if self.form == "static":
            return [f"static {kind} {name}{self.brackets()};"]
        if self.form == "variable":
            return [f"{kind} (*restrict {name}){self.brackets(1)} = {memory};"]
        if self.form == "offset":
            return [f"{kind} *{name} = allocate(sizeof({kind}) * ({count} + 5));"]
        if self.form == "records":
            return [f"struct {{ char tag; {kind} value; short rest[3]; }} *{name} = "
                    f"allocate(sizeof *{name} * {count});"]
        if self.form == "member":
            return [f"struct {{ int size; {kind} *items; }} {name} = {{n, {memory}}};"]
        if self.form == "rows":
            return [f"{kind} **{name} = allocate_rows({self.lengths()[0]}, sizeof({kind}) * {self.lengths()[1]});"]
        return [f"{kind} *{'restrict ' * (self.form == 'restrict')}{name} = {memory};"]

    def elements(self) -> str:
        """The arguments by which the harness goes through them."""
        stride = f"sizeof *{self.name}" if self.form == "records" else f"sizeof({self.type.name})"
        return f"&{self.at(['0'] * len(self.axes))}, {self.count()}, {stride}, KIND({self.type.name})"
