"""Nests for random schedules. Their parallel loops are independent by construction, but inside an iteration they are
full of what makes a step illegal: a second pointer to the output, sweeps that read their neighbours' results, stores
that may not happen, copies of a reduction's variable and reads of what an atomic construct has updated. accc offers
each nest a few steps at random. All arithmetic is unsigned, and therefore exact in any order."""
from random import Random

from programs import Program
from runs import Runs

FLAGS = ("-steps=random:1",)
BINS = 90
MARGIN = 8  # around each row and array, for stencils and shifted sweeps


class Nest:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(seed)
        self.names = 0
        self.shift = 0  # of `same` from `out`, if they are one array
        self.declarations: list[str] = []
        self.hazard = self.random.choice([0.0, 0.1, 0.3])
        self.is_aliased = self.chance(0.6)
        self.restrict = "restrict " if self.chance(0.5) else ""
        self.reduces, self.counts = self.chance(0.25), self.chance(0.2)
        self.index = self.random.choice(["int"] * 5 + ["long", "unsigned", "size_t"])
        self.spelling = self.random.choice(["{0}[({1}) * w + {2}]"] * 3 + [
            "(*({0} + ({1}) * w + {2}))", "({0} + ({1}) * w)[{2}]", f"{{0}}[at_{seed}({{1}}, {{2}}, w)]"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def cell(self, array: str, row: str, column: str) -> str:
        return self.spelling.format(array, row, column)

    def own(self) -> str:
        """`same` may be `out` under another name."""
        return self.cell(self.random.choice(["out", "same"] if self.chance(self.hazard * 2) else ["out"] * 4 + ["aux"]),
                         "i", "j")

    def load(self, counters: list[str]) -> str:
        k = self.random.choice(counters or ["1"])
        near = [self.random.choice(["", " + 1", " + 2", f" + {k} % 3", f" + {k}"]) for _ in "ij"]
        return self.random.choice([
            self.cell("a", "i", k), self.cell("b", k, "j"), self.cell("b", "j", k), self.cell("b", "j", "i"),
            self.cell("a", "i" + near[0], "j" + near[1]), self.cell("a", "i", "j"), f"b[{k}]",
            f"a[b[j] % {MARGIN}]", f"(j % 3 ? {self.cell('a', 'i', 'j + 1')} : 5u)"])

    def value(self, variables: list[str], counters: list[str], depth: int = 2) -> str:
        if depth == 0 or self.chance(0.2):
            if self.chance(self.hazard):
                return self.own()
            if self.chance(0.6):
                return self.load(counters)
            return self.random.choice(variables * 2 + [f"(unsigned){name}" for name in ["i", "j", *counters]])
        left, right = (self.value(variables, counters, depth - 1) for _ in "lr")
        return f"({left} {self.random.choice('++*^-')} {right})"

    def inner_loop(self, variables: list[str], counters: list[str]) -> list[str]:
        k, total = self.name("k"), self.random.choice(variables)
        inside = [*counters, k]
        bound = self.random.choice(["d"] * 6 + ["3", "2", "(int)(i % 4)", "(int)(j % 3)"])
        head = self.random.choice([f"for (int {k} = 0; {k} < {bound}; {k}++) {{"] * 4 + [
            f"for (int {k} = {bound} - 1; {k} >= 0; {k}--) {{", f"for (int {k} = 1; {k} <= {bound}; {k} += 2) {{"])
        kind = self.random.random()
        if kind < 0.1:
            return [f"for (int {k} = 0; {k} < 9 && {total} % 7; {k}++) {{", f"{total} = {total} * 3 + {k};",
                    f"if ({total} % 5 == 0) break;", "}"]
        if kind < 0.3:
            others = [name for name in variables if name != total]
            return [f"#pragma acc loop vector reduction(+:{total})", head,
                    f"{total} += {self.value(others, inside)};", "}"]
        if kind < 0.6:
            guard = self.random.choice([f"if ({k} % 2) ", "if (j % 2) "]) if self.chance(self.hazard) else ""
            return [head, f"{guard}{self.own()} += {self.value(variables, inside)};", "}"]
        return [head, *self.block(variables, inside, 1 - len(counters)), "}"]

    def statement(self, variables: list[str], counters: list[str], depth: int) -> list[str]:
        value, kind = self.value(variables, counters), self.random.random()
        if kind < 0.15:
            variables.append(self.name("v"))
            return [f"unsigned {variables[-1]} = {value};"]
        if kind < 0.5 and depth > 0:
            return self.inner_loop(variables, counters)
        if kind < 0.6:
            test = self.random.choice([f"{value} % 3", "d > 2", "i % 2", "j % 4"])
            if not counters and self.chance(self.hazard):
                return [f"if ({test}) continue;"]
            return [f"if ({test}) {{", *self.block(variables, counters, depth - 1), "}"]
        if kind < 0.65 and depth < 2:
            return [f"if ({value} % 2)", f"    {variables[0]} += (unsigned)(exp2({variables[-1]} % 8) + 0.5);"]
        if kind < 0.8:
            return [f"{self.own()} {self.random.choice(['=', '=', '+='])} {value};"]
        return [f"{self.random.choice(variables)} {self.random.choice(['=', '+=', '^='])} {value};"]

    def block(self, outer: list[str], counters: list[str], depth: int) -> list[str]:
        variables = list(outer)
        return [line for _ in range(self.random.randint(1, 3)) for line in self.statement(variables, counters, depth)]

    def ending(self, value: str) -> list[str]:
        lines = []
        if self.reduces:
            lines += ["unsigned before = total;", f"{self.own()} += 1;" * self.chance(0.5),
                      *self.inner_loop([value], []), f"total = before + {value};"] if self.chance(self.hazard) else [
                          f"total += {value};"]
        if self.counts and self.chance(0.3):
            lines += ["#pragma acc atomic", "aux[i * w + j] += 2;", "out[i * w + j] ^= aux[i * w + j];"]
        elif self.counts and self.chance(0.4):
            lines += ["#pragma acc loop seq", "for (int turn = 0; turn < d; turn++) {", "#pragma acc atomic",
                      f"{self.cell('out', 'i', 'j')} -= {value};",
                      f"{value} += {self.cell('same', 'i', 'j')};" * self.chance(0.6),
                      "}", f"{self.cell('aux', 'i', 'j')} += {value};"]
        elif self.counts:
            lines += ["#pragma acc atomic", f"bins[{value} % {self.random.choice([16, 16, BINS])}] += 2;"]
        return lines

    def header(self, index: str, limit: str) -> str:
        forms = [f"{self.index} {index} = 0; {index} < {limit}; {index}++"] * 5
        forms += [f"int {index} = {limit} - 1; {index} >= 0; {index}--"]
        forms += [f"long {index} = 1; {index} < {limit}; {index} += 2"]
        return f"for ({self.random.choice(forms)}) {{"

    def grid(self) -> list[str]:
        body = [f"unsigned v = {self.value([], [], 1)};", *self.block(["v"], [], self.random.choice([0, 0, 2, 2, 2]))]
        body += [f"{self.own()} {self.random.choice(['=', '=', '^='])} v;"]
        body += self.block(["v"], [], 0) if self.chance(0.3) else []
        body += self.ending("v")
        if self.chance(0.2):
            return [self.header("j", "m"), "int i = n;", *body, "}"]
        # What comes between the loops may be changed by the inner one, and so may its bound.
        between = [self.random.choice([f"unsigned top = {self.cell('same', 'i', '0')};", "unsigned top = a[i];",
                                       "unsigned top = i * 3;"])] if self.chance(0.3) else []
        body.insert(1, "v += top;" * len(between))
        columns = self.random.choice(["i % 5", "m - i % 2"]) if self.chance(self.hazard) else "m"
        inner = [*between, "#pragma acc loop" + " reduction(+:total)" * self.reduces,
                 self.header("j", f"(int)({columns})" if columns != "m" and self.index == "int" else "m"), *body, "}"]
        return [self.header("i", "n"), *inner, "}"]

    def sweep(self, target: str, source: str) -> list[str]:
        """Along a row. It may read what the sweep before it stored, anywhere in the row."""
        k = [self.name("k")] if self.chance(0.6) else []
        shift = self.random.choice(["1", "2", *k]) if self.chance(self.hazard * 2) else "0"
        stored = self.cell(target, "i", f"j + {shift}" if self.chance(0.5) else "j")
        other = self.cell(source, "i", self.random.choice([f"j + {shift}", "j"]))
        term = self.load(k) if self.hazard else self.value(["3u"], k, 1)
        value = f"{term} + {other if self.chance(0.5) else '1'}"
        limit = self.random.choice(["m - 1", *(f"m - {each}" for each in k)]) if self.chance(self.hazard) else "m"
        guard = "if (j % 3) " if self.chance(self.hazard) else ""
        lines = ["#pragma acc loop independent", f"for (int j = 0; j < {limit}; j++)",
                 f"    {guard}{stored} = {stored} * 3 + {value}{' + t' * len(k)};"]
        if not k:
            return lines
        first = self.cell(self.random.choice([target, "same"]) if self.chance(self.hazard * 2) else "a", "i", k[0])
        return ["#pragma acc loop seq", f"for (int {k[0]} = 0; {k[0]} < d; {k[0]}++) {{", f"unsigned t = {first};",
                *lines, "}"]

    def sweeps(self) -> list[str]:
        self.reduces = False
        pairs = [("out", "aux"), ("out", "aux"), ("aux", "out"), ("aux", "same"), ("same", "aux")]
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.sweep(*self.random.choice(pairs))]
        return [self.header("i", "n"), *lines, "}"]

    def row(self) -> list[str]:
        """One loop along a row, which gangs may share. It may change what the code before it has read."""
        op = self.random.choice(["+", "+", "^", "max"])
        first = self.cell(self.random.choice(["same", "out"]) if self.chance(self.hazard * 2) else "a", "i", "1")
        before = [f"unsigned top = {first}, sum = {self.random.choice(['0', 'top', self.cell('aux', 'i', 'm')])};",
                  f"{self.cell('aux', 'i', 'm + 1')} += top;" * self.chance(self.hazard),
                  "if (top % 4 == 0) continue;" * self.chance(0.2)]
        body = [f"unsigned v = {self.value(['top'], [], 1)};", *self.block(["v"], [], self.random.choice([0, 0, 1])),
                "sum = v > sum ? v : sum;" if op == "max" else f"sum {op}= v;", *self.ending("v")]
        loop = [f"#pragma acc loop reduction({op}:sum)" + " reduction(+:total)" * self.reduces, self.header("j", "m"),
                *body, "}"]
        if self.chance(0.2):
            loop = ["if (top % 3) {", *loop, "} else {", f"{self.cell('out', 'i', 'm')} += 5;", "}"]
        after = [f"{self.cell('aux', 'i', 'm')} ^= sum + {self.random.choice(['top', self.cell('same', 'i', '1')])};",
                 "total += sum;" * self.reduces]
        return [self.header("i", "n"), *before, *loop, *after, "}"]

    def work_item(self) -> list[str]:
        """What one work-item may keep in registers or load early. Its loops may store what they also load."""
        self.declarations = [f"static const unsigned table_{self.seed}[5] = {{3, 0, 7, 1, 2}};"]
        table, mine = f"table_{self.seed}", self.cell(self.random.choice(["same", "out", "a"]), "i", "k")
        column = self.random.choice(["c", "c % 2", "m"])
        store = f"{self.cell('out', 'i', column)} += v;" * self.chance(0.3 + self.hazard)
        leave = "if (v % 11 == 0) break;" * self.chance(self.hazard)
        parts = [
            ["unsigned f[5];", "for (int k = 0; k < 5; k++)", f"    f[k] = {self.value(['v'], ['k'], 1)} + {table}[k];",
             "f[v % 5] ^= 1;" * self.chance(self.hazard), f"v += f[v % 5] + {table}[i % 5];"],
            ["for (int c = 0; c < m; c++) {", f"for (int k = 0; k < {self.random.choice(['d', 'd', 'c % 3'])}; k++)",
             f"    v = v * 3 + ({mine} ^ b[c + k]);", store, leave, "}"],
            ["for (int c = 0; c < m; c++) {",
             f"v = v * 5 + {self.value([], ['c % 4'], 1)} * {self.cell('a', 'i', 'c')};", store, leave, "}"],
            ["for (int c = 0; v % 5 && c < 7; c++) {", "v = v * 1664525u + 1013904223u;", store, leave, "}"],
            ["for (int k = 0; k < m; k++)", f"    {self.cell('aux', 'i', 'k')} += {mine} + v;"]]
        chosen = self.random.sample(parts, self.random.choice([1, 1, 2, 3]))
        return [self.header("i", "n"), "int j = 1;", "unsigned v = a[i];", *(line for part in chosen for line in part),
                f"{self.cell('out', 'i', 'm + 1')} ^= v + j;", "total += v;" * self.reduces, "}"]

    def runs(self) -> list[str]:
        runs = Runs(self.seed, self.random, self.hazard)
        code = runs.rows() if self.chance(0.65) else runs.records()
        self.shift, self.declarations = runs.shift, runs.declarations
        return [*code, "total += v;" * self.reduces, "}"]

    def lines(self) -> list[str]:
        shape = self.random.choice([self.sweeps, self.row, self.grid, self.grid, self.grid])
        shape = self.runs if self.seed % 4 == 1 else self.work_item if self.seed % 8 == 2 else shape
        code, seed, restrict = shape(), self.seed, self.restrict
        outputs = "" if self.is_aliased else restrict
        return [
            *self.declarations,
            f"static inline int at_{seed}(int i, int j, int w)", "{", "return i * w + j;", "}",
            f"static unsigned nest_{seed}(int n, int m, int d, int w, unsigned *{outputs}out, unsigned *{outputs}same,",
            f"unsigned *{restrict}aux, const unsigned *{restrict}a, const unsigned *{restrict}b,",
            f"unsigned *{restrict}bins)",
            "{", "unsigned total = 0;",
            "#pragma acc parallel loop present(out, same, aux, a, b, bins)" + " reduction(+:total)" * self.reduces,
            *code, "return total;", "}",
            f"static void program_{seed}(int n, int m, int d)", "{",
            f"int w = (n > m ? n : m) + d + {MARGIN}, size = w * w;",
            f"unsigned *all = allocate((5 * size + {BINS}) * sizeof *all), total;",
            f"fill(all, 5 * size + {BINS}, sizeof *all, KIND(unsigned));",
            f"#pragma acc data copy(all[0:5 * size + {BINS}])",
            f"total = nest_{seed}(n, m, d, w, all, all + {self.shift if self.is_aliased else 'size'}, all + 2 * size, "
            "all + 3 * size, all + 4 * size, all + 5 * size);",
            f"digest(all, 5 * size + {BINS}, sizeof *all, KIND(unsigned));",
            "digest(&total, 1, 0, KIND(unsigned));", "}"]


def make(seed: int) -> Program:
    nest = Nest(seed)
    random = nest.random
    lines = nest.lines()
    sizes = [random.choice([(0, 5, 3), (4, 0, 2), (5, 6, 0), (1, 1, 1), (2, 3, 9), (1, 40, 4), (9, 1, 2)]),
             (random.randint(7, 40), random.randint(17, 70), random.randint(1, 12)),
             random.choice([(70, 131, 5), (3, 530, 3), (130, 40, 2)])]
    table = ", ".join("{%d, %d, %d}" % size for size in sizes)
    return Program(seed, lines, f"{{{seed}, program_{seed}, {{{table}}}}},", flags=FLAGS)
