#!/usr/bin/env python3
"""Builds parallel nests with random bodies, and compares what they print with the sequential build.

The iterations are independent by construction, so this tests schedules and transformations where check.py tests the
analyses. All arithmetic is unsigned, and therefore exact in any order.
"""
import random
import sys

from batches import main

NESTS_PER_FILE = 20
PRELUDE = """#include <stdio.h>
enum { MOST = 1100 * 1100 };
static unsigned first[MOST], second[MOST], results[MOST], counts[64];
typedef unsigned nest(int, int, int, unsigned *, const unsigned *, const unsigned *, unsigned *);
static void run(int seed, nest *function, int n, int m, int depth)
{
    for (int at = 0; at < (n + 20) * (m + 20); at++)
        first[at] = at * 7u + 1, second[at] = at * at % 97, results[at] = at % 13, counts[at % 64] = 0;
    unsigned hash = function(n, m, depth, results, first, second, counts);
    for (int at = 0; at < (n + 20) * (m + 20); at++)
        hash = hash * 31 + results[at] + counts[at % 64];
    printf("%d: %u\\n", seed, hash);
}
"""


class Body:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        self.old_style: list[str] = []
        self.reduces = self.random.random() < 0.3
        self.counts = self.random.random() < 0.15
        self.own = self.random.choice(["out[i * m + j]"] * 4 + ["out[j * n + i]"])

    def load(self, indices: list[str]) -> str:
        k = self.random.choice(indices or ["1"])
        return self.random.choice([f"a[i * 12 + {k}]", f"b[{k} * m + j]", f"b[{k} * m + j]", f"a[{k}]", "a[i * m + j]"])

    def value(self, variables: list[str], indices: list[str], loads: bool, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.2:
            if loads and self.random.random() < 0.6:
                return self.load(indices)
            return self.random.choice(variables * 2 + [f"(unsigned){name}" for name in ["i", "j", *indices]] + ["3u"])
        left, right = (self.value(variables, indices, loads, depth - 1) for _ in range(2))
        return f"({left} {self.random.choice('++*^-')} {right})"

    def declare(self, variables: list[str], value: str) -> str:
        self.names += 1
        variables.append(f"v{self.names}")
        if self.random.random() < 0.3:
            self.old_style.append(variables[-1])
            return f"{variables[-1]} = {value};"
        return f"unsigned {variables[-1]} = {value};"

    def loop(self, variables: list[str], indices: list[str], loads: bool) -> list[str]:
        self.names += 1
        k, total = f"k{self.names}", self.random.choice(variables)
        kind = self.random.random()
        if kind < 0.15:
            inside = self.block(variables, [*indices, k, k], False, 0)
            inside.insert(self.random.randrange(len(inside) + 1), f"if ({total} % 5 == 0) break;")
            return [f"for (int {k} = 0; {k} < 9 && {total} % 11; {k}++) {{", *inside, "}"]
        bound = self.random.choice(["depth"] * 6 + ["3", "i % 7", "j % 5"])
        head = f"for (int {k} = 0; {k} < {bound}; {k}++) {{"
        others = [name for name in variables if name != total]
        if kind < 0.3:
            return [f"#pragma acc loop vector reduction(+:{total})", head,
                    f"{total} += {self.value(others, [*indices, k], loads)};", "}"]
        if kind < 0.5:
            target = self.random.choice([total, self.own])
            return [head, f"{target} += a[i * 12 + {k}] * b[{k} * m + j];", "}"]
        return [head, *self.block(variables, [*indices, k], loads, 1 - len(indices)), "}"]

    def statement(self, variables: list[str], indices: list[str], loads: bool, depth: int) -> list[str]:
        value, kind = self.value(variables, indices, loads), self.random.random()
        if kind < 0.2:
            return [self.declare(variables, value)]
        if kind < 0.5 and depth > 0:
            return self.loop(variables, indices, loads)
        if kind < 0.6 and depth > 0:
            test = self.random.choice([f"{value} % 3", "depth > 2", f"{(indices or ['i'])[-1]} % 2"])
            return [f"if ({test}) {{", *self.block(variables, indices, loads, depth - 1), "}"]
        if kind < 0.7 and loads:
            return [f"{self.own} {self.random.choice(['=', '+='])} {value};"]
        return [f"{self.random.choice(variables)} {self.random.choice(['=', '+=', '^='])} {value};"]

    def block(self, outer: list[str], indices: list[str], loads: bool, depth: int) -> list[str]:
        variables = list(outer)
        count = self.random.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(variables, indices, loads, depth)]

    def function(self, name: str) -> list[str]:
        variables: list[str] = []
        body = [self.declare(variables, self.random.choice(["0u", "(unsigned)(i * m + j)", self.own]))]
        body += self.block(variables, [], True, 2)
        body += [f"{self.own} {self.random.choice(['=', '^='])} {variables[0]};"]
        if self.reduces:
            body += [f"total += {variables[0]};"]
        if self.counts:
            body += ["#pragma acc atomic", f"bins[{variables[0]} % 64] += 2;"]
        restrict = self.random.choice(["", "restrict "])
        columns = self.random.choice(["int j = 0; j < m; j++"] * 3 +
                                     ["int j = m - 1; j >= 0; j--", "long j = 1; j < m; j += 2"])
        private = f" private({', '.join(self.old_style)})" if self.old_style else ""
        return [f"static unsigned {name}(int n, int m, int depth, unsigned *{restrict}out,",
                f"const unsigned *{restrict}a, const unsigned *{restrict}b, unsigned *{restrict}bins)", "{",
                f"unsigned {', '.join(['total = 0', *self.old_style])};", "long size = (n + 20L) * (m + 20);",
                "#pragma acc data copy(out[0:size], bins[0:64]) copyin(a[0:size], b[0:size])",
                "#pragma acc parallel loop collapse(2)" + " reduction(+:total)" * self.reduces + private,
                "for (int i = 0; i < n; i++)", f"for ({columns}) {{", *body, "}", "return total;", "}"]


def program(seeds: range) -> str:
    lines = [line for seed in seeds for line in Body(seed).function(f"nest_{seed}")]
    calls = [f"run({seed}, nest_{seed}, {size});" for seed in seeds
             for size in ["1, 1, 4", "13, 150, 9", "70, 67, 0", "1029, 1027, 2"]]
    return PRELUDE + "\n".join([*lines, "int main(void)", "{", *calls, "return 0;", "}"]) + "\n"


if __name__ == "__main__":
    sys.exit(main(__doc__, program, NESTS_PER_FILE, default_count=400))
