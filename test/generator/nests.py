"""One random compute region from a seed. All arithmetic is exact, so any valid order of iterations gives one result."""
from dataclasses import dataclass, field
from random import Random

import subscripts
from subscripts import Index

REDUCTIONS = [
    "sum += {0};", "sum -= {0};", "sum = {0} + sum;", "count++;", "product *= {0} | 1;", "bits ^= {0};",
    "some |= {0} & 64;", "all = all && {0} % 61;", "peak = fmax(peak, {0} % 1000);", "real += {0} % 8 * 0.5;",
    "least = least < {0} ? least : {0};", "if ({0} > most) most = {0};", "most = larger(most, {0});",
    "if ({0} % 16 == 0) flag = 2;",
]
# Each of these looks like a reduction and is none.
RECURRENCES = ["sum = sum * 3 + {0};", "sum = {0} - sum;", "count += {0} % 8 * -0.5;", "bits = bits >> 1 ^ {0};",
               "if ({0} % 4 == 0) flag = 3;"]
SCALARS = {
    "unsigned": ["sum", "product", "bits", "some", "least", "most", "t", "u"],
    "int": ["count", "all", "flag", "at", "i", "j", "l"],
    "double": ["peak", "real"],
}


@dataclass
class Scope:
    indices: list[Index] = field(default_factory=list)
    home: str = "0"  # the subscript that most accesses use
    cell: tuple[str, str] = ("0", "0")  # the same, for two dimensions
    values: list[str] = field(default_factory=list)  # temporaries that may be read


class Nest:
    def __init__(self, seed: int) -> None:
        self.random = random = Random(seed)
        self.family = random.choice(["pointers"] * 7 + ["grid", "fields", "rows"])
        self.disorder = random.choice([0.0, 0.1, 0.1, 0.3, 0.6])
        self.construct = random.choice(["kernels"] * 5 + ["parallel"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def subscript(self, scope: Scope) -> str:
        if not self.chance(self.disorder):
            return scope.home
        return self.random.choice([
            subscripts.neighbour(self.random, scope.home), subscripts.neighbour(self.random, scope.home),
            subscripts.affine(self.random, scope.indices), subscripts.irregular(self.random, scope.indices),
        ])

    def element(self, scope: Scope, is_written: bool) -> str:
        random = self.random
        if self.family in ("grid", "rows") and self.chance(0.7):
            row, column = (subscripts.small(random, scope.indices) if self.chance(self.disorder) else usual
                           for usual in scope.cell)
            table = "grid" if self.family == "grid" else random.choice("xxy" if is_written else "xyy")
            return f"{table}[{row}][{column}]"
        name = random.choice("pppq" if is_written else "pqqrr")
        if self.family == "fields":
            name = {"p": "f->a", "q": "f->b"}.get(name, name)
        subscript = self.subscript(scope)
        return f"*({name} + ({subscript}))" if self.chance(0.05) else f"{name}[{subscript}]"

    def value(self, scope: Scope) -> str:
        terms = [self.element(scope, False) for _ in range(self.random.randint(1, 2))]
        terms += [term for term in scope.values + [index.name for index in scope.indices] if self.chance(0.4)]
        return "(unsigned)(" + " + ".join(f"{2 * place + 3}U * {term}" for place, term in enumerate(terms)) + ")"

    def store(self, scope: Scope) -> list[str]:
        target, value = self.element(scope, True), self.value(scope)
        return [self.random.choice([f"{target} = {value};"] * 4 + [f"{target} += {value};",
                                                                   f"bump(&{target}, {value});"])]

    def reduction(self, scope: Scope) -> list[str]:
        if self.chance(0.15):
            place = self.random.choice(["*r", "r[k]", "p[n]", "grid[1][2]"] + ["f->total"] * (self.family == "fields"))
            return [f"{place} {self.random.choice(['+=', '+=', '^='])} {self.value(scope)};"]
        forms = RECURRENCES if self.chance(self.disorder / 3) else REDUCTIONS
        return [self.random.choice(forms).format(self.value(scope))]

    def temporary(self, scope: Scope) -> list[str]:
        """The name stays readable after a branch or a loop that may not assign it, which carries a value."""
        name, value = self.random.choice(["t", "u"]), self.value(scope)
        if name not in scope.values:
            scope.values.append(name)
        return [f"{name} = {value};"]

    def index_temporary(self, scope: Scope) -> list[str]:
        if self.chance(0.5):
            return [f"at = {self.subscript(scope)};", f"p[at] = {self.value(scope)};"]
        return ["{", f"unsigned *row = p + ({self.subscript(scope)});", f"row[0] = {self.value(scope)};", "}"]

    def small_array(self, scope: Scope) -> list[str]:
        filled = 2 if self.chance(self.disorder) else 3
        return [f"for (int w = 0; w < {filled}; w++)", f"    work[w] = {self.value(scope)} + w;", "work[2] += work[0];",
                f"{self.element(scope, True)} = work[1] * work[2];"]

    def scratch_array(self, scope: Scope) -> list[str]:
        filled, read = (self.random.choice(["n", "m", "n - 1"]) if self.chance(self.disorder) else "m" for _ in "fr")
        place = self.random.choice(["w + 1", "n", "w / 2"]) if self.chance(self.disorder) else "w"
        return [f"for (int w = 0; w < {filled}; w++)", f"    scratch[w] = {self.value(scope)} + w;",
                f"for (int w = 0; w < {read}; w++)", f"    {self.element(scope, True)} += scratch[{place}];"]

    def branch(self, scope: Scope) -> list[str]:
        on_data = f"{self.element(scope, False)} % 3"
        test = on_data if self.chance(0.4) else subscripts.condition(self.random, scope.indices)
        if scope.indices and self.chance(0.2):
            return [f"if ({test})", "    break;" if self.chance(0.3) else "    continue;"]
        lines = [f"if ({test}) {{", *self.statement(scope)]
        if self.chance(0.3):
            lines += ["} else {", *self.statement(scope)]
        return lines + ["}"]

    def statement(self, scope: Scope) -> list[str]:
        kinds = [self.store, self.reduction, self.temporary, self.branch, self.index_temporary, self.small_array,
                 self.scratch_array]
        return self.random.choices(kinds, [10, 5, 3, 4, 2, 1, 1])[0](scope)

    def loop(self, outer: Scope, depth: int) -> list[str]:
        random = self.random
        declares = self.chance(0.6)
        kind = random.choice(["int"] * 5 + ["long", "unsigned", "size_t"]) if declares else "int"
        index = Index("ijl"[len(outer.indices)], kind)
        indices = outer.indices + [index]
        used = [each for each in indices if not self.chance(self.disorder / 3)]
        scope = Scope(indices, subscripts.flattened(random, used, self.family == "fields"),
                      (indices[0].name, index.name), list(outer.values))
        body: list[str] = []
        if depth > 1:
            body += self.statement(scope) if self.chance(0.2) else []
            body += self.loop(scope, depth - 1)
        for _ in range(random.randint(1, 3) if depth == 1 else int(self.chance(0.3))):
            body += self.statement(scope)
        if self.chance(0.15):
            outer.values[:] = scope.values
        directive = [] if not declares or self.chance(0.85) else [
            "#pragma acc loop " + random.choice(["auto", "auto" if outer.indices else "auto gang"])]
        return [*directive, subscripts.header(random, index, outer.indices, declares, self.family == "fields") + " {",
                *body, "}"]

    def code(self) -> list[str]:
        scope = Scope()
        lines: list[str] = []
        for _ in range(self.random.choice([1, 1, 1, 2, 2, 3])):
            lines += self.statement(scope) if self.chance(0.15) else []
            lines += self.loop(scope, self.random.choice([1, 1, 1, 2, 2, 3]))
        if not self.chance(0.15):
            return lines
        if self.chance(0.3):
            lines += ["unsigned *swap = p;", "p = q;", "q = swap;"]
        start = self.random.choice(["for (int time = 0; time < step; time++) {", "while (rounds++ < 2 && sum % 5) {"])
        return [start, *lines, "}"]

    def function(self, name: str) -> list[str]:
        code = self.code()
        words = set("".join(letter if letter.isalnum() else " " for letter in " ".join(code)).split())
        scalars = [scalar for names in SCALARS.values() for scalar in names if scalar in words]
        # A reduction that nothing reads would go unchecked, and a temporary that something reads is seldom private.
        kept = [scalar for scalar in scalars if scalar not in ("t", "u", "at", "i", "j", "l") or self.chance(0.25)]
        clause = f" copy({', '.join(kept)})" if kept and self.construct == "parallel" else ""
        if self.family == "pointers" and self.chance(0.15):
            clause += " copy(p[-REACH:2 * REACH], q[-REACH:2 * REACH], r[-REACH:2 * REACH])"
        return [
            f"static unsigned long {name}(int n, int m, int k, int step, unsigned *p, unsigned *q, unsigned *r, "
            "struct fields *f, unsigned **x, unsigned **y)", "{",
            *(f"{kind} {scalar} = {'-1U' if scalar == 'least' else 1};" for kind, names in SCALARS.items()
              for scalar in names if scalar in scalars or scalar == "sum"),
            "unsigned work[3] = {1, 2, 3}, scratch[16] = {0};", "int rounds = 0;", "unsigned long hash = 0;",
            f"#pragma acc {self.construct}{clause}", "{", *code, "}",
            *(f"hash = mix(hash, (unsigned long)({scalar} * 2));" for scalar in kept), "return hash;", "}",
        ]

    def inputs(self) -> list[str]:
        """Initialisers of `struct input`: the first have room for everything, and the rest ever less."""
        random = self.random
        rows = []
        for number in range(8):
            n = random.choice([0, 1, 2]) if number == 7 else random.randint(3, 12)
            m = random.choice([n, n, max(n, random.randint(3, 12))]) if number % 2 == 0 else random.randint(0, 12)
            near = [0, 1, -1, 2, n, n - 1, -n, n + 1, n * m, n * m - 1, -m, random.randint(-150, 150)]
            q, r = (4 * 4096 + (random.choice(near) if number > 2 and self.chance(0.6) else side * 2 * 4096)
                    for side in (-1, 1))
            row_stride = 40 if number < 5 else random.choice([0, 1, n, 2 * n, 32])
            values = [n, m, random.choice([0, 1, -1, 2, n, -n, 13]), random.randint(1, 3), 4 * 4096, q, r, row_stride,
                      random.randint(0, 1)]
            rows.append("{" + ", ".join(map(str, values)) + "},")
        return rows


def indented(lines: list[str]) -> list[str]:
    result, depth = [], 0
    for line in lines:
        depth -= line.startswith("}")
        result.append(line if line.startswith("#") else "    " * depth + line)
        depth += line.endswith("{")
    return result


def program(seeds: range) -> str:
    """Its argument has a letter for each nest: `d` if that nest's data must be present."""
    lines = ['#include "harness.h"']
    for seed in seeds:
        nest = Nest(seed)
        lines += ["", *nest.function(f"nest_{seed}"), "", f"static const struct input inputs_{seed}[] = {{",
                  *nest.inputs(), "};"]
    lines += ["", "int main(int argc, char **argv)", "{"]
    lines += [f"run({seed}, nest_{seed}, inputs_{seed}, sizeof inputs_{seed} / sizeof(struct input), "
              f"argc < 2 || argv[1][{place}] == 'd');" for place, seed in enumerate(seeds)]
    return "\n".join(indented(lines + ["return 0;", "}"])) + "\n"
