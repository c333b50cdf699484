"""C expressions whose results do not depend on the device or on the order of a reduction.

Every value is a whole number with a known bound. Unsigned arithmetic may wrap; signed arithmetic is kept from
overflowing, and floating-point arithmetic from rounding.
"""
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Type:
    name: str
    capacity: int  # the largest magnitude that the generator lets it hold
    rank: int  # in the usual arithmetic conversions
    wraps: bool = False  # any integer may be stored in it

    @property
    def is_floating(self) -> bool:
        return self.rank >= FLOAT.rank


INT, UNSIGNED = Type("int", 1 << 30, 1), Type("unsigned", 1 << 32, 2, True)
LONG, UNSIGNED_LONG = Type("long", 1 << 45, 3), Type("unsigned long", 1 << 64, 4, True)
FLOAT, DOUBLE = Type("float", 1 << 24, 5), Type("double", 1 << 45, 6)
BOOL = Type("_Bool", 1, 0, True)
NARROW = [Type("signed char", 128, 0, True), Type("unsigned char", 255, 0, True), Type("short", 1 << 15, 0, True),
          Type("unsigned short", 1 << 16, 0, True)]
WIDE = [INT, UNSIGNED, LONG, UNSIGNED_LONG, FLOAT, DOUBLE]
TYPES = WIDE * 3 + NARROW + [BOOL, Type("long long", 1 << 45, 3), Type("unsigned long long", 1 << 64, 4, True)]


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    bound: int


def common(left: Type, right: Type) -> Type:
    return max(INT, left, right, key=lambda each: each.rank)


def result(text: str, kind: Type, bound: int) -> Value:
    return Value(text, kind, kind.capacity if kind.wraps else bound)


def integer(value: Value) -> Value:
    if not value.type.is_floating:
        return value
    kind = INT if value.bound <= INT.capacity else LONG
    return Value(f"({kind.name}){value.text}", kind, value.bound)


def within(value: Value, bound: int) -> Value:
    if value.bound <= bound:
        return value
    modulus = min(max(bound, 1), 60) + 1
    return Value(f"(int)({integer(value).text} % {modulus})", INT, modulus - 1)


def stored(value: Value, kind: Type, bound: int) -> str:
    """The value in a form that may be assigned to an object of this type and bound."""
    return (integer(value) if kind.wraps else within(value, bound)).text


def converted(value: Value, kind: Type) -> Value:
    fitted = integer(value) if kind.wraps else within(value, kind.capacity)
    return result(f"({kind.name}){fitted.text}", kind, fitted.bound)


def arithmetic(left: Value, operator: str, right: Value) -> Value:
    kind = common(left.type, right.type)
    bound = left.bound * right.bound if operator == "*" else left.bound + right.bound
    if kind.wraps or max(bound, left.bound, right.bound) <= kind.capacity:
        return result(f"({left.text} {operator} {right.text})", kind, bound)
    if left.bound > right.bound:
        return arithmetic(within(left, 60), operator, right)
    return arithmetic(left, operator, within(right, 60))


def bitwise(random: Random, left: Value, right: Value) -> Value:
    left, right = integer(left), integer(right)
    if random.random() < 0.3:
        return result(f"((unsigned){left.text} {random.choice(['<<', '>>'])} ({right.text} & 15))", UNSIGNED, 0)
    left, right = (within(each, INT.capacity // 2) if not each.type.wraps else each for each in (left, right))
    return result(f"({left.text} {random.choice('&|^^')} {right.text})", common(left.type, right.type),
                  2 * max(left.bound, right.bound))


def quotient(random: Random, left: Value, right: Value) -> Value:
    left = integer(left)
    divisor = random.choice(["2", "3", "8", f"(int)(({integer(right).text} & 7) + 1)"])
    return result(f"({left.text} {random.choice('/%')} {divisor})", common(left.type, INT), left.bound)


def comparison(random: Random, left: Value, right: Value) -> Value:
    if random.random() < 0.5:
        return Value(f"({integer(left).text} % {random.randint(2, 5)} {random.choice(['==', '!='])} 0)", INT, 1)
    if common(left.type, right.type).is_floating:
        left, right = within(left, FLOAT.capacity), within(right, FLOAT.capacity)
    return Value(f"({left.text} {random.choice(['<', '>', '<=', '>=', '!='])} {right.text})", INT, 1)


def choice(test: Value, left: Value, right: Value) -> Value:
    if common(left.type, right.type).is_floating:
        left, right = within(left, FLOAT.capacity), within(right, FLOAT.capacity)
    return result(f"({test.text} ? {left.text} : {right.text})", common(left.type, right.type),
                  max(left.bound, right.bound))


def library_call(random: Random, left: Value, right: Value) -> Value:
    """The inexact functions come in identities, and rounding removes their errors."""
    kind, f = random.choice([(FLOAT, "f"), (DOUBLE, "")])
    x, y = within(left, 60).text, within(right, 60).text
    text, bound = random.choice([
        (f"fabs{f}({x})", 60), (f"fmax{f}({x}, {y})", 60), (f"fmin{f}({x}, {y})", 60), (f"floor{f}({x} * 0.5{f})", 60),
        (f"sqrt{f}(({kind.name}){x} * {x})", 60), (f"fma{f}({x}, {y}, 3)", 3603),
        (f"rint{f}(exp{f}(log{f}(fabs{f}({x}) + 1)))", 61), (f"rint{f}(pow{f}(fabs{f}({x}) + 1, 2))", 3721),
        (f"rint{f}(sin{f}({x}) * sin{f}({x}) * 9 + cos{f}({x}) * cos{f}({x}) * 9)", 9),
    ])
    return Value(text, kind, bound)


def combine(random: Random, left: Value, right: Value) -> Value:
    kind = random.random()
    if kind < 0.6:
        return arithmetic(left, random.choice("++-*"), right)
    if kind < 0.7:
        return bitwise(random, left, right)
    if kind < 0.77:
        return quotient(random, left, right)
    if kind < 0.85:
        return choice(comparison(random, right, left), left, right)
    if kind < 0.9:
        return Value(f"({comparison(random, left, right).text} {random.choice(['&&', '||'])} {right.text})", INT, 1)
    if kind < 0.97:
        return converted(arithmetic(left, "-", right), random.choice(TYPES))
    return library_call(random, left, right)
