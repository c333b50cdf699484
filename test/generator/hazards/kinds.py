"""The five kinds of program. Each program depends only on its kind and its seed."""
from collections.abc import Callable
from functools import partial

from programs import Program

from . import data, numbers, private, trips
from .writing import Dice, until_valid

KINDS: dict[str, Callable[[int, Dice], Program]] = {
    "reach": partial(data.make, emphasis=data.REACH),
    "inferred": partial(data.make, emphasis=data.INFERRED),
    "trips": trips.make,
    "private": private.make,
    "numbers": numbers.make,
}


def make(kind: str, seed: int) -> Program:
    dice = Dice(f"{kind} {seed}")

    def attempt() -> Program:
        dice.tastes.clear()
        return KINDS[kind](seed, dice)
    return until_valid(attempt)
