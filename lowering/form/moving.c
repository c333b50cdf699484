/* Decides whether code changes an expression's value. This runs before the oracle, and uses only names and types: a
 * value is unchanged if the code assigns none of its variables, and stores to nothing of the types that it loads. */
#include "lowering/form/moving.h"

#include "lowering/analysis/library.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/rewrite.h"

/* An array's address can be taken without `&`, so a variable that holds an array is never plain. */
static bool holds_array(const struct type *type)
{
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->members.count; i++)
        if (holds_array(type->record->members.items[i]->type))
            return true;
    return type->kind == TYPE_ARRAY || type->kind == TYPE_OPAQUE;
}

bool variable_is_plain(const struct variable *variable)
{
    return !variable_is_static(variable) && !variable->is_address_taken && !variable->type->is_volatile &&
           !holds_array(variable->type);
}

static bool is_in_plain_variable(const struct expr *lvalue)
{
    const struct variable *owner = lvalue_owner(lvalue);
    return owner && variable_is_plain(owner);
}

struct search {
    struct arena *arena;
    struct changes changes;
    variable_list found;
};

static bool note_change(struct expr *expr, void *context)
{
    struct search *search = context;
    struct changes *changes = &search->changes;
    if (expr->kind == EXPR_CALL && !library_is_pure(expr_callee(expr)))
        changes->is_unknown |= changes->effects.writes_memory;
    if (!expr_is_assignment(expr) || is_in_plain_variable(expr->operands.items[0]))
        return true;
    struct expr *store = expr->operands.items[0];
    changes->is_unknown |= !type_is_scalar(store->type) || lvalue_may_be_punned(store);
    FOR_EACH (other, changes->stores)
        if (other->kind == store->kind && other->type->kind == store->type->kind &&
            other->type->size == store->type->size)
            return true;
    if (!changes->is_unknown)
        LIST_PUSH(search->arena, changes->stores, clone_expr(search->arena, store));
    return true;
}

struct changes changes_of(struct arena *arena, const struct stmt *code)
{
    struct search search = {arena, .changes.effects = effects_of_stmt(arena, code)};
    search.changes.is_unknown = search.changes.effects.has_side_effects;
    walk_stmt((struct stmt *)code, &(struct visitor){.expr = note_change, .context = &search});
    return search.changes;
}

static bool is_load_unchanged(const struct changes *changes, const struct expr *load)
{
    if (is_in_plain_variable(load))
        return true;
    FOR_EACH (store, changes->stores)
        if (!aliasing_types_are_apart(load, store))
            return false;
    return !changes->is_unknown && !load->type->is_volatile && load->type->kind != TYPE_OPAQUE;
}

/* Without `is_loaded`, only the address of an lvalue matters. */
static bool is_unchanged(const struct changes *changes, const struct expr *expr, bool is_loaded)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return !LIST_HAS(changes->effects.declared, expr->variable) &&
               (!is_loaded ||
                (!LIST_HAS(changes->effects.written, expr->variable) && is_load_unchanged(changes, expr)));
    case EXPR_MEMBER:
        if (is_in_plain_variable(expr))
            return is_unchanged(changes, expr->operands.items[0], is_loaded);
        return (!is_loaded || is_load_unchanged(changes, expr)) &&
               is_unchanged(changes, expr->operands.items[0], false);
    case EXPR_ADDRESS:
    case EXPR_DECAY:
        return is_unchanged(changes, expr->operands.items[0], false);
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
        if (is_loaded && !is_load_unchanged(changes, expr))
            return false;
        break;
    case EXPR_CALL:
        if (!library_is_pure(expr_callee(expr)))
            return false;
        break;
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
    case EXPR_INITIALIZER:
    case EXPR_LITERAL:
    case EXPR_STATEMENT:
    case EXPR_OPAQUE:
    case EXPR_STRING:
    case EXPR_SIZEOF:
        return false;
    case EXPR_CONVERT:
        for (const struct type *type = expr->type; type; type = type->target)
            if (type->kind == TYPE_ARRAY && type->extent && !is_unchanged(changes, type->extent, true))
                return false;
        break;
    default:
        break;
    }
    FOR_EACH (operand, expr->operands)
        if (!is_unchanged(changes, operand, true))
            return false;
    return true;
}

bool is_unchanged_by(const struct changes *changes, const struct expr *expr)
{
    return is_unchanged(changes, expr, true);
}

static bool note_variable(struct expr *expr, void *context)
{
    struct search *search = context;
    if (expr->kind == EXPR_VARIABLE)
        LIST_ADD(search->arena, search->found, expr->variable);
    return true;
}

variable_list variables_in_clauses(struct arena *arena, const struct stmt *code)
{
    struct search search = {.arena = arena};
    const struct visitor visitor = {.expr = note_variable, .context = &search};
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR)) {
        FOR_EACH (reduction, loop->loop->reductions) {
            walk_expr(reduction.section.base, &visitor);
            walk_expr(reduction.section.lower, &visitor);
            walk_expr(reduction.section.length, &visitor);
        }
    }
    return search.found;
}

static void note_extents(struct search *search, const struct type *type)
{
    for (; type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER; type = type->target)
        if (type->kind == TYPE_ARRAY)
            walk_expr(type->extent, &(struct visitor){.expr = note_variable, .context = search});
}

static bool note_declared_type(struct stmt *stmt, void *search)
{
    if (stmt->kind == STMT_DECLARE)
        note_extents(search, stmt->variable->type);
    return true;
}

static bool note_type(struct expr *expr, void *search)
{
    note_extents(search, expr->kind == EXPR_SIZEOF ? expr->measured : expr->type);
    return true;
}

variable_list variables_in_types(struct arena *arena, const struct stmt *code)
{
    struct search search = {.arena = arena};
    walk_stmt((struct stmt *)code, &(struct visitor){note_declared_type, note_type, &search});
    return search.found;
}

/* ---- Fitting in ---- */

static bool is_pointer_sum(const struct expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == OPERATOR_ADD && expr->type->kind == TYPE_POINTER;
}

static void cast_to_own_type(struct arena *arena, struct expr *expr)
{
    struct expr *operand = arena_copy(arena, expr, sizeof *expr);
    *expr = (struct expr){EXPR_CONVERT, .type = type_unqualified(arena, operand->type), .span = operand->span};
    LIST_PUSH(arena, expr->operands, operand);
}

/* Programs pass a pointer into one row of an array in order to reach the other rows, but compilers assume that a
 * subscript of a row stays inside it. A cast hides the row from them. */
static void hide_row(struct arena *arena, struct expr *pointer)
{
    while (is_pointer_sum(pointer) || (pointer->kind == EXPR_ADDRESS && pointer->operands.items[0]->kind == EXPR_INDEX))
        pointer = (is_pointer_sum(pointer) ? pointer : pointer->operands.items[0])->operands.items[0];
    if (pointer->kind == EXPR_DECAY && pointer->operands.items[0]->kind != EXPR_VARIABLE)
        cast_to_own_type(arena, pointer);
}

void replace_value(struct arena *arena, struct expr *expr, struct expr *value)
{
    struct span span = expr->span;
    bool is_implicit = value->kind == EXPR_CONVERT && value->is_implicit;
    *expr = *(type_same(expr->type, value->type) ? value : build_cast(arena, expr->type, value));
    if (is_implicit && expr->kind == EXPR_CONVERT)
        expr->is_implicit = false;
    /* A narrow bit-field would be promoted to `int`, whatever its type. */
    if (expr_is_bit_field(expr))
        cast_to_own_type(arena, expr);
    hide_row(arena, expr);
    expr->span = span;
}

static bool is_int_arithmetic(const struct expr *expr)
{
    return expr->kind == EXPR_BINARY && type_same(expr->type, &type_int) && !expr->wraps &&
           (expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT || expr->op == OPERATOR_MULTIPLY);
}

/* The value in `long`, without the exact conversions to `int` on which it is built; null if there are none. */
static struct expr *widened(struct arena *arena, const struct expr *expr)
{
    if (!is_int_arithmetic(expr))
        return expr->is_exact ? expr->operands.items[0] : NULL;
    struct expr *left = widened(arena, expr->operands.items[0]), *right = widened(arena, expr->operands.items[1]);
    if (!left && !right)
        return NULL;
    return build_binary(arena, expr->op, left ? left : expr->operands.items[0],
                        right ? right : expr->operands.items[1]);
}

/* `a + b` in 64 bits, so that the sum cannot overflow as an `int` would, and may be negative. */
static struct expr *add_offsets(struct arena *arena, struct expr *a, struct expr *b)
{
    const struct type *type = a->type->is_signed || b->type->is_signed ? &type_long : &type_unsigned_long;
    return build_binary(arena, OPERATOR_ADD, build_cast(arena, type, a), build_cast(arena, type, b));
}

void fold_address(struct arena *arena, struct expr *expr)
{
    struct expr **operands = expr->operands.items;
    struct expr *wide = NULL;
    if (expr->kind == EXPR_CONVERT && type_same(expr->type, &type_long) && (wide = widened(arena, operands[0]))) {
        replace_value(arena, expr, wide);
        return;
    }
    if (expr->kind != EXPR_DEREFERENCE && expr->kind != EXPR_INDEX && !is_pointer_sum(expr))
        return;
    if (expr->kind != EXPR_DEREFERENCE && (wide = widened(arena, operands[1])))
        operands[1] = wide;
    struct expr *pointer = operands[0], *object = pointer->kind == EXPR_ADDRESS ? pointer->operands.items[0] : NULL;
    if (object && expr->kind == EXPR_DEREFERENCE) {
        replace_value(arena, expr, object);
    } else if (is_pointer_sum(pointer) || (object && object->kind == EXPR_INDEX)) {
        expr_list parts = (object ? object : pointer)->operands;
        if (expr->kind != EXPR_DEREFERENCE)
            parts.items[1] = add_offsets(arena, parts.items[1], operands[1]);
        expr->kind = expr->kind == EXPR_BINARY ? EXPR_BINARY : EXPR_INDEX;
        expr->operands = parts;
    }
}

bool is_temporary_address(const struct expr *expr)
{
    if (expr->kind != EXPR_ADDRESS && expr->kind != EXPR_DECAY)
        return false;
    const struct expr *object = expr->operands.items[0];
    while (object->kind == EXPR_MEMBER)
        object = object->operands.items[0];
    bool is_value = object->type->kind == TYPE_RECORD && object->kind != EXPR_VARIABLE && object->kind != EXPR_INDEX &&
                    object->kind != EXPR_DEREFERENCE;
    return is_value || object->kind == EXPR_LITERAL;
}
