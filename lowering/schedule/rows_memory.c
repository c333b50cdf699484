/* The decisions about a row that depend on its accesses: whether it may repeat iterations, and what it prefetches. */
#include "lowering/schedule/rows_memory.h"

#include "lowering/analysis/contents.h"
#include "lowering/rewrite.h"
#include "lowering/transform/prefetch.h"
#include "lowering/transform/subscripts.h"

enum { MOST_PREFETCHED = 4 };

static bool can_repeat(struct arena *arena, const struct stmt *code)
{
    struct known_body body = body_get_to_know(arena, code);
    FOR_EACH (variable, body.effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(body.effects.declared, variable))
            return false;
    FOR_EACH_OF (access, find_accesses(arena, code)) {
        struct expr *element = access_spelled_out(arena, &body, access);
        if (!element || find_accesses(arena, build_evaluate(arena, element)).count > 1 ||
            !(LIST_HAS(body.stores, access) || body_always_makes(&body, access)))
            return false;
    }
    return body.stores.count == find_statements(arena, code, STMT_STREAM).count && !code_may_trap(code);
}

/* An inner loop has few arrays, so it asks for them all. */
static void prefetch_elements(struct arena *arena, struct stmt *row)
{
    struct stmt *calls = build_block(arena), *body = build_block(arena);
    expr_list accesses = find_accesses(arena, row->body);
    FOR_EACH (access, accesses) {
        const struct expr *element = consecutive_element(arena, row, access);
        if (element && accesses.count <= MOST_PREFETCHED)
            stmt_append(arena, calls, build_prefetch(arena, element, PREFETCH_DISTANCE, (int)element->type->size));
    }
    if (!calls->children.count)
        return;
    stmt_append(arena, body, build_if(arena, build_integer(arena, &type_int, 1), calls, NULL));
    stmt_append(arena, body, row->body);
    row->body = body;
    row->loop->prefetches = true;
}

void plan_row_memory(struct arena *arena, const struct loop_plan *plan, struct stmt *row)
{
    if (find_statements(arena, row, STMT_STREAM).count)
        row->loop->can_repeat = can_repeat(arena, row->loop->prefetches ? row->body->children.items[1] : row->body);
    else if (plan->accumulators.count && !row->loop->prefetches)
        prefetch_elements(arena, row);
}
