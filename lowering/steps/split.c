/* The `split` step: strip-mining. The loop's old index is computed from a strip's first index plus a small step, in the
 * index's own type, which is a form that vectorisers understand. The nest's iterations are independent, so the loop
 * over one strip may be moved inside the nest's other loops. */
#include "lowering/steps/strips.h"

enum { LONGEST_STEP = 1 << 16, LONGEST_STRIP = 1 << 12, USUAL_LENGTH = 32 };

bool loop_can_be_cut(struct arena *arena, const struct stmt *loop, int64_t fewest)
{
    struct loop_form form = form_of(arena, loop);
    int64_t step = 0, trips = likely_trips(arena, loop);
    return form.index->type->kind == TYPE_INTEGER && form.is_straight && expr_constant(form.step, &step) &&
           step <= LONGEST_STEP && (trips < 0 || trips >= fewest);
}

bool loop_steps_by_one(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form = form_of(arena, loop);
    int64_t step = 0;
    return loop_can_be_cut(arena, loop, 0) && !form.subtracts && expr_constant(form.step, &step) && step == 1;
}

static const char *named_after(struct arena *arena, const struct strip *strip, const char *suffix)
{
    const struct variable *index = strip->form.index;
    return arena_format(arena, "%s_%s", index->name + (index->is_generated ? strlen("__acc_") : 0), suffix);
}

struct strip *strip_of(struct nest *nest, const struct stmt *loop)
{
    return ARENA_NEW(nest->plan->arena, struct strip, form_of(nest->plan->arena, loop),
                     .trips = nest_trips(nest, loop));
}

void strip_count_to(struct arena *arena, struct strip *strip, struct stmt *loop, struct expr *count)
{
    strip->number = build_temporary(arena, named_after(arena, strip, "strip"),
                                    strip->form.index->type->size < type_long.size ? &type_unsigned : &type_long);
    struct stmt *counted = build_counted_loop(arena, strip->number, count);
    loop->children = counted->children;
    loop->value = counted->value;
    loop->step = counted->step;
    loop->loop->usual_trips = 0;
    loop->loop->trips = count->kind == EXPR_VARIABLE ? clone_expr(arena, count) : NULL;
}

struct expr *strip_covering(struct arena *arena, const struct strip *strip, const struct expr *size)
{
    struct expr *padded = build_binary(arena, OPERATOR_ADD, clone_expr(arena, strip->trips),
                                       with_integer(arena, OPERATOR_SUBTRACT, size, 1));
    return build_binary(arena, OPERATOR_DIVIDE, padded, clone_expr(arena, size));
}

static void declare_bounds(struct arena *arena, struct stmt *block, struct strip *strip, const struct expr *start,
                           struct expr *length)
{
    strip->first = block_declare(arena, block, named_after(arena, strip, "first"),
                                 loop_form_index_at(arena, &strip->form, clone_expr(arena, start)));
    strip->length =
        block_declare(arena, block, named_after(arena, strip, "length"), build_cast(arena, &type_int, length));
}

void strip_declare(struct arena *arena, struct stmt *block, struct strip *strip, struct expr *start,
                   const struct expr *size)
{
    start = block_declare(arena, block, named_after(arena, strip, "start"), start);
    struct expr *left = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, strip->trips), start);
    declare_bounds(arena, block, strip, start, build_binary(arena, OPERATOR_MIN, left, clone_expr(arena, size)));
}

struct stmt *strip_index(struct arena *arena, const struct strip *strip, struct expr *steps)
{
    int64_t step = 0;
    expr_constant(strip->form.step, &step);
    return build_declare(arena, strip->form.index,
                         build_binary(arena, strip->form.subtracts ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                                      clone_expr(arena, strip->first),
                                      with_integer(arena, OPERATOR_MULTIPLY, steps, step)));
}

struct stmt *strip_loop(struct arena *arena, const struct strip *strip, struct variable *step)
{
    step = step ? step : build_temporary(arena, named_after(arena, strip, "step"), &type_int);
    struct stmt *loop = build_counted_loop(arena, step, clone_expr(arena, strip->length));
    stmt_append(arena, loop->body, strip_index(arena, strip, build_variable(arena, step)));
    loop->loop->usual_trips = strip->size ? strip->size : USUAL_LENGTH;
    return loop;
}

/* Shifts the strips so that every one but the first starts at a cache line of the stored array. Stores then fill whole
 * lines. */
static void declare_aligned(struct nest *nest, struct stmt *block, struct strip *strip, struct expr *start,
                            const struct expr *size, const struct expr *stored)
{
    struct arena *arena = nest->plan->arena;
    struct expr *element = clone_expr(arena, stored);
    substitute_in_expr(arena, element, strip->form.index,
                       build_cast(arena, strip->form.index->type, clone_expr(arena, strip->form.first)));
    struct expr *address = build_cast(arena, &type_unsigned_long, build_address(arena, element));
    struct expr *shift = with_integer(arena, OPERATOR_REMAINDER, address, nest->schedule->hardware.cache_line);
    shift = build_cast(arena, &type_long, with_integer(arena, OPERATOR_DIVIDE, shift, (int64_t)element->type->size));
    struct expr *low = block_declare(arena, block, "shifted", build_binary(arena, OPERATOR_SUBTRACT, start, shift));
    struct expr *end = build_binary(arena, OPERATOR_ADD, clone_expr(arena, start), clone_expr(arena, size));
    struct expr *high = build_conditional(
        arena, build_binary(arena, OPERATOR_GREATER_EQUAL, end, clone_expr(arena, strip->trips)),
        clone_expr(arena, strip->trips), build_binary(arena, OPERATOR_ADD, low, clone_expr(arena, size)));
    low = block_declare(arena, block, named_after(arena, strip, "start"), with_integer(arena, OPERATOR_MAX, low, 0));
    declare_bounds(arena, block, strip, low, build_binary(arena, OPERATOR_SUBTRACT, high, low));
}

/* Moves the declarations of earlier strips' bounds out of the new strip's loop, unless they depend on its index. */
static void hoist_bounds(struct arena *arena, struct stmt *from, struct stmt *to, struct variable *index)
{
    variable_list moving = {0};
    stmt_list kept = {0};
    LIST_PUSH(arena, moving, index);
    FOR_EACH (stmt, from->children) {
        bool stays = stmt->kind != STMT_DECLARE || variables_meet(effects_of_stmt(arena, stmt).used, moving);
        LIST_PUSH(arena, *(stays ? &kept : &to->children), stmt);
        if (stays && stmt->kind == STMT_DECLARE)
            LIST_PUSH(arena, moving, stmt->variable);
    }
    from->children = kept;
}

void strip_give_reductions(struct arena *arena, struct stmt *loop, const struct nest *nest)
{
    loop->loop->reductions = (reduction_list){0};
    FOR_EACH (reduction, nest->loops.items[0]->loop->reductions) {
        reduction.is_implicit = true;
        reduction.section = clone_section(arena, reduction.section);
        LIST_PUSH(arena, loop->loop->reductions, reduction);
    }
}

static const char *split_obstacle(const struct nest *nest, const struct step *step, const struct stmt *last)
{
    bool is_row = step->loop == nest_loop(nest, 0), keeps_row = last == nest_loop(nest, 0);
    if (!LIST_HAS(nest->loops, step->loop) || !LIST_HAS(nest->loops, last) || !stmt_contains(step->loop, last))
        return "it is not a loop of the nest";
    if (!loop_can_be_cut(nest->plan->arena, step->loop, 0) ||
        (!step->length && (step->size < 1 || step->size > LONGEST_STRIP)))
        return "its index does not go straight to its limit in short constant steps";
    if (keeps_row && (nest->row_prefetches || (nest->row_streams && !is_row)))
        return "the innermost loop streams or prefetches along its row";
    if (nest->is_grid)
        return "work-groups rely on the shape of the nest";
    return step->is_aligned && !(is_row && nest->row_streams && nest->streamed) ? "the loop streams nothing" : NULL;
}

const char *step_split(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *last = step->other ? step->other : nest_loop(nest, 0);
    const char *obstacle = split_obstacle(nest, step, last);
    if (obstacle)
        return obstacle;

    struct strip *strip = strip_of(nest, step->loop);
    bool is_whole_nest = last == nest_loop(nest, 0), holds_body = last->body == nest->body;
    while (nest_loop(nest, 0) != last) {
        strip_give_reductions(arena, nest_loop(nest, 0), nest);
        nest->loops.count--;
    }
    struct expr *size = step->length ? step->length : build_integer(arena, &type_int, step->size);
    strip->size = step->length || step->is_aligned ? 0 : step->size;
    strip_count_to(arena, strip, step->loop,
                   nest_declare(nest, named_after(arena, strip, "strips"), strip_covering(arena, strip, size)));

    struct stmt *inside = last->body, *block = strip->holder = build_block(arena);
    struct strip *next = nest->strips.count ? nest->strips.items[nest->strips.count - 1] : NULL;
    if (next && next->holder == inside)
        hoist_bounds(arena, inside, block, strip->form.index);
    struct expr *start =
        build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, &type_long, build_variable(arena, strip->number)),
                     clone_expr(arena, size));
    if (step->is_aligned)
        declare_aligned(nest, block, strip, start, size, nest->streamed);
    else
        strip_declare(arena, block, strip, start, size);
    strip->loop = strip_loop(arena, strip, NULL);
    strip->loop->loop->usual_trips = step->size;
    strip->is_tight = holds_body || (is_whole_nest && next && next->holder == inside && inside->children.count == 1);
    stmt_append(arena, strip->loop->body, inside);
    stmt_append(arena, block, strip->loop);
    last->body = block;
    if (holds_body) {
        strip->loop->loop->is_parallel = true;
        strip->loop->loop->streams = step->loop->loop->streams;
        step->loop->loop->streams = false;
        strip_give_reductions(arena, strip->loop, nest);
    }
    LIST_PUSH(arena, nest->strips, strip);
    nest->row_streams = nest->row_prefetches = false;
    nest->detail = arena_format(arena, " into strips of %s%d%s", step->length ? "about " : "", step->size,
                                step->is_aligned ? " that start at cache lines" : "");
    return NULL;
}
