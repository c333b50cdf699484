"""The files that bench/translation times. Each function returns one that has `count` of something."""
from typing import Callable

HEADING = "void f(int n, double *restrict a, const double *restrict b)"
PARALLEL = "#pragma acc parallel loop copy(a[0:n]) copyin(b[0:n])\n"
KERNELS = "#pragma acc kernels copy(a[0:n]) copyin(b[0:n])\n"
LOOP = "for (int i = 0; i < n; i++)"


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """The pattern with each number from 1 in place of `@`, and the number before it in place of `$`."""
    return separator.join(pattern.replace("@", str(k)).replace("$", str(k - 1)) for k in range(1, count + 1))


def block(head: str, *lines: str) -> str:
    return "\n".join((head + " {", *lines, "}\n"))


def temporaries(count: int) -> str:
    """Declared in a loop."""
    return block(HEADING, block(KERNELS + LOOP, "double t0 = b[i];", each(count, "double t@ = t$ * b[i] + @;"),
                                f"a[i] = t{count};"))


def summed(count: int) -> str:
    """Temporaries that lead to a reduction which no clause names."""
    return block(HEADING, "double s = 0;", block(KERNELS + LOOP, "double t0 = b[i];",
                                                 each(count, "double t@ = t$ * b[i] + @;"), f"s += t{count};"),
                 "a[0] = s;")


def product(count: int) -> str:
    """Temporaries in the inner loop of a matrix product."""
    inner = block("for (int k = 0; k < n; k++)", "double t0 = b[i * n + k] * b[k * n + j];",
                  each(count, "double t@ = t$ * t0 + @;"), f"s += t{count};")
    return block(HEADING, block(f"#pragma acc kernels\n{LOOP} for (int j = 0; j < n; j++)", "double s = 0;", inner,
                                "a[i * n + j] = s;"))


def stencil(count: int) -> str:
    """Temporaries that load neighbours in a grid."""
    return block(HEADING, block(f"#pragma acc parallel loop collapse(2)\n{LOOP} for (int j = 0; j < n; j++)",
                                "double t0 = 0;", each(count, "double t@ = t$ + b[(i + @ % 3) * n + j + @ / 3];"),
                                f"a[i * n + j] = t{count};"))


def masked(count: int) -> str:
    """Temporaries in a loop whose length varies."""
    inner = block("while (x < 4)", "double t0 = x;", each(count, "double t@ = t$ * x + @;"), f"x = t{count};")
    return block(HEADING, block(PARALLEL + LOOP, "double x = b[i];", inner, "a[i] = x;"))


def libm(count: int) -> str:
    """Temporaries that libm computes, under a condition."""
    inner = block("if (b[i] > 0)", "double t0 = b[i];", each(count, "double t@ = exp(t$);"), f"a[i] = t{count};")
    return "double exp(double);\n" + block(HEADING, block(PARALLEL + LOOP, inner))


def privates(count: int) -> str:
    """Temporaries that are declared at the top of the function, as in C89."""
    return block(HEADING, "int i; double t0;", each(count, "double t@;"),
                 block(KERNELS + "for (i = 0; i < n; i++)", "t0 = b[i];", each(count, "t@ = t$ * b[i] + @;"),
                       f"a[i] = t{count};"))


def listed(count: int) -> str:
    """Temporaries in a private clause."""
    return block(HEADING, "int i; double t0;", each(count, "double t@;"),
                 f"#pragma acc parallel loop private(t0, {each(count, 't@', ', ')})",
                 block("for (i = 0; i < n; i++)", "t0 = b[i];", each(count, "t@ = t$ * b[i];"), f"a[i] = t{count};"))


def statics(count: int) -> str:
    """Temporaries at file scope."""
    return "static double t0;\n" + each(count, "static double t@;") + "\n" + block(HEADING, block(
        PARALLEL + LOOP, "t0 = b[i];", each(count, "t@ = t$ * b[i] + @;"), f"a[i] = t{count};"))


def sums(count: int) -> str:
    """Reductions that no clause names."""
    return block(HEADING, each(count, "double s@ = 0;"), block(KERNELS + LOOP, each(count, "s@ += b[i] * @;")),
                 each(count, "a[@] = s@;"))


def indices(count: int) -> str:
    """Integer temporaries, which the analysis follows."""
    return block(HEADING, block(KERNELS + LOOP, "int k0 = i;", each(count, "int k@ = k$ + 1;"),
                                f"a[i] = b[k{count} - {count}];"))


def statements(count: int) -> str:
    return block(HEADING, block(KERNELS + LOOP, each(count, "a[i] = a[i] * b[i] + @;")))


def branches(count: int) -> str:
    return block(HEADING, block(KERNELS + LOOP, "double s = 0;",
                                each(count, "double t@ = b[i] * @; if (t@ > 1) s += t@;"), "a[i] = s;"))


def arrays(count: int) -> str:
    return each(count, "double x@[1000];") + "\ndouble x0[1000];\n" + block(
        "void f(int n)", block("#pragma acc kernels\n" + LOOP, each(count, "x@[i] = x$[i] + 1;")))


def scalars(count: int) -> str:
    """Globals that a loop reads."""
    return each(count, "double c@;") + "\n" + block(HEADING, block(KERNELS + LOOP, each(count, "a[i] += c@;")))


def pointers(count: int) -> str:
    """In no data clause."""
    return block(f"void f(int n, double *a, {each(count, 'const double *p@', ', ')})",
                 block("#pragma acc parallel loop\n" + LOOP, each(count, "a[i] += p@[i];")))


def walkers(count: int) -> str:
    """Pointers that an inner loop steps."""
    return block(HEADING, block(PARALLEL + LOOP, "double s = 0;", each(count, "const double *p@ = b + i + @;"),
                                block("for (int j = 0; j < n; j++)", each(count, "s += *p@++;")), "a[i] = s;"))


def clauses(count: int) -> str:
    """Pointers that a data construct names."""
    return block(f"void f(int n, double *a, {each(count, 'const double *p@', ', ')})",
                 f"#pragma acc data copyin({each(count, 'p@[:n]', ', ')})",
                 block("#pragma acc parallel loop copy(a[0:n])\n" + LOOP, each(count, "a[i] += p@[i];")))


def inner_loops(count: int) -> str:
    return block(HEADING, block(PARALLEL + LOOP, "double s = 0;",
                                each(count, "for (int j = 0; j < n; j++) s += b[j] * @;"), "a[i] = s;"))


def nests(count: int) -> str:
    """In one kernels construct."""
    return block(HEADING, "int i; double t;",
                 block(KERNELS, each(count, "for (i = 0; i < n; i++) { t = b[i] * @; a[i] += t * t; }")))


def gang_loops(count: int) -> str:
    """In one parallel construct."""
    return block(HEADING, block("#pragma acc parallel copy(a[0:n]) copyin(b[0:n])\n",
                                each(count, f"#pragma acc loop\n{LOOP} a[i] += b[i] * @;")))


def steps(count: int) -> str:
    """Nests in a sequential loop, in one kernels construct."""
    return block(HEADING, block(KERNELS + "for (int t = 0; t < n; t++)", each(count, LOOP + " a[i] += b[i] * t;")))


def regions(count: int) -> str:
    """In one function, which declares their variables at its top."""
    return block(HEADING, "int i; double t, s = 0;", "#pragma acc data copy(a[0:n]) copyin(b[0:n])", block(
        "", each(count, "#pragma acc kernels\nfor (i = 0; i < n; i++) { t = b[i] * @; a[i] += t; s += t; }")),
        "a[0] = s;")


def bare_regions(count: int) -> str:
    """In one function, with no data clause."""
    return block(HEADING, each(count, f"#pragma acc parallel loop\n{LOOP} a[i] += b[i] * @;"))


def scratch(count: int) -> str:
    """Regions that each use part of one small array."""
    return block(HEADING, "double w[4];", each(
        count, "#pragma acc parallel loop\nfor (int i = 0; i < 1000; i++) { w[0] = b[i] * @; a[i] += w[0]; }"))


def queued(count: int) -> str:
    """Asynchronous regions on local arrays, with updates between them."""
    return block("void f(int n, double x)", "double a[1000], b[1000];", each(
        count, f"#pragma acc kernels async(1)\n{LOOP} a[i] += b[i] * x;\n#pragma acc update self(a[0:@]) async(1)"))


def own_regions(count: int) -> str:
    """In one function, each with variables and a data construct of its own."""
    return block(HEADING, each(count, "double s@ = 0, t@;\n#pragma acc data copyin(b[0:n])\n#pragma acc kernels\n"
                                      + LOOP + " { t@ = b[i] * @; s@ += t@ * t@; }\nif (s@ < 0) return;"))


def functions(count: int) -> str:
    return each(count, block(HEADING.replace("f(", "f@("), PARALLEL + LOOP + " a[i] += b[i] * @;"))


def routines(count: int) -> str:
    """That one loop calls."""
    return each(count, "#pragma acc routine seq\ndouble g@(double x) { return x * @; }") + "\n" + block(
        HEADING, block(KERNELS + LOOP, each(count, "a[i] += g@(b[i]);")))


def inlined(count: int) -> str:
    """Calls of one index function."""
    return "static int at(int i, int k) { return 2 * i + k % 2; }\n" + block(
        HEADING, block(KERNELS + LOOP, each(count, "a[i] += b[at(i, @)];")))


def calls(count: int) -> str:
    """A chain of routines, each of which calls the one before."""
    return "static double g0(double x) { return x; }\n" + each(
        count, "static double g@(double x) { return g$(x) * @; }") + "\n" + block(
        HEADING, KERNELS + LOOP + f" a[i] = g{count}(b[i]);")


AXES: dict[str, Callable[[int], str]] = {axis.__name__: axis for axis in (
    temporaries, summed, product, stencil, masked, libm, privates, listed, statics, sums, indices, statements,
    branches, arrays, scalars, pointers, walkers, clauses, inner_loops, nests, gang_loops, steps, regions,
    bare_regions, scratch, queued, own_regions, functions, routines, inlined, calls)}
