/* Finds reductions into memory. Each assigned lvalue with a loop-invariant address is a candidate. In a copy of the
 * loop it is replaced by a scalar variable, and the usual analysis of scalars then says whether that is a reduction. */
#include "lowering/regions/memory/places.h"

#include "lowering/analysis/scalars.h"
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

enum { MOST_PLACES = 16 };

struct place_search {
    struct arena *arena;
    struct effects effects; /* of the loop */
    expr_list candidates;
};

bool reduction_is_into_place(const struct reduction *reduction)
{
    const struct section *section = &reduction->section;
    return !section->length && section->base->kind != EXPR_VARIABLE && type_is_arithmetic(section->base->type);
}

/* Whether the lvalue's address is loop-invariant: computing it loads nothing, calls nothing, and uses no scalar that
 * the loop changes. */
static bool stays_in_place(const struct place_search *search, const struct expr *lvalue)
{
    struct expr *address = build_address(search->arena, (struct expr *)lvalue);
    struct effects effects = effects_of_expr(search->arena, address);
    const struct variable *root = lvalue_root(lvalue);
    if (!root || effects.reads_memory || effects.writes_memory || effects.called.count || effects.has_side_effects ||
        (root->type->kind != TYPE_POINTER && lvalue_owner(lvalue) != root))
        return false;
    FOR_EACH (variable, effects.used)
        if (LIST_HAS(search->effects.declared, variable) ||
            (type_is_scalar(variable->type) ? LIST_HAS(search->effects.written, variable) : variable != root))
            return false;
    return true;
}

static bool note_candidate(struct expr *expr, void *context)
{
    struct place_search *search = context;
    if (!expr_is_assignment(expr))
        return true;
    struct expr *target = expr->operands.items[0];
    bool is_candidate = target->kind == EXPR_MEMBER ? !target->member->is_bit_field
                                                    : target->kind == EXPR_INDEX || target->kind == EXPR_DEREFERENCE;
    FOR_EACH (known, search->candidates)
        is_candidate &= !expr_same(known, target);
    if (is_candidate && search->candidates.count < MOST_PLACES && type_is_arithmetic(target->type) &&
        !target->type->is_volatile && stays_in_place(search, target))
        LIST_PUSH(search->arena, search->candidates, target);
    return true;
}

static bool skip_atomic(struct stmt *stmt, void *context)
{
    (void)context;
    return stmt->kind != STMT_ATOMIC;
}

static bool is_used_atomically(struct arena *arena, const struct stmt *loop, const struct variable *variable)
{
    FOR_EACH_OF (atomic, find_statements(arena, loop, STMT_ATOMIC))
        if (stmt_uses(atomic, variable))
            return true;
    return false;
}

reduction_list find_reduced_places(struct plan *plan, const struct stmt *loop)
{
    struct arena *arena = plan->arena;
    struct place_search search = {arena, effects_of_stmt(arena, loop), {0}};
    walk_stmt(loop->body, &(struct visitor){skip_atomic, note_candidate, &search});
    reduction_list reductions = {0};
    FOR_EACH (place, search.candidates) {
        struct stmt *copy = clone_code(arena, loop);
        struct variable *scalar = build_temporary(arena, "place", place->type);
        replace_object(arena, copy, place, build_variable(arena, scalar));
        struct variable_use use = scalars_classify(arena, copy, scalar);
        if (use.kind == LOOP_USE_REDUCTION && !is_used_atomically(arena, copy, scalar))
            LIST_PUSH(arena, reductions,
                      (struct reduction){use.op, {.base = clone_expr(arena, place)}, describe_expr(plan, place), true});
    }
    return reductions;
}
