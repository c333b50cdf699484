"""What the five generators share: random choices, and the frame of a program."""
import re
from collections.abc import Callable
from random import Random
from typing import TypeVar

from programs import Program

Item = TypeVar("Item")
PLACEMENTS = ["ON_HEAP", "AFTER_UNMAPPED_PAGE", "BEFORE_UNMAPPED_PAGE", "BEFORE_UNMAPPED_PAGE"]


class Invalid(Exception):
    """The choices just made give code that has no one right result. The generator makes others."""


def require(condition: object) -> None:
    if not condition:
        raise Invalid


def until_valid(make: Callable[[], Item]) -> Item:
    while True:
        try:
            return make()
        except Invalid:
            pass


class Dice(Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.tastes: dict[str, float] = {}

    def taste(self, form: str) -> float:
        """Each program leaves some forms out and uses others heavily, so that rare forms also meet each other."""
        if form not in self.tastes:
            self.tastes[form] = self.pick(0, 0, 0.5, 1, 1, 2, 6)
        return self.tastes[form]

    def uses(self, form: str, probability: float) -> bool:
        return self.chance(min(0.9, probability * self.taste(form)))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: Item) -> Item:
        return self.choice(options)

    def among(self, options: list[Item]) -> Item:
        require(options)
        return self.choice(options)

    def number(self, value: int) -> str:
        """A literal, or a variable such as `k7` that holds 7 at run time. `function` declares those."""
        return str(value) if self.chance(0.5) else f"{'-' * (value < 0)}k{abs(value)}"


def function(heading: str, body: list[str]) -> list[str]:
    numbers = sorted({int(digits) for line in body for digits in re.findall(r"\bk(\d+)\b", line)})
    return [heading, "{", *(f"int k{value} = hidden({value});" for value in numbers), *body, "}"]


def sequential_only(*lines: str) -> list[str]:
    """Lines that spell out for the sequential build what a directive means."""
    return ["#ifndef _OPENACC", *lines, "#endif"] if lines else []


def with_suffix(seed: int, lines: list[str]) -> list[str]:
    """Names at file scope are written with a final `$`, which becomes the seed."""
    return [line.replace("$", f"_{seed}") for line in lines]


def program(seed: int, definitions: list[str], body: list[str]) -> Program:
    lines = with_suffix(seed, [*definitions, *function("static void program$(void)", body)])
    return Program(seed, lines, f"{{{seed}, program_{seed}}},")
