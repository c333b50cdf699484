/* An inner loop is short, or walks the neighbours of a stencil, or is long. The first two only widen a window. A long
 * one is cut into strips, each of which is a stage. */
#include "lowering/rewrite.h"
#include "lowering/transform/staging/staging.h"
#include "lowering/transform/variation.h"

/* The last three bound a stencil's loop whose length is known only at run time. */
enum { SHORT_LOOP = 33, MOST_EACH_WAY = 9, MOST_ACROSS = 17, MOST_ALONG_LINE = 257 };

static void find_varying(struct stager *stager)
{
    variable_list indices = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        if (stager->indices[side])
            LIST_PUSH(stager->arena, indices, stager->indices[side]);
    stager->known = body_get_to_know(stager->arena, stager->body);
    stager->varying = varying_with(stager->arena, indices, stager->body);
}

/* `k < a && k < b`, which ends a tile at the edge of an array, is one bound. */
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

static bool is_counted(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form;
    if (!loop_form_match(arena, loop, &form, NULL) || !form.declares_index || loop->children.count != 1 ||
        form.index->type->kind != TYPE_INTEGER || form.index->type->size < type_int.size ||
        !loop_can_be_cut(arena, loop, 1) || find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE))
        return false;
    struct effects body = effects_of_stmt(arena, loop->body);
    struct effects bounds = effects_of_expr(arena, build_binary(arena, OPERATOR_COMMA, form.first, form.limit));
    return effects_are_pure(&bounds) && !LIST_HAS(body.written, form.index) &&
           !variables_meet(body.written, bounds.used) && !(bounds.reads_memory && body.writes_memory);
}

/* The trip count, where it is positive, with whatever the bounds have in common taken out. */
static struct expr *trips_of(struct stager *stager, const struct stmt *loop)
{
    struct arena *arena = stager->arena;
    struct loop_form form = form_of(arena, loop);
    struct expr *first = access_spelled_out(arena, &stager->known, form.first);
    struct expr *limit = access_spelled_out(arena, &stager->known, form.limit);
    int64_t step = 0;
    if (!first || !limit)
        return NULL;
    if (!expr_constant(form.step, &step) || step != 1 || form.subtracts || !first->type->is_signed ||
        !type_same(first->type, limit->type) ||
        (form.comparison != OPERATOR_LESS && form.comparison != OPERATOR_LESS_EQUAL)) {
        form.first = first;
        form.limit = limit;
        return build_cast(arena, &type_long, loop_form_trips(arena, &form));
    }
    struct algebra *algebra = &stager->reader.algebra;
    struct poly distance = poly_subtract(algebra, subscript_read(&stager->reader, build_cast(arena, &type_long, limit)),
                                         subscript_read(&stager->reader, build_cast(arena, &type_long, first)));
    return subscript_write(arena, poly_offset(algebra, distance, form.comparison == OPERATOR_LESS_EQUAL), &type_long);
}

enum { MOVES_FORWARD = 1, MOVES_BACK = 2 };

/* The ways in which the loop moves an access that the nest's loops move too. */
static unsigned stencil_moves(struct stager *stager, const struct stmt *loop)
{
    struct arena *arena = stager->arena;
    struct loop_form form = form_of(arena, loop);
    unsigned moves = expr_varies(arena, form.first, stager->varying) ? MOVES_FORWARD : 0;
    FOR_EACH_OF (access, find_accesses(arena, loop->body)) {
        struct expr *element = access_spelled_out(arena, &stager->known, access);
        FOR_EACH_OF (subscript, element ? access_subscripts(arena, element) : (expr_list){0}) {
            struct poly poly = subscript_read(&stager->reader, subscript);
            struct poly stride = subscript_stride(&stager->reader, poly, form.index);
            for (int side = 0; side < SIDE_COUNT && stride.count; side++) {
                struct poly other = stager->indices[side]
                                        ? subscript_stride(&stager->reader, poly, stager->indices[side])
                                        : (struct poly){0};
                moves |= poly_equal(stride, other) ? MOVES_FORWARD : 0;
                moves |= poly_add(&stager->reader.algebra, stride, other).count ? 0 : MOVES_BACK;
            }
        }
    }
    return moves;
}

/* Returns a loop that runs the old one's body `trips` times from the index `first`. */
static struct stmt *count_from_zero(struct stager *stager, const struct stmt *loop, const struct expr *first,
                                    struct expr *trips, int most)
{
    struct arena *arena = stager->arena;
    struct variable *index = build_temporary(arena, "step", &type_int);
    struct stmt *counted = build_counted_loop(arena, index, clone_expr(arena, trips));
    struct strip strip = {.form = form_of(arena, loop)};
    stmt_append(arena, counted->body, strip_index(arena, &strip, first, build_variable(arena, index)));
    stmt_append(arena, counted->body, loop->body);
    counted->span = loop->span;
    struct poly last = poly_constant(&stager->reader.algebra, most - 1);
    counted->loop->is_unrolled = expr_constant(trips, &(int64_t){0});
    if (!counted->loop->is_unrolled)
        last = poly_of_symbol(&stager->reader.algebra,
                              subscript_symbol(&stager->reader, build_binary(arena, OPERATOR_SUBTRACT, trips,
                                                                             build_integer(arena, &type_int, 1))));
    LIST_PUSH(arena, stager->counters, ARENA_NEW(arena, struct counter, counted, index, last, most));
    return counted;
}

/* How many trips the loop may have to be part of a window; 0 if it is long. */
static int bound_trips(struct stager *stager, const struct stmt *loop, const struct expr *trips)
{
    struct arena *arena = stager->arena;
    int64_t constant = 0;
    bool is_constant = expr_constant(trips, &constant);
    if (is_constant && constant <= SHORT_LOOP)
        return constant > 0 ? (int)constant : 0;
    struct effects effects = effects_of_expr(arena, trips);
    FOR_EACH (variable, effects.used)
        if (!type_is_scalar(variable->type))
            return 0;
    if (effects.reads_memory || code_may_trap(build_evaluate(arena, (struct expr *)trips)) ||
        variables_meet(effects.used, stager->varying) || variables_meet(effects.used, stager->nest_indices) ||
        variables_meet(effects.used, stager->known.effects.declared))
        return 0;
    unsigned moves = stencil_moves(stager, loop);
    int most = !stager->indices[SIDE_ROW]              ? MOST_ALONG_LINE
               : moves == (MOVES_FORWARD | MOVES_BACK) ? MOST_EACH_WAY
                                                       : MOST_ACROSS;
    /* A loop from 1 reaches as far with one trip less. */
    int64_t first = 0;
    most -= most == MOST_EACH_WAY && expr_constant(form_of(arena, loop).first, &first) && first == 1;
    if (!moves || (is_constant && constant > most))
        return 0;
    if (is_constant)
        return (int)constant;
    struct expr *fits = build_binary(
        arena, OPERATOR_AND,
        build_binary(arena, OPERATOR_GREATER, clone_expr(arena, trips), build_integer(arena, &type_int, 0)),
        build_binary(arena, OPERATOR_LESS_EQUAL, clone_expr(arena, trips), build_integer(arena, &type_int, most)));
    stager->condition = build_binary(arena, OPERATOR_AND, stager->condition, fits);
    return most;
}

static bool bound_loop(struct stmt *loop, void *context)
{
    struct stager *stager = context;
    struct arena *arena = stager->arena;
    if (loop->kind != STMT_FOR)
        return true;
    join_bounds(arena, loop);
    struct expr *trips = is_counted(arena, loop) ? trips_of(stager, loop) : NULL;
    int most = trips ? bound_trips(stager, loop, trips) : 0;
    if (!most)
        return true;
    struct stmt *block = build_block(arena);
    struct expr *first = block_declare(arena, block, "first", form_of(arena, loop).first);
    struct stmt *counted = count_from_zero(stager, loop, first, build_cast(arena, &type_int, trips), most);
    stmt_append(arena, block, counted);
    *loop = *block;
    find_varying(stager);
    walk_stmt(counted->body, &(struct visitor){.stmt = bound_loop, .context = stager});
    return false;
}

const struct counter *stager_counter(const struct stager *stager, const struct stmt *loop)
{
    FOR_EACH (counter, stager->counters)
        if (counter->loop == loop)
            return counter;
    return NULL;
}

static void add_stage(struct stager *stager, struct stmt *code, size_t position)
{
    struct arena *arena = stager->arena;
    struct stmt *marker = ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER);
    block_insert(arena, code, position, marker);
    LIST_PUSH(arena, stager->stages, ARENA_NEW(arena, struct stage, .code = code, .marker = marker));
}

static void cut_into_stages(struct stager *stager, struct stmt *loop)
{
    struct arena *arena = stager->arena;
    struct stmt *block = build_block(arena);
    struct strip strip = {.form = form_of(arena, loop)};
    struct expr *size = build_integer(arena, &type_int, stager->geometry.strip);
    strip.trips =
        block_declare(arena, block, "iterations", build_cast(arena, &type_long, loop_form_trips(arena, &strip.form)))
            ->variable;
    struct stmt *strips = ARENA_NEW(arena, struct stmt, .kind = STMT_FOR, .body = build_block(arena),
                                    .loop = ARENA_NEW(arena, struct loop_plan, 0));
    struct expr *start = strip_start(arena, strips->body, &strip, strips, size);
    struct expr *first = strip_first(arena, strips->body, &strip, start);
    struct expr *length = block_declare(arena, strips->body, "length", strip_length(arena, &strip, start, size));
    add_stage(stager, strips->body, strips->body->children.count);
    stmt_append(arena, strips->body, count_from_zero(stager, loop, first, length, stager->geometry.strip));
    stmt_append(arena, block, strips);
    *loop = *block;
}

static bool has_long_loop(const struct stager *stager, const struct stmt *code)
{
    FOR_EACH_OF (loop, find_statements(stager->arena, code, STMT_FOR))
        if (!stager_counter(stager, loop))
            return true;
    return false;
}

/* Only where every work-item of a group goes. */
static void find_stages_in(struct stager *stager, struct stmt *stmt)
{
    struct arena *arena = stager->arena;
    if (!stmt || !has_long_loop(stager, stmt))
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            find_stages_in(stager, child);
    } else if ((stmt->kind != STMT_IF && stmt->kind != STMT_FOR) || !stmt_is_uniform(arena, stmt, stager->varying)) {
        return;
    } else if (stmt->kind == STMT_IF || has_long_loop(stager, stmt->body)) {
        find_stages_in(stager, stmt->body);
        find_stages_in(stager, stmt->otherwise);
    } else if (is_counted(arena, stmt) && !stmt_has_loop(arena, stmt->body) && !find_stores(arena, stmt).count) {
        cut_into_stages(stager, stmt);
    } else {
        struct stmt *code = build_block(arena);
        stmt_append(arena, code, stmt->body);
        add_stage(stager, stmt->body = code, 0);
    }
}

void stager_find_stages(struct stager *stager)
{
    stager->condition = build_integer(stager->arena, &type_int, 1);
    find_varying(stager);
    walk_stmt(stager->body, &(struct visitor){.stmt = bound_loop, .context = stager});
    add_stage(stager, stager->body, 0);
    find_stages_in(stager, stager->body);
    find_varying(stager);
}
