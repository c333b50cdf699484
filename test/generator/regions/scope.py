"""What the code at one point of a region may read and write without a race.

Entering a parallel loop takes away the right to write anything from outside it, except the elements that the loop's
index selects, and what the loop reduces or updates atomically. So iterations are independent by construction.
"""
from dataclasses import dataclass, field, replace
from random import Random

from . import values
from .arrays import FORMS, Array
from .values import INT, Type, Value

INPUT_BOUND, OUTPUT_BOUND = 50, 1 << 22
Sizes = dict[str, int]


@dataclass(frozen=True)
class View:
    """The elements of an array that may be touched: None stands for any subscript."""
    array: Array
    subscripts: tuple[str | None, ...]
    is_writable: bool


@dataclass(eq=False)
class Total:
    """A scalar or small array that is only ever updated, by one operator."""
    name: str
    type: Type
    operator: str
    length: int = 0
    is_atomic: bool = False
    updates: int = 0

    def declaration(self, start: int) -> str:
        start = start % 2 if self.operator in ("&&", "||", "*") else start
        start = {"*": 1, "&": -1}.get(self.operator, start)
        if self.length:
            return f"{self.type.name} {self.name}[{self.length}] = {{{', '.join([str(start)] * min(self.length, 5))}}};"
        return f"{self.type.name} {self.name} = {start};"


@dataclass
class Parts:
    """What the regions of one program have in common, and add to as they are made."""
    seed: int
    random: Random
    sizes: list[Sizes]  # the program runs once with each
    # If set, the program is a pipeline: each construct works on what the others left in a few arrays of this type.
    pipeline: Type | None = None
    calls_routines: bool = False  # every construct is a loop that calls a worker or vector routine
    arrays: list[Array] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)  # before the function
    elsewhere: list[str] = field(default_factory=list)  # in another file
    declarations: list[str] = field(default_factory=list)  # at its start
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def trips(self, axes: str) -> int:
        """The most iterations of a nest with these axes."""
        most = 1
        for sizes in self.sizes:
            product = 1
            for axis in axes:
                product *= max(1, sizes[axis] if axis in sizes else int(axis))
            most = max(most, product)
        return most

    def is_huge(self) -> bool:
        return self.trips("nm") > 1 << 20

    def array(self, axes: str, is_input: bool, kind: Type | None = None, besides: list[Array] | None = None) -> Array:
        if self.pipeline:
            is_input, kind = False, self.pipeline
        known = [array for array in self.arrays if array.axes == axes and array not in (besides or [])
                 and (is_input or not array.is_input) and kind in (None, array.type)]
        if known and (self.pipeline or self.chance(0.7)):
            return self.random.choice(known)
        kind, form = kind or self.random.choice(values.TYPES), self.random.choice(FORMS)
        form = "restrict" if self.pipeline and form in ("member", "rows") else form
        largest = [self.trips(axis) for axis in axes]
        is_large = len(axes) > 1 and largest[0] * largest[1] * (largest[2:] or [1])[0] > 200_000
        if (form == "rows" and len(axes) != 2) or (form == "static" and is_large):
            form = "restrict"
        bound = kind.capacity if kind.wraps else INPUT_BOUND if is_input else OUTPUT_BOUND
        self.arrays.append(Array(self.name("a"), kind, bound, axes, form, largest, is_input))
        return self.arrays[-1]


@dataclass
class Scope:
    parts: Parts
    views: list[View] = field(default_factory=list)
    readable: list[Value] = field(default_factory=list)
    writable: list[Value] = field(default_factory=list)
    indices: list[tuple[str, str]] = field(default_factory=list)  # each with its axis
    totals: list[Total] = field(default_factory=list)
    levels: tuple[str, ...] = ()  # those that a loop here may still take
    construct: str = "parallel"
    axes: str = ""  # of all the loops around
    jumps: tuple[str, ...] = ()

    def inner(self) -> "Scope":
        return replace(self, views=list(self.views), readable=list(self.readable), writable=list(self.writable),
                       indices=list(self.indices), totals=list(self.totals))

    def add_array(self, array: Array, is_writable: bool) -> None:
        self.views.append(View(array, (None,) * len(array.axes), is_writable))

    def add_variable(self, variable: Value) -> None:
        self.readable.append(variable)
        self.writable.append(variable)

    def hide(self, name: str) -> None:
        self.views = [view for view in self.views if view.array.name != name]
        self.readable = [value for value in self.readable if value.text != name]
        self.writable = [value for value in self.writable if value.text != name]

    def sequential(self, index: str, axis: str, kind: Type = INT) -> "Scope":
        scope = self.inner()
        scope.indices.append((index, axis))
        scope.readable.append(values.result(index, kind, self.parts.trips(axis)))
        scope.axes += axis
        scope.jumps = ("break", "continue")
        return scope

    def parallel(self, index: str, axis: str, kind: Type = INT) -> "Scope":
        scope = self.sequential(index, axis, kind)
        scope.writable, scope.jumps = [], ("continue",)
        for place, view in enumerate(scope.views):
            free = [at for at, own in enumerate(view.array.axes) if own == axis and not view.subscripts[at]]
            if view.is_writable and free and (len(scope.axes) == 1 or self.parts.chance(0.9)):
                subscripts = tuple(index if at == free[0] else old for at, old in enumerate(view.subscripts))
                scope.views[place] = replace(view, subscripts=subscripts)
            else:
                scope.views[place] = replace(view, is_writable=False)
        return scope

    def subscript(self, axis: str) -> str:
        random = self.parts.random
        matching = [index for index, own in self.indices if own == axis]
        if matching and random.random() < 0.93:
            return random.choice(matching + matching[-1:]) + random.choice([""] * 5 + [" + 1", " + 2"])
        if self.readable and random.random() < 0.5:
            return f"(unsigned){values.integer(random.choice(self.readable)).text} % ({axis} + 1)"
        return random.choice(["0", "1", axis])

    def element(self, view: View) -> Value:
        subscripts = [fixed or self.subscript(axis) for fixed, axis in zip(view.subscripts, view.array.axes)]
        return Value(view.array.at(subscripts), view.array.type, view.array.bound)

    def target(self, prefers_memory: bool = False) -> Value | None:
        views = [view for view in self.views if view.is_writable]
        if views and (prefers_memory or not self.writable or self.parts.chance(0.5)):
            return self.element(self.parts.random.choice(views))
        return self.parts.random.choice(self.writable) if self.writable else None

    def value(self, depth: int = 2) -> Value:
        random = self.parts.random
        if depth and random.random() < 0.8:
            return values.combine(random, self.value(depth - 1), self.value(depth - 1))
        if self.views and random.random() < 0.5:
            return self.element(random.choice(self.views))
        if self.readable and random.random() < 0.85:
            return random.choice(self.readable + self.readable[-3:] * 2)
        number = random.randint(1, 9)
        suffix, kind = random.choice([("", INT), ("", INT), ("U", values.UNSIGNED), ("L", values.LONG),
                                      (".0", values.DOUBLE), (".0F", values.FLOAT)])
        return values.result(f"{number}{suffix}", kind, number)

    def condition(self) -> str:
        return values.comparison(self.parts.random, self.value(1), self.value(0)).text
