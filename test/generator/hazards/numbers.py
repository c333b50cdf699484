"""Programs about numbers: NaN, infinities, signed zeros, extreme values, and the floating-point environment.

No operation here rounds, or else its rounding does not depend on the order of a reduction, so the result must be the
sequential build's. NaNs are compared without their signs.
"""
from dataclasses import dataclass, field

from programs import Device, Program

from . import writing
from .writing import Dice

CPU = (Device.SHARED, Device.SEPARATE)
SPECIAL = ["NAN", "INFINITY", "-INFINITY", "0.0", "-0.0"]
ROWS = 9
LARGEST_EXPONENT = {"float": 127, "double": 1023, "long double": 16383}
# A function, its argument for a whole number k, and the exact result.
EXACT_CASES = [("cbrt({})", "k * k * k", "k"), ("cbrt({})", "-k * k * k", "-k"), ("sqrt({})", "k * k", "k"),
               ("pow({}, 3)", "k", "k * k * k"), ("pow({}, 0.5)", "k * k", "k"), ("pow(2, {})", "k", "ldexp(1, k)"),
               ("pow(10, {})", "k % 10", "pow(10, k % 10)"), ("exp2({})", "k", "ldexp(1, k)"),
               ("log2({})", "ldexp(1, k)", "k"), ("log10({})", "pow(10, k % 10)", "k % 10"),
               ("hypot({0}, {0} / 3 * 4)", "3 * k", "5 * k"), ("exp({})", "0", "1"), ("cos({})", "0", "1"),
               ("log({})", "1", "0"), ("tanh({})", "30 + k", "1"), ("acos({})", "1", "0")]


@dataclass
class Writer:
    dice: Dice
    type: str
    count: int
    before: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    arrays: list[str] = field(default_factory=list)
    # Reductions that no clause names keep the loop from being marked parallel.
    has_totals: bool = False
    # Each iteration of an outer loop does the reductions anew. These lines go round the inner loop.
    is_in_rows: bool = False
    row_start: list[str] = field(default_factory=list)
    row_end: list[str] = field(default_factory=list)
    # The scalars that a `parallel` or `serial` construct must copy.
    scalars: list[str] = field(default_factory=list)
    devices: tuple[Device, ...] = tuple(Device)

    def function(self, name: str) -> str:
        return name + {"float": "f", "long double": "l"}.get(self.type, "")

    def array(self, element: str = "0") -> str:
        name = f"a{len(self.arrays)}"
        self.arrays.append(name)
        self.before += [f"real$ *{name} = allocate(n * sizeof(real$), ON_HEAP);",
                        f"for (int i = 0; i < n; i++) {name}[i] = {element};"]
        return name

    def cycle(self, values: list[str]) -> str:
        return f"((real$[]){{{', '.join(values)}}})[i % {len(values)}]"

    def input(self, ordinary: list[str], rare: list[str]) -> str:
        """Ordinary values in a cycle, with a few rare ones: first, last, anywhere, or from some place on."""
        name = self.array(self.cycle(ordinary))
        for _ in range(self.dice.pick(0, 1, 1, 2) if rare else 0):
            place, value = self.dice.pick(0, self.count - 1, self.dice.randrange(self.count)), self.dice.choice(rare)
            self.before.append(f"{name}[{place}] = {value};" if self.dice.chance(0.75) else
                               f"for (int i = {place}; i < n; i++) {name}[i] = {value};")
        return name + "[i]"

    def some(self, values: list[str]) -> list[str]:
        return self.dice.choices(values, k=self.dice.pick(1, 2, 3, 5))

    def power(self, exponent: int) -> str:
        return f"0x1p{exponent}" + "L" * (self.type == "long double")

    def total(self, start: str, update: str, type: str = "real$") -> None:
        """`update` has `@` for the variable, which is a scalar, a member, or an element of any array."""
        name = f"total{len(self.after)}"
        self.has_totals = True
        declaration, place = self.dice.pick(*[(f"{type} {name}", name)] * 4,
                                            (f"{type} {name}[2] = {{0}}", f"{name}[1]"),
                                            (f"struct {{ {type} value; }} {name}", f"{name}.value"))
        if not self.is_in_rows and type == "real$" and self.dice.chance(0.15):
            place = self.array(start) + "[0]"
        elif self.is_in_rows:
            self.before.append(f"{type} {name}_rows[{ROWS}];")
            self.row_start += [declaration + ";", f"{place} = {start};"]
            self.row_end.append(f"{name}_rows[row] = {place};")
        else:
            self.before += [declaration + ";", f"{place} = {start};"]
            self.scalars += [name] * (place == name)
        self.body.append(self.dice.pick(*[""] * 5, "if (i % 3) ", "if (i > n) ") + update.replace("@", place))
        self.after.append(f"SHOW({name}_rows[0], {ROWS});" if self.is_in_rows else f"SHOW({place}, 1);")

    def sum(self) -> None:
        huge = self.power(LARGEST_EXPONENT[self.type])
        ordinary, start = self.dice.pick((self.some(["1", "-1", "2", "0.0", "-0.0"]), "3"), (["-0.0"], "-0.0"),
                                         (self.some(["0.0", "-0.0"]), "-0.0"), (["1", "-1"], "-0.0"),
                                         ([huge, "-" + huge], "0"), ([huge, "-" + huge, "-" + huge, huge], "0"))
        x = self.input(ordinary, SPECIAL)
        self.total(start, self.dice.pick(f"@ += {x};", f"@ += {x};", f"@ = {x} + @;", f"@ -= {x};", f"@ = @ - {x};"))

    def product(self) -> None:
        exponent = LARGEST_EXPONENT[self.type] // self.dice.pick(1, 2, 10)
        large, small = self.power(exponent), self.power(1 - exponent)
        ordinary = self.dice.pick(self.some(["1", "-1"]), [large, self.power(-exponent)], [small, small, large, large],
                                  [self.power(1 - exponent), self.power(exponent - 1)], ["2"], ["0.5"])
        x = self.input(ordinary, SPECIAL)
        self.total(self.dice.pick("1", "1", "-1", "0"), self.dice.pick(f"@ *= {x};", f"@ = {x} * @;"))

    def extreme(self) -> None:
        dice = self.dice
        if dice.chance(0.25):
            # C leaves it open which zero these return.
            x = self.input(self.some(["1", "-2", "3", "NAN", "INFINITY", "-INFINITY"]), SPECIAL[:3])
            self.total(dice.pick("0", *SPECIAL[:3]), f"@ = {self.function(dice.pick('fmax', 'fmin'))}(@, {x});")
            return
        x = self.input(self.some(dice.pick(["1", "-2", "3", "0.0"], ["0.0", "-0.0"], ["NAN"])), ["NAN"] * 3 + SPECIAL)
        x = dice.pick(x, x, f"{self.function('fabs')}({x})")
        left, right = dice.sample(["@", x], 2)
        test = f"{left} {dice.pick('<', '>', '<', '>', '<=', '>=')} {right}"
        test = f"!({test})" if dice.chance(0.1) else test
        self.total(dice.pick("0", "0", "2", *SPECIAL),
                   dice.pick(f"@ = {test} ? @ : {x};", f"@ = {test} ? {x} : @;", f"{{ if ({test}) @ = {x}; }}"))

    def position(self) -> None:
        """Where the extreme value is, which for equal values depends on the order."""
        x, result = self.input(self.some(["1", "-2", "3", "0.0", "-0.0"]), SPECIAL), self.array()
        self.total(self.dice.pick("0", *SPECIAL),
                   f"{{ if ({x} {self.dice.pick('<', '>', '<=', '>=')} @) @ = {x}, {result}[0] = i; }}")
        self.after.append(f"SHOW({result}[0], 1);")

    def truth(self) -> None:
        x, sign = self.input(self.some(["1", "2", "0.0", "0.5"]), SPECIAL), self.dice.pick("&&", "||")
        self.total(self.dice.pick("0", "1", "5"), self.dice.pick(f"@ = @ {sign} {x};", f"@ = {x} > 0 {sign} @;"),
                   self.dice.pick("int", "real$"))

    def converted(self) -> None:
        """Each step converts to the variable's type, so the steps cannot be regrouped."""
        x = self.input(self.some(["0.5", "-0.5", "1.5", "-2", "0.25"]), [])
        self.total(self.dice.pick("0", "7", "-7"),
                   self.dice.pick(f"@ += {x};", f"@ -= {x};", f"@ = @ > {x} ? @ : {x};"), self.dice.pick("int", "long"))

    def expression(self, leaves: list[str], depth: int) -> str:
        """No sum has a product for an operand, since a compiler may fuse the two."""
        dice = self.dice
        if not depth:
            return dice.choice(leaves) if dice.chance(0.8) else f"(real$){dice.pick('0.0', '-0.0', '1', '-1')}"
        x, y = self.expression(leaves, depth - 1), self.expression(leaves, dice.randrange(depth))
        rounding = self.function(dice.pick("floor", "ceil", "trunc", "round", "rint", "nearbyint", "fabs"))
        relation = dice.pick("<", "<=", ">", ">=", "==", "!=")
        return dice.pick(f"({x} + {y})", f"({x} - {y})", f"(-{x})", f"{rounding}({x})", f"{rounding}({x} * {y})",
                         f"({x} {relation} {y} ? {x} : {y})", f"(!({x} {relation} {y}) ? {y} : {x})",
                         f"({dice.pick('isnan', 'isinf', 'isfinite')}({x}) ? {y} : {x})",
                         f"{self.function('copysign')}({x}, isnan({y}) ? 1 : {y})")

    def elementwise(self) -> None:
        values = SPECIAL + ["1", "-1", "0.5", "-0.5", "2.5", "-1.5", self.power(LARGEST_EXPONENT[self.type]),
                            self.power(-LARGEST_EXPONENT[self.type] - 3),
                            *["1 + 0x1p-60L"] * 3 * (self.type == "long double")]
        leaves = [self.input(self.dice.sample(values, size), []) for size in (7, 5)]
        value, result = self.expression(leaves, self.dice.pick(1, 2)), self.array()
        self.body.append(f"{result}[i] = {value}{self.dice.pick('', '', ' * 0', ' * ' + leaves[0])};")
        self.after.append(f"SHOW({result}[0], n);")

    def complex(self) -> None:
        """Annex G says when a product or a quotient is infinite or zero, but not what its parts are."""
        parts = [self.input(self.dice.sample(SPECIAL + ["1", "-2", "4"], size), []) for size in (2, 3, 5, 7)]
        result, sign = self.array(), self.dice.pick("*", "*", "/")
        self.body += ["{", f"{self.type} _Complex z, w;", f"__real__ z = {parts[0]}, __imag__ z = {parts[1]};",
                      f"__real__ w = {parts[2]}, __imag__ w = {parts[3]};", f"z {sign}= w;",
                      f"{result}[i] = isinf(__real__ z) || isinf(__imag__ z) ? 2 : z == 0;", "}"]
        self.after.append(f"SHOW({result}[0], n);")

    def exact_function(self) -> None:
        """A result that the scalar libm finds exactly is exact in a loop too."""
        call, argument, exact = self.dice.choice(EXACT_CASES)
        name, rest = call.split("(", 1)
        call, k = f"{self.function(name)}({rest}", "(i % 60)"
        x, result = self.array(argument.replace("k", k)), self.array()
        self.body.append(f"{result}[i] = {call.format(x + '[i]')};")
        self.after += [f"for (volatile int i = 0; i < n; i++) {result}[i] = {result}[i] != (real$)"
                       f"({exact.replace('k', k)}) && {call.format(x + '[i]')} == (real$)({exact.replace('k', k)});",
                       f"SHOW({result}[0], n);"]
        self.devices = CPU

    def rounded(self) -> None:
        x, result = self.array("i % 1000 + 0.25"), self.array()
        value = self.dice.pick(f"{self.function(self.dice.pick('nearbyint', 'rint', 'lrint', 'sqrt'))}({x}[i])",
                               f"{x}[i] / 3", f"1 / {x}[i]", f"(float)({x}[i] / 7)", f"-({x}[i] / -3)",
                               f"{x}[i] - {x}[i]")
        self.body.append(f"{result}[i] = {value};")
        self.after.append(f"SHOW({result}[0], n);")

    def guarded(self) -> None:
        """An operation that would raise an exception on the elements that its test skips."""
        x, result = self.input(self.some(["1", "4", "0.0", "-1"]), ["0.0", "-1"]), self.array()
        huge = self.power(LARGEST_EXPONENT[self.type])
        test, value = self.dice.pick((f"{x} != 0", f"1 / {x}"), (f"{x} >= 0", f"{self.function('sqrt')}({x})"),
                                     (f"{x} > 0", f"{self.function('log2')}({x})"),
                                     (f"{x} < 2", f"{x} * (real$){huge}"),
                                     (f"{x} == 0", f"(int)({x} * (real$)1e30)"))
        self.body.append(self.dice.pick(f"{result}[i] = {test} ? {value} : 0;", f"if ({test}) {result}[i] = {value};"))
        self.after.append(f"SHOW({result}[0], n);")

    def raising(self) -> None:
        x, result = self.input(["1", "2"], ["0.0"]), self.array()
        self.body.append(f"{result}[i] = {self.dice.pick('1', x)} / {x};")

    def construct(self) -> list[str]:
        sections = ", ".join(f"{name}[0:n]" for name in self.arrays)
        if self.is_in_rows:
            return [f"#pragma acc {self.dice.pick('kernels', 'parallel loop', 'parallel loop gang')} copy({sections})",
                    f"for (int row = 0; row < {ROWS}; row++) {{", *self.row_start,
                    f"for (int i = {self.dice.pick('0', 'row')}; i < n; i++) {{", *self.body, "}", *self.row_end, "}"]
        scalars = "".join(f" copy({name})" for name in self.scalars)
        directive = self.dice.pick("kernels", "kernels", "kernels", "kernels loop", "serial" + scalars,
                                   "parallel num_gangs(1)" + scalars if self.has_totals else "parallel loop")
        return [f"#pragma acc {directive} copy({sections})", "for (int i = 0; i < n; i++) {", *self.body, "}"]


def with_environment(seed: int, dice: Dice) -> Program:
    """The loop is long enough for the pool's threads to get a share."""
    writer = Writer(dice, dice.pick("double", "double", "float"), dice.pick(100, 60000, 60000))
    exceptions = "FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW"
    mode = dice.pick("FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO")
    traps = dice.chance(0.35)
    for _ in range(dice.pick(1, 2)):
        dice.pick(writer.rounded, writer.guarded, writer.guarded if traps else writer.raising)()
    # A first region starts the threads, which would otherwise inherit the environment.
    warm_up = ["#pragma acc parallel loop copy(a0[0:n])", "for (int i = 0; i < n; i++) a0[i] *= 1;"]
    body = [f"int n = hidden({writer.count});", *writer.before, *warm_up, "fenv_t usual;", "fegetenv(&usual);",
            "feclearexcept(FE_ALL_EXCEPT);", *[f"fesetround({mode});"] * dice.chance(0.6),
            *[f"feenableexcept({exceptions});"] * traps, *writer.construct(),
            f"int raised = fetestexcept({exceptions});", "fesetenv(&usual);",
            'show_number("raised", raised);', *writer.after]
    program = writing.program(seed, ["#include <fenv.h>", "#pragma STDC FENV_ACCESS ON",
                                     f"typedef {writer.type} real$;"], body)
    program.flags, program.devices = ("-D_GNU_SOURCE", "-frounding-math"), CPU
    return program


def make(seed: int, dice: Dice) -> Program:
    if dice.chance(0.12):
        return with_environment(seed, dice)
    writer = Writer(dice, dice.pick(*["double"] * 12, *["float"] * 7, "long double"),
                    dice.pick(1, 3, 17, 40, 64, 1000, 1024, 20001))
    makers = [writer.sum, writer.product, writer.extreme, writer.truth, writer.converted, writer.elementwise,
              writer.complex, writer.exact_function, writer.position]
    writer.is_in_rows = dice.chance(0.25)
    weights = [5, 3, 7, 2, 1] + ([0] * 4 if writer.is_in_rows else [6, 1, 4, 1])
    for write in dice.choices(makers, weights, k=dice.pick(1, 1, 1, 2)):
        write()
    count = dice.pick(str(writer.count), f"hidden({writer.count})")
    program = writing.program(seed, [f"typedef {writer.type} real$;"],
                              [f"const int n = {count};", *writer.before, *writer.construct(), *writer.after])
    program.devices = writer.devices
    if writer.type == "long double":
        program.may_stop = {Device.OPENCL: "the device has no long double"}
    return program
