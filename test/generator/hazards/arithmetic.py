"""C's arithmetic on x86-64, so that a generator knows what an expression gives and whether it is defined."""
import operator
import struct
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from .writing import require

Number = int | float
Variables = dict[str, Number]
# Among the variables, this stands for -fwrapv.
WRAPS = "signed arithmetic wraps"


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_floating: bool = False

    def least(self) -> int:
        return -(1 << self.bits - 1) * self.is_signed

    def most(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    def convert(self, value: Number) -> Number:
        """Integers wrap, as gcc and clang define it for the signed ones."""
        if self.is_floating:
            rounded: float = struct.unpack("f", struct.pack("f", value))[0] if self.bits == 32 else float(value)
            # Python converts to float through double, and might round twice.
            require(self.bits == 64 or Fraction(float(value)) == value or abs(rounded - value) < 1 << 20)
            return rounded
        require(isinstance(value, int) or self.least() <= int(value) <= self.most())
        return (int(value) - self.least()) % (1 << self.bits) + self.least()

    def literal(self, value: Number) -> str:
        if self.is_floating:
            return repr(value) + "f" * (self.bits == 32)
        suffix = "u" * (not self.is_signed) + "l" * (self.bits == 64)
        if self.bits < 32:
            return f"({self.name}){value}"
        if self.is_signed and value == self.least():
            return f"({value + 1}{suffix} - 1)"
        return f"({value}{suffix})" if value < 0 else f"{value}{suffix}"


INT, UNSIGNED = Type("int", 32), Type("unsigned", 32, False)
LONG, SIZE = Type("long", 64), Type("size_t", 64, False)
NARROW = [Type("signed char", 8), Type("unsigned char", 8, False), Type("short", 16), Type("unsigned short", 16, False)]
FLOAT, DOUBLE = Type("float", 32, is_floating=True), Type("double", 64, is_floating=True)

OPERATORS: dict[str, Callable[..., Number]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "%": operator.mod, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne,
}


@dataclass(frozen=True)
class Expression:
    text: str
    type: Type
    of: Callable[[Variables], Number]


def common_type(one: Type, other: Type) -> Type:
    """The usual arithmetic conversions."""
    return max(one, other, INT, key=lambda type: (type.is_floating, type.bits, not type.is_signed))


def constant(type: Type, value: Number) -> Expression:
    value = type.convert(value)
    return Expression(type.literal(value), type, lambda variables: value)


def variable(name: str, type: Type) -> Expression:
    return Expression(name, type, lambda variables: variables[name])


def cast(type: Type, operand: Expression) -> Expression:
    return Expression(f"({type.name}){operand.text}", type, lambda variables: type.convert(operand.of(variables)))


def binary(left: Expression, sign: str, right: Expression) -> Expression:
    type = common_type(left.type, right.type)
    is_comparison = sign not in "+-*&%"
    require(not type.is_floating or sign not in "&%")

    def of(variables: Variables) -> Number:
        operands = type.convert(left.of(variables)), type.convert(right.of(variables))
        require(sign != "%" or (operands[0] >= 0 and operands[1] > 0))
        exact = OPERATORS[sign](*operands)
        if is_comparison:
            return int(exact)
        require(type.is_floating or not type.is_signed or type.least() <= exact <= type.most() or WRAPS in variables)
        return type.convert(exact)
    return Expression(f"({left.text} {sign} {right.text})", INT if is_comparison else type, of)
