"""Prints a C file in which one construct is repeated or nested: repeat.py SHAPE COUNT."""
import sys

shape, count = sys.argv[1], int(sys.argv[2])


def each(pattern):
    """`@` is the repetition's number, and `$` the next one."""
    return "".join(pattern.replace("@", str(at)).replace("$", str(at + 1)) for at in range(count))


def region(body="a[i] = x;", clauses="", before=""):
    return (f"{before}\nvoid f(int n, int x, int *a)\n{{\n#pragma acc parallel loop copy(a[0:n]) {clauses}\n"
            f"for (int i = 0; i < n; i++) {{\n{body}\n}}\n}}")


def nested(opening, middle, closing=""):
    return opening * count + middle + closing * count


SHAPES = {
    "parentheses": lambda: region(f"a[i] = {nested('(', 'x', ')')};"),
    "blocks": lambda: region(nested("{", "a[i] = 1;", "}")),
    "sum": lambda: region(f"a[i] = {nested('x + ', 'x')};"),
    "conditionals": lambda: region(f"a[i] = {nested('x ? 1 : ', '0')};"),
    "else-if": lambda: region(each("if (i == @) a[i] = @; else\n") + ";"),
    "unary": lambda: region(f"a[i] = {nested('- ', 'x')};"),
    "casts": lambda: region(f"a[i] = {nested('(int)', 'x')};"),
    "selections": lambda: region(f"a[i] = {nested('_Generic(1, int: ', 'x', ')')};"),
    "declarator": lambda: region(f"int {nested('(*', 'p', ')[1]')} = 0; a[i] = !p;"),
    "initializer": lambda: region(f"int v = {nested('{', '1', '}')}; a[i] = v;"),
    "condition": lambda: region(clauses=f"if({nested('(', 'x', ')')})"),
    "loops": lambda: region(each("for (int j@ = 0; j@ < n; j@++)\n") + "a[i]++;"),
    "neighbours": lambda: region(each("for (int j = 0; j < n; j++) a[i] += a[j];\n")),
    "statements": lambda: region("x++;\n" * count),
    "collapse": lambda: region(clauses=f"collapse({count})"),
    "tile": lambda: region(clauses=f"tile({nested('2, ', '2')})"),
    "items": lambda: region(clauses=f"copyin({each('v@, ')}x)", before=f"int {each('v@, ')}last;"),
    "reductions": lambda: region(clauses=f"reduction(+:{each('v@, ')}x)", before=f"int {each('v@, ')}last;"),
    "structs": lambda: region(f"struct s{count} v = {{0}}; a[i] = sizeof v;",
                              before="struct s0 { int x; };" + each("struct s$ { struct s@ m; };\n")),
    "unions": lambda: region(f"union u{count} v = {{0}}; a[i] = sizeof v;",
                             before="union u0 { int x; };" + each("union u$ { union u@ l, r; };\n")),
    "prototypes": lambda: region(f"t{count} p = 0; a[i] = !p;",
                                 before="typedef int t0;" + each("typedef t@ (*t$)(t@, t@);\n")),
}
print(SHAPES[shape]())
