/* The `relay` step, which gives lanes a share in a loop that must keep its order, such as a sum under `loop seq`. Most
 * of such a loop is loads and arithmetic that do not depend on earlier iterations; these are called its terms.
 *
 * A gang takes a few of the nest's iterations, called its rows, and cuts the loop into chunks. Most of its lanes
 * compute the terms of one chunk (they feed). Meanwhile one lane for each row combines the terms of the previous chunk
 * in order (it takes):
 *
 *     for (rows) {
 *         lanes: state[row] = the sum before the loop;
 *         for (chunk)
 *             lanes: either terms[chunk % 2][k][row] = a[row][k] * x[k];
 *                    or     for (k) state[row] += terms[(chunk - 1) % 2][k][row];
 *         lanes: sum = state[row]; the code after the loop;
 *     }
 *
 * Every operation keeps its operands, so the result is the sequential one. */
#include "lowering/analysis/cost.h"
#include "lowering/steps/around.h"
#include "lowering/steps/strips.h"

enum { MOST_TERMS = 6, WIDEST_TERM = 8 };

struct relay {
    struct nest *nest;
    struct arena *arena;
    struct layout_of_body layout;
    struct loop_form form; /* of the loop, with bounds that are valid before the nest */
    variable_list carried; /* the body's scalars that the loop changes */
    variable_list ordered; /* `carried`, and the loop's own variables that are computed from them */
    variable_list own;     /* the variables that may differ between rows, or along a row */
    struct stmt *feeding;  /* the loop's statements that need none of `ordered`, and those that compute the terms */
    struct stmt *taking;   /* the other statements, in which variables stand for the terms */
    variable_list terms;
    bool failed;

    int rows, lanes, each; /* rows in a gang; feeding lanes for each row; iterations that a lane feeds in a chunk */
    bool rows_are_adjacent;
    struct strip *strip;
    struct expr *trips;
    struct variable *reached;
    variable_list states, buffers; /* an array for each of `carried`, and for each of `terms` */
};

/* ---- Dividing an iteration ---- */

static bool uses_any(const struct relay *relay, const struct expr *expr, variable_list variables)
{
    return variables_meet(effects_of_expr(relay->arena, expr).used, variables);
}

static bool is_conditional_operand(const struct expr *expr, size_t position)
{
    return position && (expr->kind == EXPR_CONDITIONAL || expr->op == OPERATOR_AND || expr->op == OPERATOR_OR);
}

/* Turns the largest subexpressions that do not depend on earlier iterations into terms. Every term is always computed,
 * so one that the program might skip must not load or trap. */
static void take_terms(struct relay *relay, struct expr *expr, bool may_be_skipped)
{
    struct arena *arena = relay->arena;
    struct stmt *code = build_evaluate(arena, expr);
    if (uses_any(relay, expr, relay->ordered)) {
        relay->failed |= expr->kind == EXPR_STATEMENT || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
                         (expr_is_assignment(expr) && !LIST_HAS(relay->ordered, lvalue_owner(expr->operands.items[0])));
        FOR_EACH (operand, expr->operands)
            take_terms(relay, operand, may_be_skipped || is_conditional_operand(expr, operand_at));
        return;
    }
    bool loads = find_accesses(arena, code).count || effects_of_expr(arena, expr).reads_memory;
    if (expr->kind == EXPR_FUNCTION || (!loads && !uses_any(relay, expr, relay->own)))
        return;
    relay->failed |= !type_is_arithmetic(expr->type) || expr->type->size > WIDEST_TERM || !expr_is_pure(arena, expr) ||
                     (may_be_skipped && (loads || code_may_trap(code)));
    if (relay->failed)
        return;
    struct expr *term = block_declare(arena, relay->feeding, "term", arena_copy(arena, expr, sizeof *expr));
    LIST_PUSH(arena, relay->terms, term->variable);
    *expr = *term;
}

static void take_terms_in(struct relay *relay, struct stmt *stmt, bool may_be_skipped)
{
    if (!stmt)
        return;
    relay->failed |= stmt->kind != STMT_EXPRESSION && stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK &&
                     !(stmt->kind == STMT_DECLARE && stmt->value && type_is_arithmetic(stmt->variable->type));
    if (relay->failed)
        return;
    if (stmt->value)
        take_terms(relay, stmt->value, may_be_skipped);
    if (stmt->kind == STMT_DECLARE)
        LIST_PUSH(relay->arena, relay->ordered, stmt->variable);
    FOR_EACH (child, stmt->children)
        take_terms_in(relay, child, may_be_skipped);
    take_terms_in(relay, stmt->body, true);
    take_terms_in(relay, stmt->otherwise, true);
}

static void divide(struct relay *relay, struct stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            divide(relay, child);
    } else if (variables_meet(effects_of_stmt(relay->arena, stmt).used, relay->ordered)) {
        take_terms_in(relay, stmt, false);
        LIST_PUSH(relay->arena, relay->taking->children, stmt);
    } else {
        LIST_PUSH(relay->arena, relay->feeding->children, stmt);
    }
}

/* ---- Legality ---- */

static bool has_common_bounds(struct relay *relay)
{
    struct arena *arena = relay->arena;
    struct iteration *oracle = nest_oracle(relay->nest, false);
    struct expr **bounds[] = {&relay->form.first, &relay->form.limit};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        struct expr *bound = *bounds[i] = oracle_spell_value(oracle, *bounds[i]);
        if (!bound || uses_any(relay, bound, relay->own) || code_may_trap(build_evaluate(arena, bound)) ||
            find_accesses(arena, build_evaluate(arena, bound)).count || effects_of_expr(arena, bound).reads_memory)
            return false;
    }
    return true;
}

static bool find_carried(struct relay *relay, const struct effects *loop, const struct effects *body)
{
    FOR_EACH (variable, loop->written) {
        if (LIST_HAS(loop->declared, variable))
            continue;
        if (!LIST_HAS(body->declared, variable) || !type_is_arithmetic(variable->type) ||
            variable->type->size > WIDEST_TERM || LIST_HAS(body->escaped, variable))
            return false;
        LIST_PUSH(relay->arena, relay->carried, variable);
        LIST_PUSH(relay->arena, relay->ordered, variable);
    }
    return relay->carried.count;
}

static const char *relay_obstacle(struct relay *relay)
{
    struct arena *arena = relay->arena;
    struct nest *nest = relay->nest;
    struct stmt *loop = relay->layout.loop;
    if (!nest->schedule->hardware.local_bytes || !nest->body || nest->strips.count || nest->is_grid ||
        !loop_can_be_cut(arena, nest_loop(nest, 0), 0) || nest->kernel->reductions.count)
        return "the device has no local memory, or the nest cannot be cut";
    if (!nest_oracle(nest, false))
        return nest_blindness;
    if (!loop_form_match(arena, loop, &relay->form, NULL) || !relay->form.declares_index ||
        !loop_can_be_cut(arena, loop, 0) || !find_layout(arena, nest->body, &relay->layout))
        return "it is not a counted loop of the body itself";
    struct effects effects = effects_of_stmt(arena, loop->body), body = effects_of_stmt(arena, nest->body);
    if (effects.writes_memory || body.has_side_effects || LIST_HAS(effects.written, relay->form.index) ||
        find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE) || find_jump_out(nest->body, JUMP_CONTINUE) ||
        code_has_own_storage(arena, nest->body) || !find_carried(relay, &effects, &body))
        return "it has a store or a jump, or carries something other than the body's numbers";
    LIST_PUSH_ALL(arena, relay->own, body.declared);
    FOR_EACH (axis, nest->axes)
        LIST_PUSH(arena, relay->own, axis.index);
    if (!has_common_bounds(relay))
        return "its bounds are loaded, or differ between the nest's iterations";
    if (!can_be_repeated(nest, &relay->layout))
        return "the code before it cannot be repeated";
    divide(relay, clone_code(arena, loop->body));
    if (relay->failed || !relay->terms.count || relay->terms.count > MOST_TERMS)
        return "its loads depend on what it carries, or it has too many terms";
    return NULL;
}

/* ---- Rewriting ---- */

static struct expr *name_of(const struct relay *relay, struct variable *variable)
{
    return build_variable(relay->arena, variable);
}

static struct expr *plus(const struct relay *relay, struct expr *left, struct expr *right)
{
    return build_binary(relay->arena, OPERATOR_ADD, left, right);
}

static struct expr *element_of(const struct relay *relay, struct variable *array, const struct expr *index)
{
    return build_index(relay->arena, name_of(relay, array), clone_expr(relay->arena, index));
}

static void assign(const struct relay *relay, struct stmt *block, struct expr *target, struct expr *value)
{
    stmt_append(relay->arena, block, build_initialization(relay->arena, target, value));
}

static void drop_after(struct arena *arena, struct stmt *stmt, const struct stmt *loop)
{
    if (!stmt || stmt == loop)
        return;
    if (!stmt_contains(stmt, loop)) {
        *stmt = *build_block(arena);
        return;
    }
    drop_after(arena, stmt->body, loop);
    drop_after(arena, stmt->otherwise, loop);
    for (size_t i = 0; i < stmt->children.count; i++) {
        if (stmt_contains(stmt->children.items[i], loop)) {
            stmt->children.count = i + 1;
            drop_after(arena, stmt->children.items[i], loop);
        }
    }
}

/* Appends to `block` a copy of the nest's body for one of the gang's rows, under a test that the row exists. Returns
 * the empty block that replaces the inner loop in the copy. */
static struct stmt *add_body(const struct relay *relay, struct stmt *block, const struct expr *row, bool is_whole)
{
    struct arena *arena = relay->arena;
    struct stmt *copy = clone_code(arena, relay->nest->body);
    stmt_list loops = find_statements(arena, relay->nest->body, STMT_FOR);
    size_t at = 0;
    while (loops.items[at] != relay->layout.loop)
        at++;
    struct stmt *place = find_statements(arena, copy, STMT_FOR).items[at];
    *place = *build_block(arena);
    if (!is_whole)
        drop_after(arena, copy, place);
    stmt_prepend(arena, copy, strip_index(arena, relay->strip, clone_expr(arena, row)));
    struct expr *exists =
        build_binary(arena, OPERATOR_LESS, clone_expr(arena, row), clone_expr(arena, relay->strip->length));
    stmt_append(arena, block, build_if(arena, exists, copy, NULL));
    return place;
}

static struct stmt *add_lane_loop(const struct relay *relay, struct stmt *block, const char *name, int count)
{
    struct arena *arena = relay->arena;
    struct stmt *loop =
        build_counted_loop(arena, build_temporary(arena, name, &type_int), build_integer(arena, &type_int, count));
    *loop->loop = (struct loop_plan){.is_parallel = true, .depth = 1, .uses_lanes = true};
    stmt_append(arena, block, loop);
    return loop;
}

static struct expr *index_of(const struct relay *relay, const struct stmt *loop)
{
    return name_of(relay, form_of(relay->arena, loop).index);
}

/* The index in the buffers of the terms for this `step` and `row`. Chunks use the two halves of each buffer in turn. */
static struct expr *place_of(const struct relay *relay, const struct expr *chunk, struct expr *step,
                             const struct expr *row)
{
    struct arena *arena = relay->arena;
    struct expr *half = build_cast(arena, &type_int, with_integer(arena, OPERATOR_BIT_AND, chunk, 1));
    step = plus(relay, with_integer(arena, OPERATOR_MULTIPLY, half, (int64_t)relay->lanes * relay->each), step);
    return plus(relay, with_integer(arena, OPERATOR_MULTIPLY, step, relay->rows), clone_expr(arena, row));
}

/* Declares the number of iterations in the chunk, which is smaller for the last one. */
static struct expr *declare_length(const struct relay *relay, struct stmt *block, const struct expr *chunk)
{
    struct arena *arena = relay->arena;
    int64_t size = (int64_t)relay->lanes * relay->each;
    struct expr *left = build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, relay->trips),
                                     with_integer(arena, OPERATOR_MULTIPLY, chunk, size));
    return block_declare(arena, block, "length",
                         build_cast(arena, &type_int, with_integer(arena, OPERATOR_MIN, left, size)));
}

/* A lane that is past the loop's end repeats the last iteration. That needs no branch, so all its loads can be in
 * flight at once. */
static struct stmt *feed_chunk(const struct relay *relay, const struct expr *chunk, struct expr *feeder)
{
    struct arena *arena = relay->arena;
    struct stmt *block = build_block(arena);
    int width = relay->rows_are_adjacent ? relay->rows : relay->lanes;
    struct expr *parts[] = {with_integer(arena, OPERATOR_DIVIDE, feeder, width),
                            with_integer(arena, OPERATOR_REMAINDER, feeder, width)};
    struct expr *row = block_declare(arena, block, "row", parts[relay->rows_are_adjacent]);
    struct expr *lane = block_declare(arena, block, "place", parts[!relay->rows_are_adjacent]);
    struct expr *length = declare_length(relay, block, chunk);
    struct stmt *place = add_body(relay, block, row, false);
    for (int i = 0; i < relay->each; i++) {
        struct stmt *one = build_block(arena);
        struct expr *step =
            block_declare(arena, one, "step", with_integer(arena, OPERATOR_ADD, lane, (int64_t)i * relay->lanes));
        struct expr *within = build_binary(arena, OPERATOR_MIN, clone_expr(arena, step),
                                           with_integer(arena, OPERATOR_SUBTRACT, length, 1));
        struct expr *at =
            plus(relay, with_integer(arena, OPERATOR_MULTIPLY, chunk, (int64_t)relay->lanes * relay->each), within);
        stmt_append(arena, one, build_declare(arena, relay->form.index, loop_form_index_at(arena, &relay->form, at)));
        LIST_PUSH_ALL(arena, one->children, clone_code(arena, relay->feeding)->children);
        FOR_EACH (term, relay->terms)
            assign(
                relay, one,
                element_of(relay, relay->buffers.items[term_at], place_of(relay, chunk, clone_expr(arena, step), row)),
                name_of(relay, term));
        stmt_append(arena, place, one);
    }
    return block;
}

static struct stmt *take_chunk(const struct relay *relay, const struct expr *chunk, const struct expr *row)
{
    struct arena *arena = relay->arena;
    struct stmt *block = build_block(arena);
    struct stmt *loop =
        build_counted_loop(arena, build_temporary(arena, "step", &type_int), declare_length(relay, block, chunk));
    FOR_EACH (variable, relay->carried)
        stmt_append(arena, block,
                    build_declare(arena, variable, element_of(relay, relay->states.items[variable_at], row)));
    FOR_EACH (term, relay->terms)
        stmt_append(arena, loop->body,
                    build_declare(arena, term,
                                  element_of(relay, relay->buffers.items[term_at],
                                             place_of(relay, chunk, index_of(relay, loop), row))));
    stmt_append(arena, loop->body, relay->taking);
    /* With a constant trip count the loop can be unrolled, so that its loads run ahead of the chain of dependent
     * operations. */
    int size = relay->lanes * relay->each;
    struct stmt *whole = build_counted_loop(arena, form_of(arena, loop).index, build_integer(arena, &type_int, size));
    whole->body = clone_code(arena, loop->body);
    whole->loop->is_unrolled = !cost_of_iteration(arena, loop).library_calls;
    stmt_append(arena, block,
                build_if(arena, with_integer(arena, OPERATOR_EQUAL, form_of(arena, loop).limit, size), whole, loop));
    FOR_EACH (variable, relay->carried)
        assign(relay, block, element_of(relay, relay->states.items[variable_at], row), name_of(relay, variable));
    return build_if(arena, element_of(relay, relay->reached, row), block, NULL);
}

/* The loop over the chunks. The gang's first warp takes the terms, and the other warps feed them. */
static void add_chunks(const struct relay *relay, struct stmt *block)
{
    struct arena *arena = relay->arena;
    int warp = relay->nest->schedule->hardware.warp, size = relay->lanes * relay->each;
    struct expr *count = block_declare(
        arena, block, "chunks",
        with_integer(arena, OPERATOR_DIVIDE, with_integer(arena, OPERATOR_ADD, relay->trips, size - 1), size));
    struct stmt *chunks = build_counted_loop(arena, build_temporary(arena, "chunk", &type_long),
                                             with_integer(arena, OPERATOR_ADD, count, 1));
    stmt_append(arena, block, chunks);
    struct stmt *lanes = add_lane_loop(relay, chunks->body, "item", warp + relay->rows * relay->lanes);
    struct expr *chunk = index_of(relay, chunks), *item = index_of(relay, lanes);
    struct expr *takes = build_binary(arena, OPERATOR_AND, with_integer(arena, OPERATOR_LESS, item, relay->rows),
                                      with_integer(arena, OPERATOR_GREATER, chunk, 0));
    struct expr *feeds =
        build_binary(arena, OPERATOR_AND, with_integer(arena, OPERATOR_GREATER_EQUAL, item, warp),
                     build_binary(arena, OPERATOR_LESS, clone_expr(arena, chunk), clone_expr(arena, count)));
    struct stmt *feeding =
        build_if(arena, feeds, feed_chunk(relay, chunk, with_integer(arena, OPERATOR_SUBTRACT, item, warp)), NULL);
    stmt_append(
        arena, lanes->body,
        build_if(arena, takes, take_chunk(relay, with_integer(arena, OPERATOR_SUBTRACT, chunk, 1), item), feeding));
}

static struct variable *declare_array(const struct relay *relay, struct stmt *block, const char *name,
                                      const struct type *element, int length)
{
    struct variable *array = build_temporary(
        relay->arena, name, type_array_of(relay->arena, type_unqualified(relay->arena, element), length));
    stmt_append(relay->arena, block, build_declare(relay->arena, array, NULL));
    return array;
}

static void fill_gang(struct relay *relay, struct stmt *block)
{
    struct arena *arena = relay->arena;
    relay->reached = declare_array(relay, block, "reached", &type_int, relay->rows);
    FOR_EACH (variable, relay->carried)
        LIST_PUSH(arena, relay->states, declare_array(relay, block, "state", variable->type, relay->rows));
    FOR_EACH (term, relay->terms)
        LIST_PUSH(arena, relay->buffers,
                  declare_array(relay, block, "terms", term->type, 2 * relay->rows * relay->lanes * relay->each));

    struct stmt *first = add_lane_loop(relay, block, "row", relay->rows);
    struct expr *row = index_of(relay, first);
    assign(relay, first->body, element_of(relay, relay->reached, row), build_integer(arena, &type_int, 0));
    struct stmt *place = add_body(relay, first->body, row, false);
    assign(relay, place, element_of(relay, relay->reached, row), build_integer(arena, &type_int, 1));
    FOR_EACH (variable, relay->carried)
        assign(relay, place, element_of(relay, relay->states.items[variable_at], row), name_of(relay, variable));

    add_chunks(relay, block);

    struct stmt *last = add_lane_loop(relay, block, "row", relay->rows);
    row = index_of(relay, last);
    place = add_body(relay, last->body, row, true);
    FOR_EACH (variable, relay->carried)
        assign(relay, place, name_of(relay, variable), element_of(relay, relay->states.items[variable_at], row));
    strip_give_reductions(arena, last, relay->nest);
}

const char *step_relay(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    const struct geometry *geometry = step->geometry;
    struct relay relay = {nest,
                          arena,
                          {step->loop, build_block(arena)},
                          .feeding = build_block(arena),
                          .taking = build_block(arena),
                          .rows = geometry->lanes[SIDE_ROW],
                          .lanes = geometry->lanes[SIDE_COLUMN],
                          .rows_are_adjacent = step->is_aligned};
    const char *obstacle =
        relay.rows > nest->schedule->hardware.warp ? "one warp cannot take so many rows" : relay_obstacle(&relay);
    if (obstacle)
        return obstacle;
    int bytes = 0;
    FOR_EACH (term, relay.terms)
        bytes += (int)term->type->size;
    relay.each = step->size / (2 * relay.rows * relay.lanes * bytes);
    relay.each = relay.each < 1                             ? 1
                 : relay.each > geometry->each[SIDE_COLUMN] ? geometry->each[SIDE_COLUMN]
                                                            : relay.each;

    struct stmt *outer = nest_loop(nest, 0), *block = build_block(arena);
    struct expr *size = build_integer(arena, &type_int, relay.rows);
    relay.strip = strip_of(nest, outer);
    relay.trips = nest_declare(nest, "relayed", build_cast(arena, &type_long, loop_form_trips(arena, &relay.form)));
    nest->schedule->extents[1] = clone_expr(arena, relay.trips);
    strip_count_to(arena, relay.strip, outer,
                   nest_declare(nest, "gangs_needed", strip_covering(arena, relay.strip, size)));
    strip_declare(arena, block, relay.strip,
                  with_integer(arena, OPERATOR_MULTIPLY,
                               build_cast(arena, &type_long, name_of(&relay, relay.strip->number)), relay.rows),
                  size);
    fill_gang(&relay, block);
    outer->body = block;
    nest->body = NULL;
    nest->schedule->layout = nest->wanted = LAYOUT_RELAY;
    add_transformation(arena, outer,
                       arena_format(arena,
                                    "A gang takes %d iterations. Its lanes compute the terms of the loop at line %d, "
                                    "and one lane for each goes through them in order",
                                    relay.rows, plan_line(nest->plan, step->loop->span.begin)));
    nest->detail = arena_format(arena, " for %d rows, %d iterations at a time", relay.rows, relay.lanes * relay.each);
    return NULL;
}
