/* Classifies the inner loops of the body for staging. A loop is short, or visits the neighbours of a stencil, or is
 * long. The first two kinds only make a window wider. A long loop is cut into strips, and the windows are refilled for
 * each strip. */
#include "lowering/steps/staging/staging.h"

#include <stdlib.h>

/* The last three limit the trips of a stencil's loop whose length is known only at run time. */
enum { SHORT_LOOP = 33, MOST_EACH_WAY = 9, MOST_ACROSS = 17, MOST_ALONG_LINE = 257 };

/* Rewrites the test `k < a && k < b`, which typically ends a tile at the edge of an array, as `k < min(a, b)`. */
static void join_bounds(struct arena *arena, struct stmt *loop)
{
    struct expr *test = expr_unconverted(loop->value);
    if (!test || test->kind != EXPR_BINARY || test->op != OPERATOR_AND)
        return;
    struct expr *left = expr_unconverted(test->operands.items[0]), *right = expr_unconverted(test->operands.items[1]);
    struct effects effects = effects_of_expr(arena, test);
    if (left->kind != EXPR_BINARY || right->kind != EXPR_BINARY || left->op != OPERATOR_LESS ||
        right->op != OPERATOR_LESS || !expr_same(left->operands.items[0], right->operands.items[0]) ||
        !type_is_integer(left->operands.items[0]->type) || !effects_are_pure(&effects) || effects.reads_memory ||
        code_may_trap(build_evaluate(arena, test)))
        return;
    loop->value = build_binary(arena, OPERATOR_LESS, left->operands.items[0],
                               build_binary(arena, OPERATOR_MIN, left->operands.items[1], right->operands.items[1]));
}

void stager_join_bounds(struct stager *stager)
{
    FOR_EACH_OF (loop, find_statements(stager->arena, stager->body, STMT_FOR))
        join_bounds(stager->arena, loop);
}

/* Returns null unless the loop runs all its iterations, between bounds that do not change. */
static struct counter *new_counter(struct stager *stager, struct stmt *loop)
{
    struct arena *arena = stager->arena;
    const struct counted_loop *counted = &oracle_visit(stager->oracle, loop)->counted;
    struct loop_form form;
    if (counted->comparison == OPERATOR_NONE || !loop_form_match(arena, loop, &form, NULL) || !form.declares_index ||
        form.index->type->size < type_int.size || !loop_can_be_cut(arena, loop, 1) ||
        find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE) ||
        poly_traits(counted->limit).loops & counted->iterator->traits.loops)
        return NULL;
    return ARENA_NEW(arena, struct counter, loop, counted, {form}, .index = build_temporary(arena, "step", &type_int));
}

/* Registers the counter. Its `last` is a constant, or a nonnegative symbol that loops of the same length share. */
static void add_counter(struct stager *stager, struct counter *counter, int most)
{
    struct algebra *algebra = &stager->oracle->algebra;
    counter->most = most;
    counter->last = poly_constant(algebra, most - 1);
    if (!expr_constant(counter->strip.length, &(int64_t){0})) {
        struct symbol *symbol = symbol_create(algebra, SYMBOL_LOAD, &type_int, (struct traits){0});
        symbol->value = with_integer(stager->arena, OPERATOR_SUBTRACT, counter->strip.length, 1);
        counter->last = poly_of_symbol(algebra, symbol);
        FOR_EACH (other, stager->counters)
            if (expr_same(other->strip.length, counter->strip.length))
                counter->last = other->last;
    }
    LIST_PUSH(stager->arena, stager->counters, counter);
}

/* The loop's trip count, valid when it is positive. Null unless the host can compute it. */
static struct expr *fixed_trips(struct stager *stager, const struct counter *counter)
{
    struct algebra *algebra = &stager->oracle->algebra;
    const struct counted_loop *counted = counter->counted;
    int64_t step = poly_constant_term(counted->step), constant = constant_trips(stager->arena, counter->loop);
    if (constant >= 0 || llabs(step) != 1)
        return constant >= 0 ? build_integer(stager->arena, &type_long, constant) : NULL;
    struct poly trips = poly_scale(algebra, poly_subtract(algebra, counted->limit, counted->first), step);
    trips = poly_offset(algebra, trips,
                        counted->comparison == OPERATOR_LESS_EQUAL || counted->comparison == OPERATOR_GREATER_EQUAL);
    /* Compared as unsigned, a negative bound would give another count. */
    const struct type *type = counter->strip.form.limit->type;
    bool is_plain = type->is_signed || poly_interval(step > 0 ? counted->first : counted->limit).low >= 0;
    return is_plain && !poly_traits(trips).is_hidden ? oracle_express(stager->oracle, trips) : NULL;
}

enum { MOVES_FORWARD = 1, MOVES_BACK = 2 };

/* How the loop moves the accesses that the nest's loops also move: by the same stride (forward), or by its negative
 * (back). */
static unsigned stencil_moves(struct stager *stager, const struct counter *counter)
{
    struct algebra *algebra = &stager->oracle->algebra;
    unsigned moves = expr_varies(stager->arena, counter->strip.form.first, stager->varying) ? MOVES_FORWARD : 0;
    FOR_EACH_OF (access, oracle_accesses_in(stager->oracle, counter->loop->body)) {
        struct path path = path_of(access);
        for (int level = 0; level < path.depth; level++) {
            struct poly stride = poly_coefficient(algebra, path.offsets[level], counter->counted->iterator);
            for (int side = 0; side < SIDE_COUNT && stride.count; side++) {
                struct poly other = stager->indices[side]
                                        ? poly_coefficient(algebra, path.offsets[level], side_symbol(stager, side))
                                        : (struct poly){0};
                moves |= poly_equal(stride, other) ? MOVES_FORWARD : 0;
                moves |= poly_add(algebra, stride, other).count ? 0 : MOVES_BACK;
            }
        }
    }
    return moves;
}

/* The most trips that the loop may have and still fit in a window; 0 if it counts as long. If the trip count is not a
 * constant, the limit is added to the run-time condition. */
static int bound_trips(struct stager *stager, const struct counter *counter, const struct expr *trips)
{
    struct arena *arena = stager->arena;
    int64_t constant = 0, first = 0;
    bool is_constant = expr_constant(trips, &constant);
    if (is_constant && constant <= SHORT_LOOP)
        return constant > 0 ? (int)constant : 0;
    unsigned moves = stencil_moves(stager, counter);
    int most = !stager->indices[SIDE_ROW]              ? MOST_ALONG_LINE
               : moves == (MOVES_FORWARD | MOVES_BACK) ? MOST_EACH_WAY
                                                       : MOST_ACROSS;
    /* A loop that starts from 1 reaches the same distance with one trip less. */
    most -= most == MOST_EACH_WAY && expr_constant(counter->strip.form.first, &first) && first == 1;
    if (!moves || (is_constant && constant > most))
        return 0;
    if (is_constant)
        return (int)constant;
    struct expr *fits = build_binary(arena, OPERATOR_AND, with_integer(arena, OPERATOR_GREATER, trips, 0),
                                     with_integer(arena, OPERATOR_LESS_EQUAL, trips, most));
    stager->condition = build_binary(arena, OPERATOR_AND, stager->condition, fits);
    return most;
}

static void bound_loop(struct stager *stager, struct stmt *loop)
{
    struct counter *counter = new_counter(stager, loop);
    struct expr *trips = counter ? fixed_trips(stager, counter) : NULL;
    struct expr *first = trips ? oracle_spell_value(stager->oracle, counter->strip.form.first) : NULL;
    int most = first ? bound_trips(stager, counter, trips) : 0;
    if (!most)
        return;
    counter->strip.first = first;
    counter->strip.length = build_cast(stager->arena, &type_int, trips);
    add_counter(stager, counter, most);
}

static bool is_counter(const struct stager *stager, const struct stmt *loop)
{
    FOR_EACH (counter, stager->counters)
        if (counter->loop == loop)
            return true;
    return false;
}

static bool has_long_loop(const struct stager *stager, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_statements(stager->arena, code, STMT_FOR))
        if (!is_counter(stager, loop))
            return true;
    return false;
}

static void add_stage(struct stager *stager, struct stmt *loop, bool is_cut)
{
    struct stmt *code = loop ? loop->body : stager->body;
    uint64_t still = oracle_visit(stager->oracle, is_cut ? loop : code)->loops;
    for (int side = 0; side < SIDE_COUNT; side++)
        still &= stager->indices[side] ? ~side_bits(stager, side) : UINT64_MAX;
    LIST_PUSH(stager->arena, stager->stages, ARENA_NEW(stager->arena, struct stage, code, loop, .moving = ~still));
}

static void find_stage_of(struct stager *stager, struct stmt *loop)
{
    struct arena *arena = stager->arena;
    struct counter *counter =
        stmt_has_loop(arena, loop->body) || find_stores(arena, loop).count ? NULL : new_counter(stager, loop);
    add_stage(stager, loop, counter);
    if (!counter)
        return;
    counter->is_cut = true;
    counter->strip.first = build_variable(
        arena, build_temporary(arena, "first", type_unqualified(arena, counter->strip.form.index->type)));
    counter->strip.length = build_variable(arena, build_temporary(arena, "length", &type_int));
    add_counter(stager, counter, stager->geometry.strip);
}

/* Looks for stages only in code that every work-item of a group reaches. */
static void find_stages_in(struct stager *stager, struct stmt *stmt)
{
    if (!stmt || !has_long_loop(stager, stmt))
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            find_stages_in(stager, child);
    } else if ((stmt->kind != STMT_IF && stmt->kind != STMT_FOR) ||
               !stmt_is_uniform(stager->arena, stmt, stager->varying)) {
        return;
    } else if (stmt->kind == STMT_IF || has_long_loop(stager, stmt->body)) {
        find_stages_in(stager, stmt->body);
        find_stages_in(stager, stmt->otherwise);
    } else {
        find_stage_of(stager, stmt);
    }
}

void stager_find_stages(struct stager *stager)
{
    stager->condition = build_integer(stager->arena, &type_int, 1);
    add_stage(stager, NULL, false);
    if (!stager->geometry.strip)
        return;
    FOR_EACH_OF (loop, find_statements(stager->arena, stager->body, STMT_FOR))
        bound_loop(stager, loop);
    find_stages_in(stager, stager->body);
}

/* ---- Rewriting ---- */

static struct stmt *barrier(struct arena *arena)
{
    return ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER);
}

/* Hoists the sizes and pointers that the window's address loads, such as `matrix->data`. They would otherwise be loaded
 * again after every barrier. */
static void load_once(const struct stager *stager, const struct window *window, struct expr *part,
                      const struct strip *strip, struct stmt *block)
{
    struct arena *arena = stager->arena;
    variable_list used = effects_of_expr(arena, part).used;
    bool moves = variables_meet(used, stager->varying) || LIST_HAS(used, window->offsets[0]) ||
                 LIST_HAS(used, window->offsets[1]) || LIST_HAS(used, strip->first->variable);
    if (part->is_steady && !moves && part != window->element && part->kind != EXPR_VARIABLE) {
        struct expr *loaded = value_or_zero(arena, clone_expr(arena, strip->trips), clone_expr(arena, part));
        *part = *block_declare(arena, block, "loaded", loaded);
    } else if (part->kind != EXPR_CONDITIONAL && part->op != OPERATOR_AND && part->op != OPERATOR_OR) {
        FOR_EACH (operand, part->operands)
            load_once(stager, window, operand, strip, block);
    }
}

/* Returns the block that is to hold the counted loop. */
static struct stmt *loop_over_strips(struct stager *stager, const struct counter *counter, struct stmt *block)
{
    struct arena *arena = stager->arena;
    struct strip strip = counter->strip;
    struct expr *size = build_integer(arena, &type_int, stager->geometry.strip);
    strip.trips =
        block_declare(arena, block, "trips", build_cast(arena, &type_long, loop_form_trips(arena, &strip.form)));
    /* The loop may change what its start was computed from. */
    if (!expr_constant(strip.form.first, &(int64_t){0}))
        strip.form.first = block_declare(arena, block, "start", clone_expr(arena, strip.form.first));
    FOR_EACH (window, stager->windows)
        if (window->array && window->model->stage->loop == counter->loop)
            load_once(stager, window, window->element, &strip, block);
    struct stmt *strips = ARENA_NEW(arena, struct stmt, .kind = STMT_FOR, .body = build_block(arena),
                                    .loop = ARENA_NEW(arena, struct loop_plan, 0));
    strip_count_to(arena, &strip, strips, strip_covering(arena, &strip, size));
    strip_declare(arena, strips->body, &strip,
                  build_binary(arena, OPERATOR_MULTIPLY,
                               build_cast(arena, &type_long, build_variable(arena, strip.number)), size),
                  size);
    stmt_append(arena, strips->body, build_declare(arena, counter->strip.first->variable, strip.first));
    stmt_append(arena, strips->body, build_declare(arena, counter->strip.length->variable, strip.length));
    stmt_append(arena, strips->body, barrier(arena));
    stmt_append(arena, block, strips);
    return strips->body;
}

void stager_open_stages(struct stager *stager)
{
    struct arena *arena = stager->arena;
    FOR_EACH (stage, stager->stages) {
        if (stage->loop && is_counter(stager, stage->loop))
            continue;
        struct stmt *code = stage->loop ? loop_block(arena, stage->loop) : stage->code;
        block_insert(arena, code, 0, barrier(arena));
    }
    FOR_EACH (counter, stager->counters) {
        struct stmt *block = build_block(arena), *counted = strip_loop(arena, &counter->strip, counter->index);
        stmt_append(arena, counted->body, counter->loop->body);
        counted->span = counter->loop->span;
        counted->loop->usual_trips = 0;
        counted->loop->transformation = counter->loop->loop->transformation;
        counted->loop->is_unrolled = poly_is_constant(counter->last, NULL);
        stmt_append(arena, counter->is_cut ? loop_over_strips(stager, counter, block) : block, counted);
        *counter->loop = *block;
    }
}
