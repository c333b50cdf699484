/* Questions about groups that have been scheduled. */
#include "lowering/groups.h"

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "lowering/analysis/loop_form.h"

bool loop_is_parallel_on(const struct stmt *loop, enum device_kind device)
{
    return loop->loop->is_parallel && !directive_clause_for(loop->loop->directive, CLAUSE_SEQ, device);
}

bool loop_uses_lanes(const struct stmt *loop)
{
    return loop->loop->uses_lanes;
}

stmt_list group_loops(struct arena *arena, const struct stmt *loop)
{
    stmt_list loops = {0};
    for (const struct stmt *inner = loop; (int)loops.count < loop->loop->depth; inner = tight_inner_loop(inner))
        LIST_PUSH(arena, loops, (struct stmt *)inner);
    return loops;
}

stmt_list grid_loops(struct arena *arena, const struct stmt *loop, int dimension)
{
    stmt_list loops = group_loops(arena, loop);
    size_t end = loops.count - (size_t)dimension;
    size_t begin = dimension < 2 ? end - 1 : 0;
    return (stmt_list){loops.items + begin, end - begin};
}

struct expr *group_trips(struct arena *arena, stmt_list loops)
{
    struct expr *product = build_integer(arena, &type_unsigned_long, 1);
    FOR_EACH (loop, loops) {
        struct loop_form form = form_of(arena, loop);
        product = build_binary(arena, OPERATOR_MULTIPLY, product, loop_form_trips(arena, &form));
    }
    return product;
}

int64_t likely_trips(struct arena *arena, const struct stmt *loop)
{
    int64_t trips = constant_trips(arena, loop);
    return trips < 0 && loop->loop->usual_trips ? loop->loop->usual_trips : trips;
}

int64_t likely_group_trips(struct arena *arena, stmt_list loops)
{
    int64_t product = 1;
    FOR_EACH (loop, loops)
        if (likely_trips(arena, loop) < 0 || __builtin_mul_overflow(product, likely_trips(arena, loop), &product))
            return -1;
    return product;
}
