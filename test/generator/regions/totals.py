"""Reductions and atomic updates. Each operator is exact on the values it is given, so any order gives one result."""
from . import values
from .scope import Scope, Total
from .values import BOOL, Value

MOST_UPDATES = 4


def new_total(scope: Scope, is_atomic: bool = False, may_be_array: bool = True) -> Total:
    parts, random = scope.parts, scope.parts.random
    kind = random.choice(values.TYPES)
    operators = ["+"] * 4 + ["*"] + ([] if is_atomic else ["max", "min", "max", "min"])
    if not kind.is_floating:
        operators += ["|", "^", "&"] + ([] if is_atomic else ["&&", "||"])
    if kind == BOOL:
        operators = ["|", "&"] if is_atomic else ["&&", "||", "|", "max"]
    length = random.choice([0, 3, 16, 200] if is_atomic else [0] * 3 + [4]) if may_be_array else 0
    return Total(parts.name("t"), kind, random.choice(operators), length, is_atomic)


def operand(scope: Scope, total: Total) -> str:
    value, kind = scope.value(1), total.type
    if total.operator == "*":
        return f"({values.converted(value, kind).text} | 1)" if kind.wraps and kind.rank else \
            f"({scope.condition()} ? 1 : -1)"
    if total.operator == "+" and not (kind.wraps and kind.rank):
        room = (values.INT if kind.wraps else kind).capacity // (4 * MOST_UPDATES * scope.parts.trips(scope.axes))
        return values.converted(values.within(value, room), kind).text
    if total.operator in ("&&", "||"):
        return f"({values.integer(value).text} % 97 {'!=' if total.operator == '&&' else '=='} 13)"
    if total.operator in ("&", "|") and kind != BOOL:
        return f"{'~' * (total.operator == '&')}(1 << ({values.integer(value).text} & 15))"
    return values.converted(value, kind).text


def subscript(scope: Scope, total: Total) -> str:
    return f"(unsigned){values.integer(scope.value(1)).text} % {total.length}"


def location(scope: Scope, total: Total) -> str:
    return f"{total.name}[{subscript(scope, total)}]" if total.length else total.name


def reduce(scope: Scope, total: Total) -> list[str]:
    place, term, operator = location(scope, total), operand(scope, total), total.operator
    if operator in ("max", "min"):
        sign = ">" if operator == "max" else "<"
        forms = [f"if ({term} {sign} {place}) {place} = {term};",
                 f"{place} = {place} {sign} {term} ? {place} : {term};"]
        forms += [f"{place} = f{operator}({place}, {term});"] * total.type.is_floating
    else:
        forms = [f"{place} = {place} {operator} {term};", f"{place} = {term} {operator} {place};"]
        forms += [f"{place} {operator}= {term};"] * 3 * (len(operator) == 1)
        forms += [f"{place} -= {term};", f"{place}++;"] * (operator == "+")
    return [scope.parts.random.choice(forms)]


def reduce_in_two_steps(scope: Scope, total: Total) -> tuple[list[str], list[str]]:
    """The read and the store of one update, between which other statements can go."""
    total.updates += 1
    place, kept, new = total.name, scope.parts.name("kept"), scope.parts.name("term")
    start = [f"{total.type.name} {new} = {operand(scope, total)};"]
    if total.length:
        start.append(f"unsigned {kept}_at = {subscript(scope, total)};")
        place = f"{total.name}[{kept}_at]"
    if total.operator in ("max", "min"):
        test = f"{new} {'>' if total.operator == 'max' else '<'} {place}"
        return [*start, f"int {kept} = {test};"], [f"if ({kept}) {place} = {new};"]
    return [*start, f"{total.type.name} {kept} = {place};"], [f"{place} = {kept} {total.operator} {new};"]


def update_atomically(scope: Scope, total: Total) -> list[str]:
    random = scope.parts.random
    place, term, operator = location(scope, total), operand(scope, total), total.operator
    forms = [f"{place} {operator}= {term}"] * 3 + [f"{place} = {place} {operator} {term}",
                                                   f"{place} = {term} {operator} {place}"]
    forms += [f"{place} -= {term}", f"{place}++", f"--{place}"] * (operator == "+")
    update = random.choice(forms)
    if random.random() < 0.85:
        return ["#pragma acc atomic" + random.choice(["", " update"]), f"{update};"]
    # What is captured depends on the order, so it goes unused.
    seen = scope.parts.name("seen")
    capture = random.choice([f"{seen} = {update};", f"{{ {seen} = {place}; {update}; }}"])
    return ["{", f"{total.type.name} {seen};", "#pragma acc atomic capture", capture, "}"]


def draw_ticket(scope: Scope, counter: Total, drawn: Total) -> list[str]:
    """Whoever gets which, the same tickets are drawn."""
    ticket = scope.parts.name("ticket")
    capture = scope.parts.random.choice([f"{ticket} = {counter.name}++;", f"{ticket} = {counter.name} += 3;",
                                         f"{{ {counter.name} -= 1; {ticket} = {counter.name}; }}"])
    return ["{", f"{counter.type.name} {ticket};", "#pragma acc atomic capture", capture, "#pragma acc atomic",
            f"{drawn.name} += (unsigned){ticket} * (unsigned){ticket};", "}"]


def update(scope: Scope, total: Total) -> list[str]:
    total.updates += 1
    if total.updates > MOST_UPDATES:
        return []
    return update_atomically(scope, total) if total.is_atomic else reduce(scope, total)


def reduction_clauses(totals: list[Total]) -> str:
    return "".join(f" reduction({total.operator}:{total.name})" for total in totals if not total.is_atomic)


def result_of(total: Total) -> Value:
    return Value(total.name + "[1]" * bool(total.length), total.type, total.type.capacity)
