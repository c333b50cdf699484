/* Value numbering for integers and addresses, which shows that two accesses have the same address or are a fixed
 * distance apart. A form is a constant plus multiples of atoms, modulo 2^64. An atom stands for one value in each lane,
 * such as what a variable held after one store. Finding a form emits no code. */
#include "lowering/vector/lanes.h"

enum { MOST_TERMS = 8 };

struct term {
    const void *atom;
    uint64_t factor;
};

/* What is known of an atom. One with no entry is a variable from outside the loop. */
struct atom_facts {
    bool is_uniform;
    int depth;      /* it is invariant in any inner loop deeper than this, if memory does not change */
    unsigned loops; /* a guess at the loops that change it, as bits by depth */
};

/* These are interned, so equal ones have the same address. */
struct terms {
    size_t count;
    struct term items[MOST_TERMS]; /* in order of address */
};

static const struct form unknown;

static const void *unique(struct lanes *lanes, const void *key, size_t bytes)
{
    return memcpy(map_slot(lanes->arena, &lanes->forms, key, bytes, bytes), key, bytes);
}

static struct form constant_form(uint64_t number)
{
    return (struct form){true, .constant = number};
}

static struct form atom_form(struct lanes *lanes, const void *atom)
{
    struct terms terms = {1, {{atom, 1}}};
    return (struct form){true, unique(lanes, &terms, sizeof terms)};
}

static struct form described(struct lanes *lanes, const void *atom, struct atom_facts facts)
{
    map_put_at(lanes->arena, &lanes->atoms, atom, arena_copy(lanes->arena, &facts, sizeof facts));
    return atom_form(lanes, atom);
}

static struct atom_facts facts_of(const struct lanes *lanes, const void *atom)
{
    const struct atom_facts *facts = map_find_at(lanes->atoms, atom);
    return facts ? *facts : (struct atom_facts){.is_uniform = true};
}

static void add_facts(const struct lanes *lanes, struct atom_facts *all, struct form form)
{
    for (size_t i = 0; form.terms && i < form.terms->count; i++) {
        struct atom_facts facts = facts_of(lanes, form.terms->items[i].atom);
        all->is_uniform &= facts.is_uniform;
        all->depth = facts.depth > all->depth ? facts.depth : all->depth;
    }
}

struct form fresh_form(struct lanes *lanes, struct value value)
{
    return described(lanes, ARENA_NEW(lanes->arena, char, 0),
                     (struct atom_facts){value.shape == SHAPE_UNIFORM && !value.object,
                                         lanes->loop ? lanes->loop->depth : 0, value.history.loops});
}

struct form form_of_element(struct lanes *lanes, const void *element, struct form address)
{
    struct atom_facts facts = {.is_uniform = true};
    add_facts(lanes, &facts, address);
    return described(lanes, element, facts);
}

bool lanes_keep_distances(const struct lanes *lanes, struct form address, const struct real_loop *loop)
{
    for (size_t i = 0; address.terms && i < address.terms->count; i++) {
        struct atom_facts facts = facts_of(lanes, address.terms->items[i].atom);
        if (!facts.is_uniform && facts.depth >= loop->depth)
            return false;
    }
    return address.is_known;
}

int64_t step_in_loop(const struct lanes *lanes, struct form address)
{
    int64_t step = 0;
    for (size_t i = 0; address.terms && i < address.terms->count; i++) {
        if (facts_of(lanes, address.terms->items[i].atom).loops >> lanes->loop->depth & 1)
            step = (int64_t)((uint64_t)step + address.terms->items[i].factor);
    }
    return step > INT32_MIN && step < INT32_MAX ? step : 0;
}

/* `left + factor * right`. */
static struct form add_multiple(struct lanes *lanes, struct form left, struct form right, uint64_t factor)
{
    if (!left.is_known || !right.is_known)
        return unknown;
    left.constant += factor * right.constant;
    if (!right.terms)
        return left;
    struct terms sum = left.terms ? *left.terms : (struct terms){0};
    for (size_t i = 0; i < right.terms->count; i++) {
        struct term term = right.terms->items[i];
        size_t at = 0;
        while (at < sum.count && (uintptr_t)sum.items[at].atom < (uintptr_t)term.atom)
            at++;
        if (at == sum.count || sum.items[at].atom != term.atom) {
            if (sum.count == MOST_TERMS)
                return unknown;
            memmove(&sum.items[at + 1], &sum.items[at], (sum.count++ - at) * sizeof term);
            sum.items[at] = (struct term){term.atom, 0};
        }
        sum.items[at].factor += factor * term.factor;
    }
    left.terms = unique(lanes, &sum, sizeof sum);
    return left;
}

/* An atom for an operation that forms do not follow. */
static struct form opaque_form(struct lanes *lanes, uint64_t operation, const struct form *operands, size_t count)
{
    uint64_t key[7] = {operation};
    struct atom_facts facts = {.is_uniform = true};
    for (size_t i = 0; i < count; i++) {
        if (!operands[i].is_known)
            return unknown;
        add_facts(lanes, &facts, operands[i]);
        key[2 * i + 1] = (uintptr_t)operands[i].terms;
        key[2 * i + 2] = operands[i].constant;
    }
    return described(lanes, unique(lanes, key, sizeof key), facts);
}

static struct form product(struct lanes *lanes, struct form left, struct form right)
{
    if (left.is_known && !left.terms)
        return add_multiple(lanes, constant_form(0), right, left.constant);
    if (right.is_known && !right.terms)
        return add_multiple(lanes, constant_form(0), left, right.constant);
    return opaque_form(lanes, 0, (struct form[]){left, right}, 2);
}

static struct form stepped(struct lanes *lanes, const struct expr *expr)
{
    const struct type *target = expr->operands.items[0]->type->target;
    struct form size = type_is_variable_array(target) ? value_form(lanes, build_size_of(lanes->arena, target))
                                                      : constant_form(target->kind == TYPE_VOID ? 1 : target->size);
    return add_multiple(lanes, value_form(lanes, expr->operands.items[0]),
                        product(lanes, value_form(lanes, expr->operands.items[1]), size),
                        expr->op == OPERATOR_SUBTRACT ? UINT64_MAX : 1);
}

static struct form operation_form(struct lanes *lanes, const struct expr *expr)
{
    const struct type *type = expr->type;
    struct form operands[3];
    for (size_t i = 0; i < expr->operands.count; i++)
        operands[i] = value_form(lanes, expr->operands.items[i]);
    bool is_wide = type->size == type_long.size;
    if (expr->kind == EXPR_CONVERT && (is_wide || expr->is_exact))
        return operands[0];
    bool is_exact = expr->kind == EXPR_BINARY && expr->operands.items[0]->type->kind == TYPE_INTEGER &&
                    (is_wide || (type->is_signed && !lanes->plan->options->frontend.wraps));
    if (is_exact && expr->op == OPERATOR_MULTIPLY)
        return product(lanes, operands[0], operands[1]);
    if (is_exact && (expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT)) {
        operands[0].origin = NULL;
        return add_multiple(lanes, operands[0], operands[1], expr->op == OPERATOR_ADD ? 1 : UINT64_MAX);
    }
    const struct type *first = expr->operands.items[0]->type;
    uint8_t operation[8] = {(uint8_t)expr->kind, (uint8_t)expr->op,    (uint8_t)type->kind, (uint8_t)type->size,
                            type->is_signed,     (uint8_t)first->size, first->is_signed};
    uint64_t word = 0;
    memcpy(&word, operation, sizeof word);
    return first->kind == TYPE_POINTER ? unknown : opaque_form(lanes, word, operands, expr->operands.count);
}

static struct form variable_form(struct lanes *lanes, const struct variable *variable)
{
    if (object_of(lanes, variable))
        return object_form(object_of(lanes, variable));
    if (!variable_is_fixed(lanes, variable))
        return unknown;
    struct form form = atom_form(lanes, variable);
    form.origin = variable->type->kind == TYPE_POINTER ? variable : NULL;
    return form;
}

struct form value_form(struct lanes *lanes, const struct expr *expr)
{
    if ((!type_is_integer(expr->type) && expr->type->kind != TYPE_POINTER) || expr->type->is_volatile ||
        expr->type->size > type_long.size)
        return unknown;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return constant_form(expr->integer);
    case EXPR_VARIABLE:
        return variable_form(lanes, expr->variable);
    case EXPR_DECAY:
    case EXPR_ADDRESS:
        return address_form(lanes, expr->operands.items[0]);
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
        return loaded_form(lanes, address_form(lanes, expr), expr->type);
    case EXPR_BINARY:
        if (expr->type->kind == TYPE_POINTER && expr->op != OPERATOR_COMMA)
            return stepped(lanes, expr);
        return operation_form(lanes, expr);
    case EXPR_UNARY:
    case EXPR_CONDITIONAL:
    case EXPR_CONVERT:
        return operation_form(lanes, expr);
    default:
        return unknown;
    }
}

struct form address_form(struct lanes *lanes, const struct expr *lvalue)
{
    struct expr *const *operands = lvalue->operands.items;
    struct form form = unknown;
    if (lvalue->kind == EXPR_INDEX)
        return stepped(lanes, lvalue);
    if (lvalue->kind == EXPR_DEREFERENCE)
        return value_form(lanes, operands[0]);
    if (lvalue->kind == EXPR_VARIABLE && !type_is_scalar(lvalue->type) && !object_of(lanes, lvalue->variable) &&
        !lanes->callers.count) {
        form = atom_form(lanes, lvalue->variable);
        form.origin = lvalue->variable;
    } else if (lvalue->kind == EXPR_MEMBER && is_plain_member(operands[0]->type->record, lvalue->member) &&
               !operands[0]->type->record->is_union) {
        form = address_form(lanes, operands[0]);
        form.constant += lvalue->member->bit_offset / 8;
    }
    return form;
}
