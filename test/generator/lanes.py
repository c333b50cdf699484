"""Loop bodies for the vectoriser: branches, loops that lanes leave at different times, jumps, private arrays, structs,
complex numbers, routines, and accesses with every kind of stride. Iterations store only to elements of their own. All
values are whole numbers under 128 in size, so every result is exact."""
from random import Random

from programs import Program

FLAGS = ("-steps=lanes",)
TYPES = {"c": "signed char", "u": "unsigned char", "h": "short", "w": "int", "l": "long", "f": "float", "d": "double"}
COLUMNS = 6  # the elements that an iteration owns in each output array
PRELUDE = """struct pair_{0} {{
int whole;
float parts[2];
double real;
}};
static const int table_{0}[8] = {{3, 1, 4, 1, 5, 9, 2, 6}};"""


class Body:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(seed)
        self.names = 0
        self.letters = self.random.sample(sorted(TYPES), self.random.randint(1, 4))
        self.layout = self.random.choice(["{0} * n + i"] * 3 + [f"i * {COLUMNS} + {{0}}", "{0} * n + (n - 1 - i)",
                                                                "{0} * n + (i + 3) % n"])
        self.variables: list[str] = []  # lvalues of the body's own
        self.counters: list[str] = []  # from 0 to 5
        self.arrays: list[str] = []  # of 6 elements
        self.routines: list[str] = []
        self.jumps: list[str] = ["continue;"]
        self.definitions: list[str] = []
        self.in_routine = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def column(self) -> str:
        return self.random.choice([str(self.random.randrange(COLUMNS))] * 2 + self.counters * 3 +
                                  [f"(unsigned)(int)({self.leaf(False)}) % {COLUMNS}"] * self.chance(0.4))

    def input(self) -> str:
        k = self.random.choice(["1", "m", *self.counters])
        index = self.random.choice([
            "i", "i", "i", f"i + {k}", f"{k} * n + i", "2 * i", "3 * i + 1", "4 * i", f"i * 7 + {k}", f"i * m + {k}",
            "n - i", k, "(i + 1) % n", "i > 0 ? i - 1 : i", "i / 2", "(unsigned)i + 2", "(size_t)i + 1",
            f"(unsigned)(int)({self.leaf(False)}) % 64"])
        return f"in_{self.random.choice(self.letters)}[{index}]"

    def output(self) -> str:
        return f"out_{self.random.choice(self.letters)}[{self.layout.format('(' + self.column() + ')')}]"

    def leaf(self, may_load: bool = True) -> str:
        kind = self.random.random()
        if may_load and kind < 0.15 and self.arrays:
            return f"{self.random.choice(self.arrays)}[{self.column()}]"
        if may_load and kind < 0.2:
            return f"table_{self.seed}[{self.column()}]"
        if may_load and kind < 0.55 and not self.in_routine:
            return self.random.choice([self.input] * 6 + [self.output, lambda: "pairs[i].parts[1]"])()
        outer = [] if self.in_routine else ["(int)(i % 50)", "m", "d"]
        return self.random.choice(self.variables * 3 + self.counters + outer + [str(self.random.randint(0, 9))])

    def test(self, depth: int = 1) -> str:
        kind = self.random.random()
        if depth and kind < 0.25:
            return f"({self.test(depth - 1)} {self.random.choice(['&&', '||', '&', '|'])} {self.test(depth - 1)})"
        if kind < 0.35:
            return f"!{'!' * self.chance(0.7)}({self.leaf()})"
        return f"({self.value(depth)} {self.random.choice(['<', '<=', '>', '>=', '==', '!='])} {self.leaf()})"

    def value(self, depth: int = 2) -> str:
        """It is under 2 to the power of 20 in size."""
        if not depth or self.chance(0.15):
            return self.leaf()
        a, b, small = self.value(depth - 1), self.value(depth - 1), self.leaf()
        wide = self.random.choice(["unsigned", "unsigned long"])
        forms = [
            f"({a} + {b})", f"({a} - {b})", f"({small} * {self.leaf()})", f"-({a})",
            f"({self.test(depth - 1)} ? {a} : {b})", self.test(depth - 1), f"fmax({a}, {b})", f"fabsf({a})",
            f"(int)((({wide})(long){a} * 2654435761u ^ ({wide})(long){b} >> 3) % 97)",
            f"((int){a} / ((int){small} | 1))", f"((long){a} % ((long){small} | 1))", f"((int){a} >> ((int){b} & 7))",
            f"((int){small} ? 100 / (int){small} : 5)", f"floor({a} * 0.25)", f"(int)sqrtf(fabsf({small}))",
            f"({self.random.choice(list(TYPES.values())[:4])})(int){a}", f"labs((long){a})", f"(_Bool){a}",
            f"__builtin_popcount((int){a})", f"round({a} * 0.5)",
            f"creal(({small} + {self.leaf()} * I) * conj({self.leaf()} - 2 * I))"]
        if self.routines and self.chance(0.2):
            return f"{self.random.choice(self.routines)}({self.small(0)}, {self.small(0)}, &(int){{{self.small(0)}}})"
        return self.random.choice(forms[:6] * 2 + forms)

    def small(self, depth: int = 2) -> str:
        return f"(int)({self.value(depth)}) {self.random.choice(['% 101', '& 63'])}"

    def block(self, depth: int, count: int) -> list[str]:
        saved = list(self.variables), list(self.arrays)
        lines = [line for _ in range(count) for line in self.statement(depth)]
        self.variables, self.arrays = saved
        return lines

    def declaration(self) -> list[str]:
        name, kind, value = self.name("v"), self.random.random(), self.small()
        element = TYPES[self.random.choice(self.letters)]
        if kind < 0.2:
            length = str(COLUMNS) if self.in_routine or self.chance(0.8) else f"{COLUMNS} + d"
            lines = [f"{element} {name}[{length}];", f"for (int e = 0; e < {COLUMNS}; e++)",
                     f"    {name}[e] = (e + ({value})) & 63;"]
            self.arrays.append(name)
            return lines
        if kind < 0.3:
            source = f"{{{value}, {{1, {self.small(0)}}}}}" if self.in_routine or self.chance(0.5) else "pairs[i]"
            self.variables += [f"{name}.whole", f"{name}.parts[1]", f"{name}.real"]
            return [f"struct pair_{self.seed} {name} = {source};"]
        if kind < 0.36 and self.arrays:
            array = self.random.choice(self.arrays)
            lines = [f"__typeof__({array}[0]) *{name} = {array} + {self.column()};"]
            self.variables.append(f"(*{name})")
            return lines
        self.variables.append(name)
        return [f"{element} {name} = {self.random.choice([value, value, '0'])};"]

    def loop(self, depth: int) -> list[str]:
        k = self.name("k")
        limit = self.random.choice([str(self.random.randint(0, COLUMNS)), f"({self.small(1)}) % {COLUMNS}"] +
                                   [f"d % {COLUMNS}"] * (not self.in_routine))
        jumps, self.jumps = self.jumps, ["break;", "continue;"] + [j for j in self.jumps if j.startswith("return")]
        self.counters.append(k)
        body = self.block(depth - 1, self.random.randint(1, 3))
        self.counters.pop()
        self.jumps = jumps
        kind = self.random.random()
        if kind < 0.65:
            return [f"for (int {k} = 0; {k} < {limit}; {k}++) {{", *body, "}"]
        if kind < 0.85:
            return [f"int {k} = -1;", f"while (++{k} < {limit}) {{", *body, "}"]
        return [f"int {k} = 0;", "do {", *body, f"}} while (++{k} < {limit});"]

    def switch(self, depth: int) -> list[str]:
        jumps, self.jumps = self.jumps, [*self.jumps, "break;"]
        lines = [f"switch ((int)({self.leaf()}) & 7) {{"]
        for label in self.random.sample(["case 0:", "case 1: case 2:", "case 3 ... 5:", "default:"], 3):
            lines += [label + " {", *self.block(depth - 1, 1), "}"] + ["break;"] * self.chance(0.7)
        self.jumps = jumps
        return lines + ["}"]

    def assignment(self) -> list[str]:
        kind = self.random.random()
        if kind < 0.08 and not self.in_routine:
            return [self.random.choice([f"total += {self.small()};", f"most = fmax(most, {self.small()});"])]
        if kind < 0.1 and not self.in_routine:
            return ["#pragma acc atomic", f"bins[({self.small(1)}) & 7] += 3;"]
        targets = self.variables * 2 + [f"{array}[{self.column()}]" for array in self.arrays]
        target = self.output() if not self.in_routine and (kind < 0.5 or not targets) else self.random.choice(targets)
        return [f"{target} = {self.small()};"]

    def statement(self, depth: int) -> list[str]:
        kind = self.random.random()
        if kind < 0.2:
            return self.declaration()
        if not depth or kind < 0.55:
            return self.assignment()
        if kind < 0.62:
            return [f"if ({self.test()})", f"    {self.random.choice(self.jumps)}"]
        if kind < 0.8:
            lines = [f"if ({self.test()}) {{", *self.block(depth - 1, self.random.randint(1, 2))]
            return lines + (["} else {", *self.block(depth - 1, 1)] if self.chance(0.5) else []) + ["}"]
        return self.loop(depth) if kind < 0.96 else self.switch(depth)

    def routine(self) -> None:
        name = f"routine_{self.seed}_{len(self.routines)}"
        self.in_routine, self.variables, self.jumps = True, ["a", "b", "(*p)"], ["return a;", "return 7;"]
        self.definitions += ["#pragma acc routine seq", f"static int {name}(int a, double b, int *p)", "{",
                             *self.block(2, self.random.randint(1, 4)), f"return {self.small()};", "}"]
        self.in_routine, self.variables, self.jumps = False, [], ["continue;"]
        self.routines.append(name)

    def lines(self) -> list[str]:
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.routine()
        index = self.random.choice(["int"] * 4 + ["long", "short"])
        header = self.random.choice([f"for ({index} i = 0; i < n; i++)"] * 4 + [
            f"for ({index} i = n - 1; i >= 0; i--)", f"for ({index} i = 1; i < n; i += 2)",
            f"for ({index} i = d; i < n; i += m)"])
        body = [line for _ in range(self.random.randint(2, 7)) for line in self.statement(3)]
        body += [f"{self.output()} = {variable};" for variable in self.variables[:3]]
        arrays = [(f"{role}_{letter}", TYPES[letter]) for role in ("in", "out") for letter in self.letters]
        sections = ", ".join(f"{name}[0:size]" for name, _ in arrays)
        return [
            "#include <complex.h>", "#include <stdlib.h>", *PRELUDE.format(self.seed).split("\n"), *self.definitions,
            f"static void program_{self.seed}(int n, int m, int d)", "{",
            "int size = (n + 9) * (m + 9), bins[8] = {0};", "long total = 0;", "double most = -200;",
            *(line for name, element in arrays for line in [
                f"{element} *{name} = allocate(size * sizeof *{name});",
                f"fill({name}, size, sizeof *{name}, KIND({element}));"]),
            *(["for (int e = 0; e < size; e++)", "    in_u[e] &= 63, out_u[e] &= 63;"] * ("u" in self.letters)),
            f"struct pair_{self.seed} *pairs = allocate(size * sizeof *pairs);",
            "fill(&pairs->parts[1], size, sizeof *pairs, KIND(float));",
            f"#pragma acc parallel loop copy({sections}, pairs[0:size], bins) reduction(+:total) reduction(max:most)",
            header + " {", *body, "}",
            *(f"digest({name}, size, sizeof *{name}, KIND({element}));" for name, element in arrays),
            "digest(bins, 8, sizeof *bins, KIND(int));", "digest(&total, 1, 0, KIND(long));",
            "digest(&most, 1, 0, KIND(double));", "}"]


def make(seed: int) -> Program:
    body = Body(seed)
    random = body.random
    lines = body.lines()
    sizes = [(random.choice([0, 1, 3, 7]), 1, 2), (random.randint(17, 90), random.randint(1, 4), random.randint(0, 9)),
             (random.randint(200, 500), 1, 5)]
    table = ", ".join("{%d, %d, %d}" % size for size in sizes)
    flags = FLAGS if seed % 2 else ("-steps=random:3,lanes",)
    return Program(seed, lines, f"{{{seed}, program_{seed}, {{{table}}}}},", flags=flags)
