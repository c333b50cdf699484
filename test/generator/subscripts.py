"""Random loop headers and array elements. Every index stays from 0 to 14, which keeps subscripts inside the pool."""
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Index:
    name: str
    type: str

    @property
    def signed(self) -> str:
        return self.name if self.type in ("int", "long") else f"(int){self.name}"


def header(random: Random, index: Index, outer: list[Index], declares: bool, uses_fields: bool) -> str:
    name = index.name
    sizes = ["n", "m"] * 3 + ["7", "9"] + ["f->n"] * (6 * uses_fields)
    low, high = random.choice(["0", "0", "0", "1", "2"]), random.choice(sizes)
    if outer and random.random() < 0.3:
        edge = random.choice(outer).signed
        low, high = random.choice([(edge, high), (f"{edge} + 1", high), (low, edge), (f"({edge} + 1) % 2", high)])
    elif random.random() < 0.05:
        low, high = random.choice([("(int)(p[2] % 3)", high), (low, "(int)(q[1] % 10)")])
    start = f"for ({index.type + ' ' if declares else ''}{name} = "
    step = random.choice(["1"] * 8 + ["2", "3", "step"])
    if index.signed == name and random.random() < 0.2:
        return f"{start}{high} - 1; {name} {random.choice(['>=', '>'])} {low}; {name} -= {step})"
    if (low, step) == ("0", "1") and "[" not in high and random.random() < 0.1:
        return f"{start}0; {name} != {high}; ++{name})"
    if index.signed == name and random.random() < 0.2:
        high += " - 1"
    comparison = random.choice(["<"] * 5 + ["<="])
    return f"{start}{low}; {name} {comparison} {high}; {name + '++' if step == '1' else f'{name} += {step}'})"


def flattened(random: Random, indices: list[Index], uses_fields: bool) -> str:
    """Different iterations get different elements if the widths are large enough, which they may not be."""
    if not indices:
        return random.choice(["0", "1", "n"])
    order = random.sample(indices, len(indices)) if random.random() < 0.25 else indices
    text = order[0].name
    for index in order[1:]:
        width = random.choice(["n", "m", "m", "16", "8", "(m + 1)"] + ["f->stride"] * (4 * uses_fields))
        if random.random() < 0.15:
            text = f"flatten({text}, {width}, {index.name})"
        else:
            text = f"({text}) * {width} + {index.name}"
    if len(order) < 3:
        text = random.choice([text] * 6 + [f"2 * ({text})", f"3 * ({text}) + 1", f"step * ({text})"])
    return text


def affine(random: Random, indices: list[Index]) -> str:
    terms = [f"{random.choice([1, 1, 1, 2, 3, 5, -1, -2])} * {index.signed}"
             for index in indices if random.random() < 0.7]
    return " + ".join(terms + [random.choice(["0", "1", "-1", "4", "n", "k", "m - 1"])])


def neighbour(random: Random, subscript: str) -> str:
    return f"(int)({subscript}) " + random.choice(["+ 1", "- 1", "+ 2", "+ k", "+ n", "- m", "+ 300", "+ n * m"])


def irregular(random: Random, indices: list[Index]) -> str:
    index = random.choice(indices).signed if indices else "n"
    return random.choice([
        f"{index} / 2", f"{index} % 4", f"{index} >> 1", f"({index} + 1) % (n + 1)", f"{index} ^ 1", f"{index} & 6",
        f"{index} * {index}", f"({index} > 0 ? {index} - 1 : 0)", f"({index} - 5) / 3", f"({index} - 5) % 3",
        f"(int)(r[{index}] % 8)", f"(unsigned char)({index} - 3)", f"n - 1 - {index}", f"k * {index}",
    ])


def small(random: Random, indices: list[Index]) -> str:
    """A subscript from 0 to 15."""
    if not indices:
        return random.choice(["0", "n"])
    index = random.choice(indices).name
    return random.choice([index] * 5 + [f"{index} + 1", f"15 - {index}", "0", "m"])


def condition(random: Random, indices: list[Index]) -> str:
    first, second = (random.choice(indices).signed if indices else "n" for _ in range(2))
    return random.choice([
        f"{first} > 0", f"{first} < n - 1", f"{first} % 2 == 0", f"{first} != {second}", f"{first} == 3", "k > 0",
        f"{first} + {second} < m", f"{first} >= 2 && {second} < 6", f"{first} == 0 || {second} == n - 1",
    ])
