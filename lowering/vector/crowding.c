/* Avoids cache conflicts between lanes. If lanes walk along rows that are a large power of two apart, their lines map
 * to the same few sets of the L1 cache and evict each other. If that distance is known only at run time, a test before
 * the strips leaves such a row to narrower strips, or to the scalar loop. */
#include "lowering/vector/lanes.h"

enum { MOST_LINES_IN_SET = 12 };

void note_distance(struct lanes *lanes, struct place place)
{
    if (lanes->is_trial || !lanes->loop || place.address.shape != SHAPE_LINEAR || likely_stride(place.address))
        return;
    FOR_EACH (known, lanes->walkers)
        if (known.root == place.root)
            return;
    LIST_PUSH(lanes->arena, lanes->walkers, place);
}

static bool may_trap(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_CALL ||
           (expr->kind == EXPR_BINARY && (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER));
}

/* The value in terms of what is known before the strips, or null. */
static struct expr *before_strips(struct lanes *lanes, const struct stmt *strips, const struct expr *value)
{
    struct arena *arena = lanes->arena;
    struct stmt *code = build_evaluate(arena, clone_expr(arena, value));
    stmt_list declarations = find_statements(arena, strips, STMT_DECLARE);
    for (size_t i = declarations.count; i-- > 0;) {
        struct stmt *declaration = declarations.items[i];
        if (!stmt_uses(code, declaration->variable))
            continue;
        if (!declaration->value || map_find_at(lanes->changing, declaration->variable) ||
            !type_is_integer(declaration->variable->type))
            return NULL;
        substitute_in_expr(arena, code->value, declaration->variable, declaration->value);
    }
    FOR_EACH_OF (variable, effects_of_stmt(arena, code).used)
        if (map_find_at(lanes->changing, variable))
            return NULL;
    return stmt_has_expr(code, may_trap) ? NULL : code->value;
}

void avoid_crowding(struct lanes *lanes, struct stmt *strips)
{
    struct arena *arena = lanes->arena;
    struct expr *way = build_integer(arena, &type_unsigned_long, CACHE_WAY_BYTES), *sum = NULL;
    FOR_EACH (walker, lanes->walkers) {
        struct expr *stride = before_strips(lanes, strips, walker.address.stride);
        if (!stride)
            continue;
        /* The stride's lowest set bit, divided by CACHE_WAY_BYTES, is the fraction of the lanes that map to one set. */
        stride = build_binary(arena, OPERATOR_BIT_OR, build_cast(arena, &type_unsigned_long, stride), way);
        struct expr *bit = build_binary(arena, OPERATOR_BIT_AND, stride, build_unary(arena, OPERATOR_NEGATE, stride));
        sum = sum ? build_binary(arena, OPERATOR_ADD, sum, bit) : bit;
    }
    if (!sum)
        return;
    wrap_in(arena, strips, STMT_IF);
    strips->value = build_binary(arena, OPERATOR_LESS_EQUAL, sum,
                                 build_integer(arena, &type_int, MOST_LINES_IN_SET * CACHE_WAY_BYTES / lanes->count));
    lanes->may_leave_row = true;
}
