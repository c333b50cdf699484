#!/usr/bin/env python3
"""Builds random stencils, products and transposes, and compares what they print with the sequential build.

They are the nests that are staged on OpenCL, and tiled, streamed and prefetched on the CPU. Each reads up to the very
ends of its array. All arithmetic is unsigned, and therefore exact in any order.
Only a GPU reads from local memory.
"""
import random
import sys

from batches import main

NESTS_PER_FILE = 10
SIZES = ["3, 5, 1, 2", "211, 203, 2, 0", "150, 331, 3, 19", "523, 530, 1, 9", "40, 1500, 11, 1"]
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
long accc_cache_bytes(void) { return 1000; }
typedef unsigned nest(int, int, int, int, unsigned *, unsigned *, unsigned *);
static void run(int seed, nest *function, int n, int m, int r, int depth)
{
    unsigned *out = malloc(4L * n * m + 4), *a = malloc(4L * n * m), *b = malloc(4L * (n + m) * 20);
    for (int at = 0; at < n * m; at++)
        a[at] = at * 2654435761u >> 9, out[at + 1] = at % 13;
    for (int at = 0; at < (n + m) * 20; at++)
        b[at] = at * at % 97;
    unsigned hash = function(n, m, r, depth, out + 1, a, b);
    for (int at = 0; at < n * m; at++)
        hash = hash * 31 + out[at + 1];
    printf("%d: %u\\n", seed, hash);
    free(out), free(a), free(b);
}
"""


class Nest:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.reach = self.random.choice(["1", "2", "4", "r", "r"])
        self.form = self.random.choice(["flat", "flat", "rows", "pointer", "transposed", "line"])
        self.type = self.random.choice(["int", "int", "long", "size_t", "unsigned"])
        self.own = "out[j]" if self.form == "line" else "out[i * m + j]"

    def element(self, down: str, across: str) -> str:
        return {"flat": f"a[(i + {down}) * m + j + {across}]", "rows": f"grid[i + {down}][j + {across}]",
                "pointer": f"at[({down}) * m + {across}]", "transposed": f"a[(j + {across}) * n + i + {down}]",
                "line": f"a[j + {across}]"}[self.form]

    def neighbour(self, indices: list[str]) -> str:
        offsets = ["0", "0", "1", "-1", self.reach, f"-{self.reach}", *indices * 4, *[f"-{k}" for k in indices] * 2]
        return self.element(self.random.choice(offsets), self.random.choice(offsets))

    def terms(self, indices: list[str]) -> str:
        count = self.random.randint(1, 7)
        return " + ".join(f"{self.random.randint(1, 9)} * {self.neighbour(indices)}" for _ in range(count))

    def statement(self, indices: list[str]) -> list[str]:
        kind, k = self.random.random(), f"k{len(indices)}"
        if kind < 0.3 and len(indices) < 2:
            first = self.random.choice(["0", "1", f"-{self.reach}"])
            return [f"for (int {k} = {first}; {k} <= {self.reach}; {k}++) {{", *self.statement([*indices, k]), "}"]
        if kind < 0.45 and not indices:
            left = "b[k]" if self.form == "line" else "b[i * 20 + k]"
            right = self.random.choice(["b[k * m + j]", "b[j * 20 + k]"]) if self.form != "line" else "a[j]"
            total = self.random.choice(["sum"] * 3 + [self.own])
            return [f"for (int k = 0; k < depth; k++) {total} += {left} * {right};"]
        if kind < 0.55:
            return [f"if ({self.random.choice(['sum % 3', 'j % 5', 'depth'])}) {{", *self.statement(indices), "}"]
        if kind < 0.6:
            return [f"sum += b[{self.neighbour(indices)} % 20] + 1000 / ({self.neighbour(indices)} | 1);"]
        if kind < 0.65:
            return [f"{self.own} ^= sum;"]
        return [f"sum += {self.terms(indices)};"]

    def function(self, name: str) -> list[str]:
        reduces, restrict = self.random.random() < 0.3, self.random.choice(["", "restrict ", "restrict "])
        body = ["#pragma acc cache(a[0:1], grid[0:1], b[0:1])"] * (self.random.random() < 0.7) + ["unsigned sum = 0;"]
        body += ["const unsigned *at = a + i * m + j;"] * (self.form == "pointer")
        body += [line for _ in range(self.random.randint(1, 3)) for line in self.statement([])]
        body += [f"{self.own} {self.random.choice(['=', '=', '+='])} sum;"] + ["total += sum;"] * reduces
        loops = [f"for ({self.type} {index} = {self.reach}; {index} < {size} - {self.reach}; {index}++)"
                 for index, size in ([("j", "n * m")] if self.form == "line" else [("i", "n"), ("j", "m")])]
        return [f"static unsigned {name}(int n, int m, int r, int depth, unsigned *{restrict}out,",
                f"unsigned *{restrict}a, unsigned *{restrict}b)", "{", f"if (n <= 2 * {self.reach}) return 0;",
                f"unsigned total = 0, (*{restrict}grid)[m] = (void *)a;",
                "#pragma acc data copy(out[0:n * m]) copyin(a[0:n * m], b[0:(n + m) * 20])",
                f"#pragma acc parallel loop collapse({len(loops)}) present(grid[0:n])" +
                " reduction(+:total)" * reduces,
                *loops, "{", *body, "}", "return total;", "}"]


def program(seeds: range) -> str:
    lines = [line for seed in seeds for line in Nest(seed).function(f"nest_{seed}")]
    calls = [f"run({seed}, nest_{seed}, {size});" for seed in seeds for size in SIZES]
    return PRELUDE + "\n".join([*lines, "int main(void)", "{", *calls, "return 0;", "}"]) + "\n"


if __name__ == "__main__":
    sys.exit(main(__doc__, program, NESTS_PER_FILE, default_count=200))
