"""A program is what one seed makes: a function with its own types, routines and data, and one to three compute
constructs. It runs at several sizes, and the harness prints a digest of all that it computed."""
from random import Random

import programs

from . import values
from .arrays import Array
from .constructs import Construct, construct
from .scope import INPUT_BOUND, Parts, Sizes
from .values import Value

# How an array gets to the device: by a data construct, by enter and exit data, by those with update in place of their
# copies, or by a clause on each compute construct. A static one may also have no clause, or be declared.
MAPPINGS = ["data"] * 3 + ["enter", "enter", "update", "each"]


def choose_sizes(random: Random) -> list[Sizes]:
    """One with an empty or short loop, one with ragged tiles, and one past a transformation's threshold."""
    small = random.choice([(0, 5, 3), (4, 0, 2), (5, 6, 0), (1, 1, 1), (2, 3, 9), (1, 40, 4)])
    ragged = (random.randint(7, 40), random.randint(17, 70), random.randint(1, 12))
    large = random.choices([(3, 1100, 3), (70, 131, 9), (300, 9, 20), (21, 70, 67), (290, 261, 3), (1029, 1027, 2)],
                           [12, 12, 5, 5, 6, 1])
    return [dict(zip("nmd", sizes)) for sizes in (small, ragged, large[0])]


def pragma(directive: str, clauses: str) -> list[str]:
    return [f"#pragma acc {directive}{clauses}"] if clauses else []


def clause(name: str, arrays: list[Array]) -> str:
    return f" {name}({', '.join(array.section() for array in arrays)})" if arrays else ""


def holders(name: str, arrays: list[Array]) -> str:
    """The structs whose members point to these arrays."""
    names = [array.name for array in arrays if array.form == "member"]
    return f" {name}({', '.join(names)})" if names else ""


def copies(arrays: list[Array]) -> str:
    return (holders("copyin", arrays) + clause("copyin", [array for array in arrays if array.is_input]) +
            clause("copy", [array for array in arrays if not array.is_input]))


class Program:
    def __init__(self, seed: int, calls_routines: bool) -> None:
        self.random = random = Random(seed)
        pipeline = random.choice(values.WIDE) if random.random() < 0.08 else None
        self.parts = Parts(seed, random, choose_sizes(random), pipeline, calls_routines)
        self.known = [values.result(name, random.choice(values.TYPES), INPUT_BOUND) for name in ("alpha", "beta")]
        self.is_async = self.parts.chance(0.25)
        self.queue = 0
        count = 1 if self.parts.is_huge() else random.choice([2, 3, 3] if pipeline else [1] * 8 + [2])
        self.repeats = self.parts.chance(0.6 if pipeline else 0.15)
        known = [*self.known, Value("d", values.INT, self.parts.trips("d"))]
        self.constructs = [construct(self.parts, known) for _ in range(count)]
        for array in self.parts.arrays:
            array.mapping = random.choice(MAPPINGS + ["implicit", "declare"] * 3 * (array.form == "static"))

    def mapped(self, *mappings: str) -> list[Array]:
        return [array for array in self.parts.arrays if array.mapping in mappings]

    def next_queue(self) -> str:
        """Each piece of work follows the one before it, in the same queue or by waiting for it."""
        if not self.is_async:
            return ""
        previous, self.queue = self.queue, self.random.choice([self.queue or 1, 1, 2, 3])
        return f" async({self.queue})" + f" wait({previous})" * (previous not in (0, self.queue))

    def launch(self, made: Construct) -> list[str]:
        outside = [array for array in made.arrays if array.mapping not in ("each", "implicit")]
        # A pointer is only found by itself if it points into its section.
        named = [array for array in outside if array.form == "offset" or self.parts.chance(0.5)]
        clauses = copies([array for array in made.arrays if array.mapping == "each"])
        clauses += holders("present", named) + clause("present", named)
        clauses += " firstprivate(alpha)" * (not made.directive.startswith("kernels") and self.parts.chance(0.2))
        return [*["NEXT_SPLIT"] * self.parts.chance(0.4), f"#pragma acc {made.directive}{clauses}{self.next_queue()}",
                *made.body]

    def visit_on_host(self) -> list[str]:
        """The host reads an array between two constructs, and fills it anew."""
        arrays = [array for array in self.mapped("data", "enter", "update") if not array.is_input][:1]
        if not arrays or not self.parts.chance(0.25):
            return []
        return [*pragma("update", clause("self", arrays) + self.next_queue()), *["#pragma acc wait"] * self.is_async,
                f"digest({arrays[0].elements()});", f"fill({arrays[0].elements()});",
                *pragma("update", clause("device", arrays) + self.next_queue())]

    def work(self) -> list[str]:
        lines = self.launch(self.constructs[0])
        for made in self.constructs[1:]:
            lines += self.visit_on_host() + self.launch(made)
        lines += ["#pragma acc wait" + self.random.choice(["", f"({self.queue})"])] * self.is_async
        return ["for (int time = 0; time < 2; time++) {", *lines, "}"] if self.repeats else lines

    def with_data(self, work: list[str]) -> list[str]:
        entered, updated, both = self.mapped("enter"), self.mapped("update", "declare"), self.mapped("enter", "update")
        changed = [array for array in entered if not array.is_input]
        return [*pragma("declare", clause("create", self.mapped("declare"))),
                *pragma("enter data", holders("copyin", both) + clause("copyin", entered) +
                        clause("create", self.mapped("update"))),
                *pragma("update", clause("device", updated)), *pragma("data", copies(self.mapped("data"))),
                "{", *work, "}", *pragma("update", clause("self", updated)),
                *pragma("exit data", clause("copyout", changed) +
                        clause("delete", [array for array in both if array not in changed])),
                *pragma("exit data", holders("delete", both))]

    def lines(self) -> list[str]:
        parts, results = self.parts, [total for made in self.constructs for total in made.results]
        body = [f"{value.type.name} {value.text} = (n + {place}) % 7;" for place, value in enumerate(self.known)]
        body += parts.declarations + [total.declaration(self.random.randrange(9)) for total in results]
        body += [line for array in parts.arrays for line in [*array.declaration(), f"fill({array.elements()});"]]
        body += self.with_data(self.work())
        body += [f"digest({array.elements()});" for array in parts.arrays if not array.is_input]
        body += [f"digest(&{total.name}, {total.length or 1}, sizeof({total.type.name}), KIND({total.type.name}));"
                 for total in results]
        return [*parts.definitions, f"static void program_{parts.seed}(int n, int m, int d)", "{", *body, "}"]

    def entry(self) -> str:
        sizes = ", ".join("{{{n}, {m}, {d}}}".format(**sizes) for sizes in self.parts.sizes)
        return f"{{{self.parts.seed}, program_{self.parts.seed}, {{{sizes}}}}},"


def finished(made: Program) -> programs.Program:
    return programs.Program(made.parts.seed, made.lines(), made.entry(), made.parts.elsewhere)


def make(seed: int) -> programs.Program:
    return finished(Program(seed, calls_routines=False))


def make_with_routines(seed: int) -> programs.Program:
    return finished(Program(seed, calls_routines=True))
