/* Questions about schedules, and about groups that have been scheduled. */
#include "lowering/groups.h"

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/loop_form.h"

bool loop_is_parallel_on(const struct stmt *loop, enum device_kind device)
{
    return loop->loop->is_parallel && !directive_clause_for(loop->loop->directive, CLAUSE_SEQ, device);
}

bool loop_is_parallel_everywhere(const struct stmt *loop)
{
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++)
        if (!loop_is_parallel_on(loop, device))
            return false;
    return true;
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

struct stmt *group_row(const struct stmt *loop)
{
    for (int depth = loop->loop->depth; depth > 1; depth--)
        loop = tight_inner_loop(loop);
    return (struct stmt *)loop;
}

stmt_list grid_loops(struct arena *arena, const struct stmt *loop, int dimension)
{
    stmt_list loops = group_loops(arena, loop);
    size_t joined = loop->loop->joins_rows, end = loops.count - (dimension ? (size_t)dimension + joined : 0);
    size_t begin = dimension == 2 ? 0 : end - 1 - (dimension ? 0 : joined);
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

bool loop_is_shorter_than(struct arena *arena, const struct stmt *loop, int64_t limit)
{
    int64_t trips = likely_trips(arena, loop);
    return trips >= 0 && trips < limit;
}

int64_t likely_group_trips(struct arena *arena, stmt_list loops)
{
    int64_t product = 1;
    FOR_EACH (loop, loops)
        if (likely_trips(arena, loop) < 0 || __builtin_mul_overflow(product, likely_trips(arena, loop), &product))
            return -1;
    return product;
}

int64_t piece_result_bytes(const struct hardware *hardware, const struct reduction *reduction)
{
    enum { WIDEST_NUMBER = 32 };
    return hardware->has_work_items ? WIDEST_NUMBER : MOST_SPREAD_ROWS * (int64_t)reduction->section.base->type->size;
}

/* On a device with work-items, an optimised nest ignores size clauses: it gives the same results with any launch shape,
 * and sizes tuned for one GPU leave another partly idle. A single gang or a vector length of 1 is not tuning, and is
 * obeyed. */
struct expr *binding_size(const struct plan *plan, const struct kernel *kernel, const struct hardware *hardware,
                          enum clause_kind kind, size_t position)
{
    const struct clause *clause = directive_clause_for(kernel->region->construct->directive, kind, hardware->kind);
    struct expr *size = clause && position < clause->values.count ? clause->values.items[position] : NULL;
    if (!size || !hardware->has_work_items || kernel->form != KERNEL_NEST || !plan->options->optimize ||
        plan->options->obeys_tuning)
        return size;
    int64_t value = 0;
    return kind != CLAUSE_NUM_WORKERS && clause->values.count == 1 && expr_constant(size, &value) && value == 1 ? size
                                                                                                                : NULL;
}

schedule_list all_schedules(const struct plan *plan)
{
    schedule_list all = {0};
    FOR_EACH (region, plan->regions)
        FOR_EACH (kernel, region->kernels)
            FOR_EACH_SCHEDULE (schedule, kernel)
                LIST_PUSH(plan->arena, all, schedule);
    FOR_EACH (routine, plan->routines)
        for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++)
            if (routine->plan->bodies[device])
                LIST_PUSH(plan->arena, all,
                          ARENA_NEW(plan->arena, struct schedule, hardware_of(plan->options, device),
                                    .body = routine->plan->bodies[device], .is_of_routine = true));
    return all;
}

struct stmt *whole_schedule(struct arena *arena, const struct schedule *schedule)
{
    struct stmt *both = build_block(arena);
    LIST_PUSH(arena, both->children, schedule->body);
    if (schedule->finish)
        LIST_PUSH(arena, both->children, schedule->finish);
    return both;
}

void add_step(const struct plan *plan, struct schedule *schedule, const struct stmt *loop, const char *text)
{
    if (loop && loop->span.end)
        text = arena_format(plan->arena, "line %d: %s", plan_line(plan, loop->span.begin), text);
    LIST_PUSH(plan->arena, schedule->steps, text);
}
