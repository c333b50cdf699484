"""Loops for the kind `schedules` in which each iteration goes through a row or a record of its own. They tempt the
step `transpose` with recurrences, gaps, accesses under conditions, and a second pointer a few elements from the first.
The caller ends each loop's body."""
from collections.abc import Callable
from random import Random

STORED = ["out"] * 4 + ["aux", "aux", "same"]


class Runs:
    def __init__(self, seed: int, random: Random, hazard: float) -> None:
        self.seed, self.random, self.hazard = seed, random, hazard
        self.shift = random.choice([0, 0, 1, 3])  # of `same` from `out`, if they are one array
        self.index = random.choice(["int"] * 4 + ["long", "unsigned", "size_t"])
        self.names = 0
        self.declarations: list[str] = []
        self.arrays = list(STORED)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def statements(self, place: Callable[[str], str], tests: list[str]) -> list[str]:
        """`place` gives an element of an array."""
        def load() -> str:
            element = place(self.random.choice(self.arrays + ["a", "a", "b"]))
            return f"({self.random.choice(tests)} ? {element} : 3u)" if self.chance(self.hazard) else element

        lines = []
        for _ in range(self.random.randint(1, 3)):
            value = f"{load()} * 3 + {self.random.choice(['v', '1u', load(), load()])}"
            target = "v" if self.chance(0.2) else place(self.random.choice(self.arrays))
            guard = f"if ({self.random.choice(tests)}) " * self.chance(self.hazard / 2)
            lines.append(f"{guard}{target} {self.random.choice(['=', '=', '+='])} {value};")
        return lines

    def members(self, count: int, body: Callable[[list[str]], list[str]]) -> list[str]:
        """A short loop, which may be a triangle."""
        j, c = self.name("j"), self.name("c")
        head = self.random.choice([[f"for (int {c} = 0; {c} < {count}; {c}++) {{"]] * 2 + [
            [f"for (int {c} = {count - 1}; {c} > 0; {c}--) {{"],
            [f"for (int {j} = 0; {j} < {count}; {j}++)", f"for (int {c} = 1; {c} <= {j}; {c}++) {{"]])
        return [*head, *body([c, c, f"({count - 1} - {c})"]), "}"]

    def sweep(self) -> list[str]:
        k, stride = self.name("k"), self.random.choice([1, 1, 1, 2, 3])
        end = self.random.choice([f"m / {stride}"] * 5 + [f"(m - i % 7) / {stride}", f"(int)(v % (m / {stride} + 1))"])
        end_name = self.name("end")
        head = self.random.choice([f"{self.index} {k} = 2; {k} < {end_name}; {k}++"] * 3 + [
            f"int {k} = {end_name} - 1; {k} >= 2; {k}--"] * 2 + [f"int {k} = 2 + i % 3; {k} < {end_name}; {k} += 2"])
        position = f"({end_name} + 1 - {k})" if self.chance(0.15) else k
        distances = self.random.choice([[0], [0, -1], [0, 0, 1], [-2, -1, 0], [-1, 1], [0, 0, -2]])
        tests = [f"{k} > 2", f"{k} + 1 < {end_name}", "v % 3", "i % 2"]

        def body(members: list[str]) -> list[str]:
            def place(array: str) -> str:
                member = self.random.choice(members) if stride > 1 else "0"
                column = f"{stride} * ({position} + {self.random.choice(distances)}) + {member}"
                if self.chance(self.hazard / 4):
                    column = self.random.choice(["3", f"{k} / 2", "v % 5"])
                return f"own[{column}]" if array == "own" else f"{array}[i * w + {column}]"
            return self.statements(place, tests)

        inside = self.members(stride, body) if stride > 1 and self.chance(0.5) else body(list(map(str, range(stride))))
        if self.chance(self.hazard / 2):
            jump = self.random.choice(["break", "continue"])
            inside.insert(self.random.choice([0, len(inside)]), f"if (v % 11 == 0) {jump};")
        return [f"int {end_name} = {end} < 0 ? 0 : {end};", "#pragma acc loop seq", f"for ({head}) {{", *inside, "}"]

    def rows(self) -> list[str]:
        lines = []
        if self.chance(0.3):
            self.arrays += ["own"] * 3
            lines += [f"unsigned own[{self.random.choice(['m + 8', '540'])}];", "#pragma acc loop seq",
                      "for (int k = 0; k < m + 8; k++)", "    own[k] = k + v;"]
        for _ in range(self.random.randint(1, 2)):
            sweep, turn = self.sweep(), self.name("t")
            if self.chance(0.2):
                test = self.random.choice(["i % 3", "d > 2", "v % 2"])
                sweep = [f"if ({test}) {{", *sweep, "} else {", "v += 7;", "}"]
            elif self.chance(0.2):
                sweep = ["#pragma acc loop seq", f"for (int {turn} = 0; {turn} < i % 3; {turn}++) {{", *sweep, "}"]
            lines += [*sweep, "out[i * w + m / 2] += v + aux[i * w + 2];" * self.chance(0.5)]
        return ["for (int i = 0; i < n; i++) {", "unsigned v = a[i];", *lines, "aux[i * w] ^= v;"]

    def records(self) -> list[str]:
        count = self.random.randint(2, 5)
        size, record = count + self.shift, f"struct record_{self.seed}"

        def body(members: list[str]) -> list[str]:
            def place(array: str) -> str:
                member = f"v % {count}" if self.chance(self.hazard / 4) else self.random.choice(members)
                which = "i" if array in STORED else self.random.choice(["i", "(i + 1) % (n * m / 8)", "b[i] % 8"])
                if self.chance(0.5):
                    return f"(({record} *){array})[{which}].v[{member}]"
                return f"{array}[{size} * ({which}) + {member}]"
            return self.statements(place, ["v % 3", "i % 2", "d > 2"])

        lines = []
        for _ in range(self.random.randint(1, 3)):
            kind, copy = self.random.random(), self.name("r")
            if kind < 0.25 and not self.shift:
                lines += [f"{record} {copy} = (({record} *){self.random.choice(['a', 'out', 'same'])})[i];",
                          f"{copy}.v[1] += v;", f"(({record} *){self.random.choice(STORED)})[i] = {copy};"]
            else:
                lines += self.members(count, body) if kind < 0.7 else body(list(map(str, range(count))))
        self.declarations = [f"{record} {{ unsigned v[{size}]; }};"]
        return [f"for ({self.index} i = 0; i < n * m / 8; i++) {{", "unsigned v = a[i];", *lines,
                f"aux[{size} * i] ^= v;"]
