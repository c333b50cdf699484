"""A model of the standard's two copies of the data (OpenACC 3.3, sections 2.6 and 2.7), written from its text.

Memory is made of numbered cells, each of which holds a number, an address, or None if its value is undefined. Device
code uses the device's copy of a cell that is present. It uses the host's copy of any other, which is the effect of an
implicit `copy`; validity.py decides whether the standard allows that access.
"""
from copy import copy
from dataclasses import dataclass

from .writing import require

COPIES_IN = ("copy", "copyin")
COPIES_OUT = ("copy", "copyout")


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def contains(outer: range, inner: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


def hull(cells: list[int]) -> range:
    return range(min(cells), max(cells) + 1)


@dataclass(frozen=True)
class Item:
    """One variable or section in a data clause."""
    clause: str
    text: str
    cells: range
    # The array, pointer or member that it names, and the address of that one's element 0.
    name: str
    base: int
    # The cell of a pointer member, which the clause attaches.
    pointer: int | None = None
    is_zeroed: bool = False


@dataclass(frozen=True)
class Mapping:
    """An entry of the present table."""
    cells: range
    directive: int
    base: int


class Memory:
    def __init__(self, is_separate: bool) -> None:
        self.is_separate = is_separate
        self.host: dict[int, int | None] = {}
        self.device: dict[int, int | None] = {}
        self.structured: dict[Mapping, int] = {}
        self.dynamic: dict[Mapping, int] = {}
        self.attached: dict[int, tuple[Mapping, int]] = {}
        self.pointers: set[int] = set()
        self.directives = 0
        # The first reason for which an implementation may stop the program.
        self.doubt = ""

    def clone(self) -> "Memory":
        other = copy(self)
        other.host, other.device, other.attached = dict(self.host), dict(self.device), dict(self.attached)
        other.structured, other.dynamic = dict(self.structured), dict(self.dynamic)
        return other

    def may_stop(self, reason: str) -> None:
        self.doubt = self.doubt or reason

    def copy_of(self, cell: int, on_device: bool) -> dict[int, int | None]:
        return self.device if on_device and cell in self.device else self.host

    def read(self, cell: int, on_device: bool = False) -> int:
        value = self.copy_of(cell, on_device)[cell]
        require(value is not None)
        return value or 0

    def mappings(self, cells: range) -> list[Mapping]:
        return [mapping for mapping in self.structured if overlap(mapping.cells, cells)]

    def holder(self, cells: range) -> Mapping | None:
        return next((mapping for mapping in self.structured if contains(mapping.cells, cells)), None)

    def create(self, items: list[Item]) -> None:
        """Maps absent items. The standard has no order for those that overlap, and accc maps their union."""
        groups: list[list[Item]] = []
        for item in sorted(items, key=lambda item: item.cells.start):
            if groups and any(overlap(item.cells, other.cells) for other in groups[-1]):
                groups[-1].append(item)
            else:
                groups.append([item])
        for group in groups:
            if len({(item.cells, item.clause, item.is_zeroed) for item in group}) > 1:
                require(not any(item.is_zeroed for item in group))
                self.may_stop("items of one directive overlap")
            mapping = Mapping(hull([cell for item in group for cell in item.cells]), self.directives, group[0].base)
            self.structured[mapping] = self.dynamic[mapping] = 0
            self.device.update({cell: 0 if group[0].is_zeroed else None for cell in mapping.cells})
            self.device.update({cell: self.host[cell] for item in group if item.clause in COPIES_IN
                                for cell in item.cells})

    def enter(self, items: list[Item], is_dynamic: bool = False) -> None:
        if not self.is_separate:
            return
        self.directives += 1
        absent = [item for item in items if not self.holder(item.cells)]
        require(not any(self.mappings(item.cells) or item.clause in ("present", "no_create") for item in absent))
        self.create(absent)
        for item in items:
            mapping, = self.mappings(item.cells)
            (self.dynamic if is_dynamic else self.structured)[mapping] += 1
            if item.pointer is not None and item.pointer in self.device:
                target, count = self.attached.get(item.pointer, (mapping, 0))
                require(target == mapping)
                self.attached[item.pointer] = mapping, count + 1

    def leave(self, items: list[Item], is_dynamic: bool = False, finalize: bool = False) -> None:
        if not self.is_separate:
            return
        for item in items:
            mapping, = self.mappings(item.cells)
            counts = self.dynamic if is_dynamic else self.structured
            counts[mapping] = 0 if finalize else counts[mapping] - 1
            if item.pointer is not None and item.pointer in self.attached:
                target, count = self.attached.pop(item.pointer)
                if count > 1 and not finalize:
                    self.attached[item.pointer] = target, count - 1
        for mapping in [each for each in self.structured if not self.structured[each] + self.dynamic[each]]:
            self.delete(mapping, [item.cells for item in items if item.clause in COPIES_OUT and
                                  overlap(item.cells, mapping.cells)])

    def delete(self, mapping: Mapping, copied: list[range]) -> None:
        del self.structured[mapping], self.dynamic[mapping]
        for cell in mapping.cells:
            value = self.device.pop(cell)
            self.attached.pop(cell, None)
            if cell not in self.pointers and any(cell in cells for cells in copied):
                self.host[cell] = value

    def update(self, item: Item, if_present: bool) -> None:
        if not self.is_separate or (if_present and not self.mappings(item.cells)):
            return
        require(self.holder(item.cells) and self.pointers.isdisjoint(item.cells))
        source, target = (self.host, self.device) if item.clause == "device" else (self.device, self.host)
        target.update({cell: source[cell] for cell in item.cells})
