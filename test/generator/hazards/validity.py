"""Decides what the standard says of a construct's accesses, on a device with its own memory.

An access is valid; or it is in doubt, and then the model's result and a stop are both right; or it has no one right
result and no implementation could be asked to notice, and then the generator discards the construct.
"""
from .places import Run, Touch
from .memory import Item, Mapping, Memory, hull, overlap
from .objects import Name, Shape
from .writing import require

NO_CLAUSE = "a pointer is in no clause"
PARTLY_PRESENT = "a variable is partly present"
SEVERAL_BLOCKS = "one name reaches blocks that were mapped apart"


def mappings_touched(memory: Memory, touches: list[Touch]) -> list[Mapping]:
    return [mapping for mapping in memory.structured if any(touch.cell in mapping.cells for touch in touches)]


def judge_layout(memory: Memory, touches: list[Touch]) -> None:
    if len({mapping.directive for mapping in mappings_touched(memory, touches)}) > 1:
        memory.may_stop(SEVERAL_BLOCKS)


def is_named(touch: Touch, visible: list[Item]) -> bool:
    """Whether a visible clause has this cell under the name that the code uses."""
    names = [touch.name.text] + [touch.name.root.text] * (not touch.name.is_pointer)
    return any(item.name in names and touch.cell in item.cells and
               (item.base == touch.base or not touch.name.is_pointer) for item in visible)


def judge_variable(memory: Memory, touches: list[Touch], visible: list[Item]) -> None:
    """An array, a scalar or a struct that the construct names. With no clause it gets `copy` (2.6.2)."""
    root = touches[0].name.root
    direct = [touch for touch in touches if not touch.name.is_pointer]
    judge_layout(memory, direct)
    unnamed = [touch for touch in touches if not is_named(touch, visible)]
    # A routine that is given a struct's address reaches the members through that.
    if not unnamed and not (root.tag and any(touch.is_in_routine for touch in touches)):
        return
    require(not any(item.name == touch.name.text for item in visible for touch in unnamed))
    if memory.holder(root.cells):
        return
    if memory.mappings(root.cells):
        memory.may_stop(PARTLY_PRESENT)
    elif root.shape is Shape.POINTED:
        memory.may_stop(NO_CLAUSE)


def is_on_device(run: Run, cell: int) -> bool:
    """Whether a clause has put it there, or the implicit `copy` of a variable that the construct names."""
    return cell in run.memory.device or any(
        cell in touch.name.root.cells and touch.name.root.shape in (Shape.SCALAR, Shape.AGGREGATE) and
        not touch.is_in_routine and touch.name not in run.firstprivate for touch in run.touches)


def judge_pointer(run: Run, touches: list[Touch], visible: list[Item], has_moved: bool) -> None:
    """The accesses through one pointer while it has one value."""
    memory, name, base = run.memory, touches[0].name, touches[0].base
    mappings = mappings_touched(memory, touches)
    require(not mappings or all(touch.cell in memory.device for touch in touches))
    require(not name.mapping or mappings == [name.mapping])
    judge_layout(memory, touches)
    if name.is_attachable() and name.cells.start in memory.device:
        require(name.cells.start in memory.attached and mappings == [memory.attached[name.cells.start][0]])
        return
    # Device code that loads such a pointer from memory gets a host address, and no launch can tell that it follows it.
    if has_moved or name.is_attachable() or any(touch.is_in_routine for touch in touches):
        require(all(is_on_device(run, touch.cell) for touch in touches))
    if any(touch.is_in_routine for touch in touches):
        memory.may_stop("a routine follows a pointer that is not attached")
    if all(is_named(touch, visible) for touch in touches):
        return
    if name.is_attachable():
        require(is_on_device(run, base) or any(mapping.base == base for mapping in mappings))
        memory.may_stop(NO_CLAUSE)
    if len(mappings) == 1 and base in mappings[0].cells:
        return
    require(not any(item.name == name.text for item in visible))
    is_plain = all(touch.is_plain for touch in touches) and not has_moved and not name.is_attachable()
    is_as_mapped = len(mappings) == 1 and mappings[0].base == base
    nearby = memory.mappings(run.objects.array_at(base).root.cells)
    require(is_plain or not nearby or (is_as_mapped and len(nearby) == 1))
    if not (is_plain and is_as_mapped):
        memory.may_stop(NO_CLAUSE)


def judge_aliases(run: Run, fresh: list[Item], visible: list[Item]) -> None:
    """An implicit `copy` has no order with the construct's own clauses, so they must agree on what is copied."""
    for item in fresh:
        is_written = any(touch.is_write and touch.cell in item.cells for touch in run.touches)
        if item.clause == "copy" or (item.clause == "copyin" and not is_written):
            continue
        require(not any(overlap(run.objects.array_at(touch.cell).root.cells, item.cells) and
                        not is_named(touch, visible) for touch in run.touches))


def judge(run: Run, fresh: list[Item], visible: list[Item], moved: list[Name]) -> None:
    """`fresh` are the construct's own items that were absent before it."""
    memory = run.memory
    touches = [touch for touch in run.touches if touch.is_in_routine or touch.name not in run.firstprivate]
    for root in dict.fromkeys(touch.name.root for touch in touches if touch.name.root.shape is not Shape.POINTER):
        judge_variable(memory, [touch for touch in touches if touch.name.root is root], visible)
    for name, base in dict.fromkeys((touch.name, touch.base) for touch in touches if touch.name.is_pointer):
        judge_pointer(run, [touch for touch in touches if touch.name is name and touch.base == base], visible,
                      name in moved)
    for name in moved:
        if not memory.holder(run.objects.array_at(name.base(memory)).cells):
            require(not memory.mappings(run.objects.array_at(name.base(memory)).cells))
            memory.may_stop(NO_CLAUSE)
    for ends in run.distances:
        array = run.objects.array_at(ends[0])
        cells = [*ends, *(touch.cell for touch in run.touches if touch.cell in array.cells)]
        require(memory.holder(hull(cells)) or not memory.mappings(array.root.cells))
    judge_aliases(run, fresh, visible)
