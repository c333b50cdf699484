"""Affine nests for random tilings. Each starts from a shape that accc tiles, such as a product or a stencil in a time
loop, and then has some of its bounds, subscripts and arrays changed, so that the usual tiles may be illegal. All are in
`kernels` constructs, whose meaning is the sequential one. At run time two of the arrays may be one, and rows may
overlap. Arithmetic is unsigned, and updates do not commute, so a wrong order changes the result."""
from random import Random

from programs import Program

ARRAYS = "abce"
MARGIN = 4  # rows and columns around each array, for shifted subscripts


class Nest:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(seed)
        self.hazard = self.random.choice([0.0, 0.0, 0.05, 0.15])
        self.index = self.random.choice(["int"] * 5 + ["long", "short"])
        self.declares_early = self.chance(0.3)
        self.has_rows = self.chance(0.4)
        self.around: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def subscript(self, usual: str) -> str:
        if not self.chance(self.hazard):
            return usual
        return self.random.choice([f"{usual} + 1", f"{usual} - 1", "0", "n", *self.around, *self.around])

    def cell(self, array: str, row: str, column: str) -> str:
        array = self.random.choice(ARRAYS) if self.chance(self.hazard) else array
        row, column = self.subscript(row), self.subscript(column)
        return f"{array}[{row}][{column} + {MARGIN}]" if self.has_rows else f"{array}[({row}) * w + {column}]"

    def update(self, target: str, value: str) -> str:
        guard = ""
        if self.chance(self.hazard):
            first, second = self.random.choice(self.around), self.random.choice(self.around)
            guard = self.random.choice([f"if ({first} != {second} + 1) ", f"if ({first} > 2) ", f"if ({target} % 3) "])
        return guard + self.random.choice([f"{target} = {target} * 3 + {value};"] * 3 + [
            f"{target} += {value};", f"{target} = {target} < {value} ? {target} + 1 : {value};"])

    def open(self, index: str, first: str, end: str) -> str:
        """Each call is paired with one of close()."""
        if self.chance(self.hazard):
            first = self.random.choice(["0", "1", *self.around])
        if self.chance(self.hazard):
            end = self.random.choice(["n", "m", "d", *self.around])
        self.around.append(index)
        declared = index if self.declares_early else f"{self.index} {index}"
        if self.chance(self.hazard + 0.03):
            return f"for ({declared} = {end} - 1; {index} >= {first}; {index}--) {{"
        return f"for ({declared} = {first}; {index} < {end}; {index}++) {{"

    def close(self) -> str:
        self.around.pop()
        return "}"

    def scalar(self) -> str:
        return "s" if self.declares_early else "unsigned s"

    def term(self, row: str) -> str:
        left = self.random.choice([self.cell("a", row, "k"), self.cell("a", "k", row)]) + " / 3" * self.chance(0.3)
        right = self.random.choice([self.cell("b", "k", "j"), self.cell("b", "j", "k"), self.cell("a", "j", "k")])
        return f"({left} {self.random.choice('**+^')} {right})"

    def product(self) -> list[str]:
        columns = self.random.choice([("0", "m")] * 3 + [("i", "n"), ("0", "i + 1"), ("i + 1", "m")])
        depths = self.random.choice([("0", "d")] * 4 + [("0", "i"), ("j", "n")])
        is_batched = self.chance(0.15)
        row = "t * n + i" if is_batched else "i"
        lines = ["for (int t = 0; t < 2; t++) {"] * is_batched + [self.open("i", "0", "n")]
        kind = self.random.random()
        if kind < 0.3:
            if self.chance(0.5):
                lines += [self.open("j", *columns), f"{self.cell('c', row, 'j')} *= 5;", self.close()]
            lines += [self.open("k", "0", "d"), self.open("j", *columns),
                      self.update(self.cell("c", row, "j"), self.term(row)), self.close(), self.close()]
        elif kind < 0.6:
            lines += [self.open("j", *columns), f"{self.scalar()} = {self.cell('e', row, 'j')};",
                      self.open("k", *depths), self.update("s", self.term(row)), self.close(),
                      self.update(self.cell("c", row, "j"), "s"), self.close()]
        else:
            lines += [self.open("j", *columns), f"{self.cell('c', row, 'j')} = 1;" * self.chance(0.6),
                      self.open("k", *depths), self.update(self.cell("c", row, "j"), self.term(row)), self.close(),
                      f"{self.cell('c', 'j', 'i')} = {self.cell('c', row, 'j')};" * self.chance(0.3), self.close()]
        if self.chance(0.2):
            lines += [self.open("j", "0", "m"), f"{self.cell('a', row, 'j')} = {self.cell('c', row, 'j')};",
                      self.close()]
        return lines + [self.close()] + ["}"] * is_batched

    def factorization(self) -> list[str]:
        if self.chance(0.5):
            return [self.open("k", "0", "n"), self.open("j", "k + 1", "n"),
                    self.update(self.cell("a", "k", "j"), self.cell("a", "k", "k")), self.close(),
                    self.open("i", "k + 1", "n"), self.open("j", "k + 1", self.random.choice(["n", "i + 1"])),
                    self.update(self.cell("a", "i", "j"), f"{self.cell('a', 'i', 'k')} * {self.cell('a', 'k', 'j')}"),
                    self.close(), self.close(), self.close()]
        return [self.open("i", "0", "n"), self.open("j", "0", "i + 1"),
                f"{self.scalar()} = {self.cell('a', 'i', 'j')};",
                self.open("k", "0", "j"), self.update("s", f"{self.cell('a', 'i', 'k')} * {self.cell('a', 'j', 'k')}"),
                self.close(), f"{self.cell('a', 'i', 'j')} = s ^ {self.cell('a', 'j', 'j')};",
                self.close(), self.close()]

    def neighbours(self, array: str, row: str) -> str:
        offsets = ["", "", " + 1", " - 1", " + 1", " - 1", " + 2"]
        return " + ".join(self.cell(array, row + self.random.choice(offsets) * (row == "i"),
                                    "j" + self.random.choice(offsets)) for _ in range(self.random.randint(1, 3)))

    def sweep(self, target: str, source: str, row: str) -> list[str]:
        first = self.random.choice("01")
        lines = [self.open("i", first, "n")] if row == "i" else []
        lines += [self.open("j", first, "m"), self.update(self.cell(target, row, "j"), self.neighbours(source, row))]
        return lines + [self.close() for _ in range(1 + (row == "i"))]

    def time_loop(self) -> list[str]:
        row = self.random.choice(["i", "i", "1"])
        lines = [self.open("t", "0", "d")]
        exchange = [("b", "a"), ("a", "b")]
        for target, source in self.random.choice([[("a", "a")], exchange, exchange, [("c", "a"), *exchange]]):
            if self.chance(0.1):
                lines += [f"{self.cell(source, '1', '0')} += (unsigned)t;"]
            elif self.chance(0.15):
                lines += self.sweep(source, "e", self.random.choice(["0", "n"]))
            lines += self.sweep(target, source, row)
        return lines + [self.close()]

    def matrix_vector(self) -> list[str]:
        """One or both of a product by rows and one by columns, which may use the first's results."""
        lines = [self.open("i", "0", "n"), f"{self.cell('b', '0', 'i')} = 2;" * self.chance(0.5)]
        columns = self.random.choice(["m", "m", "i"])
        if self.chance(0.7):
            element = self.random.choice([("i", "j"), ("j", "i")])
            value = f"{self.cell('a', *element)} * {self.cell(self.random.choice('eeb'), '0', 'j')}"
            lines += [self.open("j", "0", columns), self.update(self.cell("b", "0", "i"), value), self.close()]
        value = f"{self.cell('a', 'i', 'j')} * {self.cell('b', '0', 'i')}"
        return lines + [self.open("j", "0", columns), self.update(self.cell("c", "0", "j"), value), self.close(),
                        self.close()]

    def any_cell(self) -> str:
        return self.cell(self.random.choice("aabc"), self.random.choice(self.around), self.random.choice(self.around))

    def any_loop(self) -> list[str]:
        lines = [self.open("ijk"[len(self.around)], "0", self.random.choice("nmd"))]
        for _ in range(self.random.choice([1, 1, 2])):
            is_loop = len(self.around) < 3 and self.chance(1.2 - 0.3 * len(self.around))
            lines += self.any_loop() if is_loop else [self.update(self.any_cell(), self.any_cell())]
        return lines + [self.close()]

    def row_update(self) -> list[str]:
        """Every iteration of a loop reads what one of them changes."""
        row, column = self.random.choice([("i", "d"), ("i", "i"), ("i", "0"), ("d", "j"), ("n - 1", "j"), ("j", "d")])
        return [self.open("i", "0", "n"), self.open("j", "0", "m"),
                self.update(self.cell("a", "i", "j"), self.cell("a", row, column)), self.close(), self.close()]

    def lines(self) -> list[str]:
        shape = self.random.choice([self.product] * 5 + [self.time_loop] * 5 + [self.any_loop] * 3 + [
            self.factorization, self.factorization, self.matrix_vector, self.matrix_vector, self.row_update,
            self.row_update])
        code, seed = shape(), self.seed
        parameters = ", ".join(f"unsigned (*{name})[w]" if self.has_rows else f"unsigned *{name}" for name in ARRAYS)
        places = list(range(len(ARRAYS)))
        if self.chance(0.1):
            places[self.random.randrange(1, len(places))] = 0
        arguments = ", ".join(f"(void *)(all + {place} * size + {MARGIN} * side)" for place in places)
        # C does not allow a subscript to leave its declared row.
        width = "side" if self.has_rows or self.chance(0.85) else "side / 2"
        return [
            f"static void nest_{seed}(int n, int m, int d, int w, {parameters})", "{",
            f"{self.index} t, i, j, k; unsigned s;" * self.declares_early,
            "#pragma acc kernels present(a, b, c, e)", *code, "}",
            f"static void program_{seed}(int n, int m, int d)", "{",
            f"int longest = n > m ? n : m, side = (longest > d ? longest : d) + 2 * {MARGIN};",
            "int size = 2 * side * side;", "unsigned *all = allocate(4 * size * sizeof *all);",
            "fill(all, 4 * size, sizeof *all, KIND(unsigned));", "#pragma acc data copy(all[0:4 * size])",
            f"nest_{seed}(n, m, d, {width}, {arguments});", "digest(all, 4 * size, sizeof *all, KIND(unsigned));", "}"]


def make(seed: int) -> Program:
    """One program in four is left to the cost model, whose tiles need larger sizes."""
    nest = Nest(seed)
    random, is_trial = nest.random, seed % 4
    lines = [line for line in nest.lines() if line]
    sizes = [random.choice([(0, 5, 3), (4, 0, 2), (5, 6, 0), (1, 1, 1), (2, 3, 9), (1, 40, 4), (9, 1, 2)]),
             (random.randint(7, 30), random.randint(7, 30), random.randint(1, 12)),
             random.choice([(41, 37, 23), (19, 50, 31)] if is_trial else [(150, 140, 40), (70, 290, 140)])]
    table = ", ".join("{%d, %d, %d}" % size for size in sizes)
    return Program(seed, lines, f"{{{seed}, program_{seed}, {{{table}}}}},",
                   flags=("-steps=reschedule",) if is_trial else ())
