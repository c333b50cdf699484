/* The `spread` step, which shares the inner loop among gangs when the nest has too few iterations to keep them busy.
 * The inner loop is cut into pieces, and a loop over the pieces becomes the nest's outermost loop. With one piece, the
 * code does what it did before. With several, each piece repeats the code before the inner loop. The code after the
 * loop moves to the schedule's `finish`, which runs once all gangs are done:
 *
 *     for (piece) for (i) {                       finish: if (several) for (i) {
 *         sum = start(i);                             sum = start(i);
 *         if (several) sum = 0;                       for (gang)
 *         for (j in piece) sum += f(i, j);                sum += partial[gang][i];
 *         if (several) partial[i] += sum;             result[i] = sum;
 *         else result[i] = sum;                   }
 *     }
 *
 * The `reductions` pass writes the statements that use the partial results. */
#include "lowering/steps/around.h"
#include "lowering/steps/strips.h"
#include "runtime/include/accc_abi.h"

enum { SCRATCH_GRAIN = 64 };

/* ---- Legality ---- */

/* Checks that the loop passes on results only through memory and reductions, since no other value survives a piece.
 * Sets `layout->own`. */
static bool find_reductions(const struct nest *nest, struct layout_of_body *layout, variable_list locals)
{
    struct arena *arena = nest->plan->arena;
    variable_list reduced = {0};
    FOR_EACH (reduction, layout->loop->loop->reductions) {
        const struct expr *base = reduction.section.base;
        if (base->kind != EXPR_VARIABLE)
            return false;
        if (LIST_HAS(locals, base->variable) && type_is_arithmetic(base->type)) {
            LIST_PUSH(arena, layout->own, reduction);
            LIST_PUSH(arena, reduced, base->variable);
        } else if (!gangs_reduce(nest, base->variable)) {
            return false;
        }
    }
    struct effects effects = effects_of_stmt(arena, layout->loop);
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable) && !LIST_HAS(reduced, variable) &&
            !gangs_reduce(nest, variable))
            return false;
    return !variables_meet(effects_of_stmt(arena, stmt_header(arena, layout->loop)).used, reduced);
}

/* The declarations before the nest that `code` needs, in order. */
static stmt_list outer_declarations(const struct nest *nest, const struct stmt *code)
{
    struct arena *arena = nest->plan->arena;
    stmt_list all = find_statements(arena, nest->schedule->body, STMT_DECLARE);
    variable_list needed = free_variables_of(arena, code);
    struct stmt *found = build_block(arena);
    for (size_t i = all.count; i-- > 0;) {
        if (!LIST_HAS(needed, all.items[i]->variable))
            continue;
        block_insert(arena, found, 0, all.items[i]);
        FOR_EACH_OF (variable, effects_of_stmt(arena, all.items[i]).used)
            LIST_ADD(arena, needed, variable);
    }
    return found->children;
}

/* A gang's variables are not visible to other gangs or to `finish`. So whatever the nest uses from before it must be a
 * constant that they can compute again. */
static bool uses_only_constants(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    variable_list written = effects_of_stmt(arena, nest->schedule->body).written;
    FOR_EACH_OF (declaration, outer_declarations(nest, nest->loops.items[0])) {
        struct effects effects = effects_of_stmt(arena, declaration);
        if (LIST_HAS(written, declaration->variable) || code_has_own_storage(arena, declaration) ||
            !effects_are_pure(&effects) || effects.reads_memory || find_accesses(arena, declaration).count)
            return false;
    }
    return true;
}

static const char *shape_obstacle(const struct nest *nest, const struct step *step)
{
    const struct loop_plan *group = nest->loops.items[0]->loop;
    bool has_work_items = nest->schedule->hardware.has_work_items;
    if (!group->gang_dimension || (has_work_items && (group->uses_lanes || !step->loop->loop->uses_lanes)))
        return "the nest has no gangs, or the loop has not their work-items";
    if (!nest->body || nest->strips.count || nest->row_streams || nest->row_prefetches)
        return "the nest has strips, or streams or prefetches along its row";
    bool are_straight = loop_is_parallel_on(step->loop, nest->schedule->hardware.kind) &&
                        loop_can_be_cut(nest->plan->arena, step->loop, 0);
    FOR_EACH (loop, nest->loops)
        are_straight &= loop_can_be_cut(nest->plan->arena, loop, 0);
    if (!are_straight)
        return "the inner loop is sequential, or an index does not go straight to its limit";
    return step->length || has_work_items ? NULL : "the host cannot estimate the trip counts";
}

static const char *spread_obstacle(struct nest *nest, const struct step *step, struct layout_of_body *layout)
{
    struct arena *arena = nest->plan->arena;
    const char *obstacle = shape_obstacle(nest, step);
    if (obstacle)
        return obstacle;
    if (!find_layout(arena, nest->body, layout))
        return "it is inside another loop";
    struct stmt *around = build_block(arena);
    LIST_PUSH(arena, around->children, layout->before);
    LIST_PUSH_ALL(arena, around->children, layout->after);
    struct effects effects = effects_of_stmt(arena, nest->body);
    if (code_has_own_storage(arena, around) || !uses_only_constants(nest) ||
        variables_meet(effects.escaped, effects_of_stmt(arena, around).declared))
        return "the pieces would share an array or a variable of one gang's";
    if (!find_reductions(nest, layout, effects.declared))
        return "it changes a scalar that it does not reduce, or reduces something other than a scalar";
    if (!nest_oracle(nest, false))
        return nest_blindness;
    return can_be_repeated(nest, layout) ? NULL : "the code before it cannot be repeated";
}

/* ---- Rewriting ---- */

/* Declares the base-2 logarithm of the number of pieces. On the CPU the host chooses it from estimates, so the kernel
 * checks that the partial results fit. With work-groups, each takes one piece, and their number decides how many pieces
 * there are. */
static struct expr *declare_halvings(struct nest *nest, const struct step *step, const struct expr *rows)
{
    struct arena *arena = nest->plan->arena;
    if (nest->schedule->hardware.has_work_items) {
        struct expr *each = build_binary(arena, OPERATOR_DIVIDE, build_provided(arena, "gangs", &type_unsigned_long),
                                         with_integer(arena, OPERATOR_MAX, rows, 1));
        each = with_integer(arena, OPERATOR_BIT_OR, each, 1);
        struct expr *zeros = build_library_call(arena, "__builtin_clzl", &type_int, (expr_list){&each, 1});
        return nest_declare(nest, "halvings",
                            build_binary(arena, OPERATOR_SUBTRACT, build_integer(arena, &type_int, 63), zeros));
    }
    struct variable *asked = build_temporary(arena, "asked", &type_int);
    LIST_PUSH(arena, nest->kernel->parameters,
              ARENA_NEW(arena, struct parameter, .name = "(pieces)", .kind = ACCC_PARAMETER_VALUE, .variable = asked,
                        .value = clone_expr(arena, step->length)));
    struct expr *fits = with_integer(arena, OPERATOR_LESS_EQUAL, rows, MOST_SPREAD_ROWS);
    return nest_declare(nest, "halvings", value_or_zero(arena, fits, build_variable(arena, asked)));
}

/* Which of the nest's iterations this is, from 0. */
static struct expr *row_number(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    struct expr *number = NULL;
    FOR_EACH (loop, nest->loops) {
        struct loop_form form = form_of(arena, loop);
        const struct type *type = form.index->type->size < type_long.size ? &type_long : &type_unsigned_long;
        struct expr *ends[] = {build_cast(arena, type, build_variable(arena, form.index)),
                               build_cast(arena, type, clone_expr(arena, form.first))};
        struct expr *place = build_binary(arena, OPERATOR_SUBTRACT, ends[form.subtracts], ends[!form.subtracts]);
        place = build_binary(arena, OPERATOR_DIVIDE, place, clone_expr(arena, form.step));
        number = !number ? place
                         : build_binary(arena, OPERATOR_ADD,
                                        build_binary(arena, OPERATOR_MULTIPLY, number, nest_trips(nest, loop)), place);
    }
    return number;
}

/* Builds `finish`: a copy of the nest, with `combine` in place of the inner loop. Work-items share the copy's
 * iterations, unless the nest has reductions. */
static void make_finish(struct nest *nest, struct pieces *pieces, const struct stmt *inner)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *copy = clone_code(arena, nest->loops.items[0]);
    stmt_list loops = find_statements(arena, copy, STMT_FOR);
    FOR_EACH (loop, loops)
        *loop->loop = (struct loop_plan){0};
    FOR_EACH_OF (original, find_statements(arena, nest->loops.items[0], STMT_FOR))
        if (original == inner)
            pieces->combine = loops.items[original_at];
    *pieces->combine = *build_block(arena);
    if (nest->schedule->hardware.has_work_items && nest_request(nest, false).reduced.count) {
        wrap_in(arena, copy, STMT_LEADER);
    } else if (nest->schedule->hardware.has_work_items) {
        for (size_t i = 0; i < nest->loops.count; i++)
            loops.items[i]->loop->is_parallel = true;
        copy->loop->depth = (int)nest->loops.count;
        copy->loop->uses_lanes = true;
    }
    struct stmt *uses = build_block(arena), *finish = nest->schedule->finish = build_block(arena);
    copy = build_if(arena, clone_expr(arena, pieces->halvings), copy, NULL);
    LIST_PUSH(arena, uses->children, copy);
    LIST_PUSH(arena, uses->children, build_evaluate(arena, pieces->rows));
    FOR_EACH_OF (declaration, outer_declarations(nest, uses))
        stmt_append(arena, finish, clone_code(arena, declaration));
    if (nest->schedule->hardware.has_work_items) {
        pieces->start = build_block(arena);
        stmt_append(arena, finish, build_if(arena, clone_expr(arena, pieces->halvings), pieces->start, NULL));
        stmt_append(arena, finish, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    }
    stmt_append(arena, finish, copy);
}

/* Reserves memory for the partial results. On the CPU it asks for more than ACCC_LARGEST_FUSED_PARTIAL bytes. That
 * stops libacc from running the launch in slices, which would be wrong with several pieces. */
static void reserve_partials(struct nest *nest, const struct step *step, reduction_list reductions)
{
    struct arena *arena = nest->plan->arena;
    int64_t bytes = 0, least = 2 * (int64_t)ACCC_LARGEST_FUSED_PARTIAL;
    FOR_EACH (reduction, reductions)
        bytes += piece_result_bytes(&nest->schedule->hardware, &reduction);
    if (nest->schedule->hardware.has_work_items) {
        nest->schedule->partial_bytes = build_integer(arena, &type_long, (bytes | (SCRATCH_GRAIN - 1)) + 1);
        return;
    }
    nest->schedule->partial_bytes = value_or_zero(arena, clone_expr(arena, step->length),
                                                  build_integer(arena, &type_long, bytes > least ? bytes : least));
}

/* The test for several pieces. It is marked as unlikely, because the test's own cost matters only in short loops, which
 * have one piece. */
static struct expr *are_several(struct arena *arena, const struct expr *halvings)
{
    struct expr *arguments[] = {build_cast(arena, &type_long, with_integer(arena, OPERATOR_NOT_EQUAL, halvings, 0)),
                                build_integer(arena, &type_long, 0)};
    return build_library_call(arena, "__builtin_expect", &type_long, (expr_list){arguments, COUNT_OF(arguments)});
}

/* Puts the code that follows the loop, or that runs instead of it, under the condition that there is only one piece.
 * The statements of one block share one test, since they may use each other's variables. */
static void skip_after(struct arena *arena, struct stmt *stmt, const struct stmt *loop, const struct expr *halvings)
{
    if (!stmt || stmt == loop)
        return;
    if (!stmt_contains(stmt, loop)) {
        wrap_in(arena, stmt, STMT_IF);
        stmt->value = build_unary(arena, OPERATOR_NOT, are_several(arena, halvings));
        return;
    }
    skip_after(arena, stmt->body, loop, halvings);
    skip_after(arena, stmt->otherwise, loop, halvings);
    struct stmt *rest = NULL;
    stmt_list kept = {0};
    FOR_EACH (child, stmt->children) {
        LIST_PUSH(arena, *(rest ? &rest->children : &kept), child);
        if (!rest && stmt_contains(child, loop)) {
            skip_after(arena, child, loop, halvings);
            rest = build_block(arena);
        }
    }
    if (rest && rest->children.count) {
        skip_after(arena, rest, loop, halvings);
        LIST_PUSH(arena, kept, rest);
    }
    stmt->children = kept;
}

/* The iteration at which a piece starts (`offset` is 0) or ends (`offset` is 1). */
static struct expr *piece_bound(struct arena *arena, struct variable *piece, int offset, const struct expr *length,
                                const struct expr *trips)
{
    struct expr *number = with_integer(arena, OPERATOR_ADD, build_variable(arena, piece), offset);
    return build_binary(arena, OPERATOR_MIN, build_binary(arena, OPERATOR_MULTIPLY, number, clone_expr(arena, length)),
                        clone_expr(arena, trips));
}

/* Narrows the loop to one piece, whose bounds go into `block`. Pieces start at multiples of `grain`, a power of two. */
static void narrow(struct arena *arena, struct stmt *loop, struct stmt *block, struct variable *piece,
                   const struct expr *halvings, int grain)
{
    struct loop_form form = form_of(arena, loop);
    struct expr *trips =
        block_declare(arena, block, "whole_trips", build_cast(arena, &type_long, loop_form_trips(arena, &form)));
    loop->loop->piece_trips =
        build_binary(arena, OPERATOR_SHIFT_RIGHT, clone_expr(arena, trips), clone_expr(arena, halvings));
    struct expr *length = with_integer(arena, OPERATOR_BIT_OR, loop->loop->piece_trips, grain - 1);
    length = block_declare(arena, block, "piece_length", with_integer(arena, OPERATOR_ADD, length, 1));
    struct expr *start = block_declare(arena, block, "piece_start", piece_bound(arena, piece, 0, length, trips));
    struct expr *end = block_declare(arena, block, "piece_end", piece_bound(arena, piece, 1, length, trips));
    loop->loop->trips =
        block_declare(arena, block, "piece_trips",
                      build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, end), clone_expr(arena, start)));
    struct expr *first = block_declare(arena, block, "piece_first", loop_form_index_at(arena, &form, start));
    struct expr *limit = block_declare(arena, block, "piece_limit", loop_form_index_at(arena, &form, end));
    loop->children.items[0]->value = first;
    loop->value = build_binary(arena, form.subtracts ? OPERATOR_GREATER : OPERATOR_LESS,
                               build_variable(arena, form.index), limit);
    /* The whole loop was a multiple of the vector width, but a piece need not be. */
    if (loop->loop->row.lanes && loop->loop->row.rest == REST_NONE)
        loop->loop->row.rest = REST_SCALAR;
}

/* The loop over the pieces takes over the group's plan. */
static void add_piece_loop(struct nest *nest, struct variable *piece, const struct expr *halvings)
{
    struct arena *arena = nest->plan->arena;
    struct expr *count = nest_declare(
        nest, "pieces",
        build_binary(arena, OPERATOR_SHIFT_LEFT, build_integer(arena, &type_long, 1), clone_expr(arena, halvings)));
    struct stmt *first = nest->loops.items[0], *loop = build_counted_loop(arena, piece, clone_expr(arena, count));
    struct loop_plan *group = first->loop;
    *loop->loop = (struct loop_plan){.reductions = group->reductions,
                                     .is_parallel = true,
                                     .depth = group->depth + 1,
                                     .gang_dimension = group->gang_dimension,
                                     .uses_lanes = group->uses_lanes,
                                     .trips = count,
                                     .counts_pieces = true};
    group->reductions = (reduction_list){0};
    group->depth = group->gang_dimension = 0;
    group->uses_lanes = false;
    loop->body = first;
    struct stmt block = {STMT_BLOCK, .children = nest->loops}, rest = {STMT_BLOCK};
    block_insert(arena, &block, 0, loop);
    nest->loops = block.children;
    FOR_EACH (child, nest->block->children)
        LIST_PUSH(arena, rest.children, child == first ? loop : child);
    nest->block->children = rest.children;
}

static struct pieces *plan_pieces(struct nest *nest, const struct step *step, reduction_list reductions)
{
    struct arena *arena = nest->plan->arena;
    struct pieces *pieces = ARENA_NEW(arena, struct pieces, .rows = build_integer(arena, &type_long, 1),
                                      .row = row_number(nest), .whole_loop = clone_code(arena, step->loop));
    FOR_EACH (reduction, reductions) {
        reduction.section = clone_section(arena, reduction.section);
        LIST_PUSH(arena, pieces->reductions, reduction);
    }
    FOR_EACH (loop, nest->loops)
        pieces->rows = build_binary(arena, OPERATOR_MULTIPLY, pieces->rows, nest_trips(nest, loop));
    pieces->halvings = declare_halvings(nest, step, pieces->rows);
    return pieces;
}

/* Inserts a test for several pieces, `from_end` statements before the block's end. Returns its empty body. */
static struct stmt *insert_test(struct arena *arena, struct stmt *block, size_t from_end, const struct expr *halvings)
{
    struct stmt *test = build_if(arena, are_several(arena, halvings), build_block(arena), NULL);
    block_insert(arena, block, block->children.count - from_end, test);
    return test->body;
}

const char *step_spread(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct layout_of_body layout = {step->loop, build_block(arena)};
    const char *obstacle = spread_obstacle(nest, step, &layout);
    if (obstacle)
        return obstacle;

    struct pieces *pieces = plan_pieces(nest, step, layout.own);
    if (nest->schedule->hardware.has_work_items) {
        nest->schedule->layout = LAYOUT_PIECES;
        nest->schedule->extents[0] = clone_expr(arena, pieces->rows);
        nest->schedule->extents[1] = group_trips(arena, (stmt_list){&layout.loop, 1});
    }
    if (layout.after.count) {
        make_finish(nest, pieces, step->loop);
        reserve_partials(nest, step, layout.own);
    }
    skip_after(arena, nest->body, step->loop, pieces->halvings);
    struct variable *piece = build_temporary(arena, "piece", &type_long);
    struct stmt *block = step->loop, *loop = wrap_in_block(arena, block);
    block->children = (stmt_list){0};
    narrow(arena, loop, block, piece, pieces->halvings, step->size);
    stmt_append(arena, block, loop);
    add_piece_loop(nest, piece, pieces->halvings);
    /* If no code follows the loop, nothing uses the results of its reductions. */
    if (layout.after.count && layout.own.count) {
        nest->schedule->pieces = pieces;
        pieces->start = pieces->start ? pieces->start : insert_test(arena, nest->block, 1, pieces->halvings);
        pieces->reset = insert_test(arena, block, 1, pieces->halvings);
        pieces->save = insert_test(arena, block, 0, pieces->halvings);
    }
    add_transformation(arena, loop, "Gangs share this loop too, if it is long and the loops around it are short");
    nest->detail = " among gangs, if the nest has few iterations";
    return NULL;
}
