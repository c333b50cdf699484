/* A function is cut into parts: its compute constructs, and the largest statements and expressions that hold none. A
 * value can outlive a construct only if some part reads the variable before writing it, and for most temporaries and
 * loop indices none does. */
#include "frontend/directive.h"
#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/effects/privates.h"
#include "lowering/analysis/scalars.h"
#include "lowering/analysis/scalars/flow.h"
#include "support/map.h"

struct mentions {
    stmt_list parts; /* not yet known to write it first */
};

struct function_liveness {
    struct arena *arena;
    const struct function *function;
    struct map *mentions; /* by variable */
};

static void add_part(struct function_liveness *liveness, struct stmt *part)
{
    FOR_EACH_OF (variable, effects_of_stmt(liveness->arena, part).read) {
        struct mentions *mentions = map_find(liveness->mentions, (const void *)&variable, sizeof(void *));
        if (!mentions) {
            mentions = ARENA_NEW(liveness->arena, struct mentions, {0});
            map_put(liveness->arena, &liveness->mentions, (const void *)&variable, sizeof(void *), mentions);
        }
        LIST_PUSH(liveness->arena, mentions->parts, part);
    }
}

static bool is_compute_construct(const struct stmt *stmt)
{
    if (stmt->kind != STMT_DIRECTIVE)
        return false;
    enum directive_kind kind = stmt->directive->kind;
    return kind == DIRECTIVE_PARALLEL || kind == DIRECTIVE_KERNELS || kind == DIRECTIVE_SERIAL;
}

static bool find_construct(struct stmt *stmt, void *found)
{
    *(bool *)found |= is_compute_construct(stmt);
    return !*(bool *)found;
}

/* A jump into a statement may pass over its first writes. */
static bool find_entry(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
    return !*(bool *)found;
}

static bool cut(struct stmt *stmt, void *context)
{
    struct function_liveness *liveness = context;
    bool is_divided = false;
    if (!is_compute_construct(stmt)) {
        walk_stmt(stmt, &(struct visitor){.stmt = find_construct, .context = &is_divided});
        walk_stmt(stmt, &(struct visitor){.stmt = find_entry, .context = &is_divided});
    }
    if (!is_divided)
        add_part(liveness, stmt);
    else if (stmt->kind == STMT_DIRECTIVE)
        FOR_EACH_OF (input, privates_clause_inputs(liveness->arena, stmt))
            add_part(liveness, build_evaluate(liveness->arena, input));
    return is_divided;
}

/* In the header of a divided statement, or around a statement expression, any mention counts as a read. */
static bool cut_expression(struct expr *expr, void *context)
{
    struct function_liveness *liveness = context;
    if (expr->kind == EXPR_VARIABLE)
        add_part(liveness, build_evaluate(liveness->arena, expr));
    return true;
}

struct function_liveness *liveness_of(struct arena *arena, const struct function *function,
                                      struct function_liveness *known)
{
    if (known && known->function == function)
        return known;
    struct function_liveness *liveness = ARENA_NEW(arena, struct function_liveness, arena, function, NULL);
    walk_stmt(function->body, &(struct visitor){cut, cut_expression, liveness});
    return liveness;
}

bool liveness_after(struct function_liveness *liveness, const struct stmt *directive, const struct variable *variable)
{
    struct mentions *mentions = map_find(liveness->mentions, (const void *)&variable, sizeof(void *));
    if (!mentions)
        return false;
    stmt_list *parts = &mentions->parts;
    while (parts->count && !scalars_live_before(liveness->arena, parts->items[parts->count - 1], variable))
        parts->count--;
    return parts->count && flow_reaches_read(liveness->arena, liveness->function->body, directive, variable);
}
