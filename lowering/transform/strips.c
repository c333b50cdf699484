/* Indices are computed by small steps from a strip's first, in their own type, which vectorisers see through. */
#include "lowering/transform/strips.h"

#include "lowering/rewrite.h"
#include "lowering/schedule/groups.h"
#include "lowering/transform/variation.h"

enum { LONGEST_STEP = 1 << 16 };

bool loop_can_be_cut(struct arena *arena, const struct stmt *loop, int64_t fewest)
{
    struct loop_form form = form_of(arena, loop);
    int64_t step = 0, trips = likely_trips(arena, loop);
    return form.index->type->kind == TYPE_INTEGER && form.is_straight && expr_constant(form.step, &step) &&
           step <= LONGEST_STEP && (trips < 0 || trips >= fewest);
}

struct expr *block_declare(struct arena *arena, struct stmt *block, const char *name, struct expr *value)
{
    struct variable *variable = build_temporary(arena, name, type_unqualified(arena, value->type));
    LIST_PUSH(arena, block->children, build_declare(arena, variable, value));
    return build_variable(arena, variable);
}

struct expr *nest_declare(struct nest *nest, const char *name, struct expr *value)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *block = nest->loops.items[0];
    nest->loops.items[0] = wrap_in_block(arena, block);
    block->children.count = 0;
    struct expr *declared = block_declare(arena, block, name, value);
    LIST_PUSH(arena, block->children, nest->loops.items[0]);
    return declared;
}

struct strip *nest_measure(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct strip *strips = arena_allocate(arena, nest->loops.count * sizeof *strips);
    for (size_t i = 0; i < nest->loops.count; i++) {
        strips[i].form = form_of(arena, nest->loops.items[i]);
        struct loop_plan *plan = nest->loops.items[i]->loop;
        struct expr *trips = build_cast(arena, &type_long, loop_form_trips(arena, &strips[i].form));
        /* An inner loop's bounds are evaluated only if the outer one has iterations. */
        if (i)
            trips = build_conditional(arena, build_variable(arena, strips[i - 1].trips), trips,
                                      build_integer(arena, &type_long, 0));
        if (!plan->trips)
            plan->trips = nest_declare(nest, "iterations", trips);
        strips[i].trips = plan->trips->variable;
    }
    return strips;
}

void strip_count_to(struct arena *arena, struct strip *strip, struct stmt *loop, struct expr *count)
{
    strip->number =
        build_temporary(arena, "strip", strip->form.index->type->size < type_long.size ? &type_unsigned : &type_long);
    struct stmt *counted = build_counted_loop(arena, strip->number, count);
    loop->children = counted->children;
    loop->value = counted->value;
    loop->step = counted->step;
    loop->loop->usual_trips = 0;
    loop->loop->trips = NULL;
}

struct expr *strip_covering(struct arena *arena, const struct strip *strip, const struct expr *size)
{
    struct expr *spare =
        build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, size), build_integer(arena, &type_int, 1));
    return build_binary(arena, OPERATOR_DIVIDE,
                        build_binary(arena, OPERATOR_ADD, build_variable(arena, strip->trips), spare),
                        clone_expr(arena, size));
}

struct expr *strip_length(struct arena *arena, const struct strip *strip, const struct expr *start,
                          const struct expr *size)
{
    struct expr *left =
        build_binary(arena, OPERATOR_SUBTRACT, build_variable(arena, strip->trips), clone_expr(arena, start));
    return build_cast(arena, &type_int, build_binary(arena, OPERATOR_MIN, left, clone_expr(arena, size)));
}

struct stmt *strip_index(struct arena *arena, const struct strip *strip, const struct expr *base, struct expr *steps)
{
    int64_t step = 0;
    expr_constant(strip->form.step, &step);
    struct expr *distance = build_binary(arena, OPERATOR_MULTIPLY, steps, build_integer(arena, &type_int, step));
    return build_declare(arena, strip->form.index,
                         build_binary(arena, strip->form.subtracts ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                                      clone_expr(arena, base), distance));
}

void nest_move_outwards(struct nest *nest, size_t from, size_t to)
{
    for (; from > to; from--)
        exchange_loops(nest->loops.items[from - 1], nest->loops.items[from]);
}

struct expr *strip_first(struct arena *arena, struct stmt *block, const struct strip *strip, struct expr *start)
{
    return block_declare(arena, block, "first", loop_form_index_at(arena, &strip->form, clone_expr(arena, start)));
}

struct expr *strip_start(struct arena *arena, struct stmt *block, struct strip *strip, struct stmt *loop,
                         const struct expr *size)
{
    strip_count_to(arena, strip, loop, strip_covering(arena, strip, size));
    struct expr *number = build_cast(arena, &type_long, build_variable(arena, strip->number));
    return block_declare(arena, block, "start",
                         build_binary(arena, OPERATOR_MULTIPLY, number, clone_expr(arena, size)));
}

struct expr *nest_bytes(const struct nest *nest, const struct strip *strips)
{
    struct arena *arena = nest->plan->arena;
    variable_list roots = {0};
    int64_t bytes = 0;
    FOR_EACH_OF (access, find_accesses(arena, nest_loop(nest, 0)->body)) {
        bytes += LIST_HAS(roots, lvalue_root(access)) ? 0 : (int64_t)access->type->size;
        LIST_ADD(arena, roots, lvalue_root(access));
    }
    struct expr *total = build_integer(arena, &type_long, bytes);
    for (size_t i = 0; i < nest->loops.count; i++)
        total = build_binary(arena, OPERATOR_MULTIPLY, total, build_variable(arena, strips[i].trips));
    return total;
}
