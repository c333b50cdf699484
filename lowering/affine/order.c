/* Orders a set of a tile's instances, as an isl schedule tree. The order is the program's own, with these changes:
 *
 * - A loop that carries no dependence here may sink below the loops inside it. Each statement then gets a copy of it.
 * - Two innermost loops that both carry dependences run diagonal by diagonal, so that no iteration has to wait for the
 *   one just before it.
 * - The sweeps of one time step advance together, row by row, so that each finds the others' rows in the L1 cache. */
#include "lowering/affine/tiling.h"

struct orderer {
    struct tiling *tiling;
    struct affine_nest *nest;
    isl_union_set *instances;
    isl_union_map *dependences; /* among them */
};

static isl_set *instances_of(const struct orderer *orderer, const struct affine_statement *statement)
{
    return isl_union_set_extract_set(orderer->instances, isl_set_get_space(statement->instances));
}

/* Puts a loop around the schedule. A loop with other loops inside is printed only once, even if its statements have
 * different bounds, which keeps the code short. */
static isl_schedule *under_band(const struct orderer *orderer, isl_schedule *inside, isl_multi_union_pw_aff *values,
                                struct band band, bool is_innermost)
{
    struct affine_nest *nest = orderer->nest;
    inside = isl_schedule_insert_partial_schedule(inside, values);
    isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(inside), 0);
    isl_schedule_free(inside);
    if (!is_innermost)
        node = isl_schedule_node_band_member_set_ast_loop_type(node, 0, isl_ast_loop_atomic);
    node = isl_schedule_node_insert_mark(
        node, isl_id_alloc(nest->objects.context, "loop", arena_copy(nest->algebra.arena, &band, sizeof band)));
    return isl_schedule_node_get_schedule(HOLD(nest, node));
}

static isl_schedule *under_loop(const struct orderer *orderer, isl_schedule *inside, const struct affine_loop *loop,
                                bool is_innermost, bool is_parallel)
{
    return under_band(orderer, inside, loop_coordinate(orderer->nest, loop), (struct band){loop, is_parallel},
                      is_innermost);
}

static isl_schedule *leaf(isl_set *instances)
{
    return isl_schedule_from_domain(isl_union_set_from_set(instances));
}

static bool is_fixed_in_tile(const struct tiling *tiling, const struct affine_statement *statement,
                             const struct affine_loop *loop)
{
    FOR_EACH (axis, tiling->axes)
        if (axis.cut.most == 1 && axis_follows(&axis, statement, loop))
            return true;
    return false;
}

/* The loop that best suits SIMD lanes: among the deepest statement's loops from `depth` inwards, the parallel one with
 * the fewest strided accesses. Null if there is none. */
static const struct affine_loop *best_for_lanes(const struct orderer *orderer, affine_statement_list statements,
                                                int depth)
{
    const struct affine_statement *deepest = statements.items[0];
    FOR_EACH (statement, statements)
        deepest = statement->loops.count > deepest->loops.count ? statement : deepest;
    const struct affine_loop *best = NULL;
    int fewest = 0;
    for (int i = (int)deepest->loops.count; i-- > depth;) {
        const struct affine_loop *loop = deepest->loops.items[i];
        int strided = 0;
        FOR_EACH (access, deepest->accesses)
            strided += affine_stride(orderer->nest, access, loop) == STRIDE_OTHER;
        if ((!best || strided < fewest) && !is_fixed_in_tile(orderer->tiling, deepest, loop) &&
            !loop_carries(orderer->nest, loop, orderer->dependences)) {
            best = loop;
            fewest = strided;
        }
    }
    return best;
}

/* For a loop whose body is one inner loop, numbers the diagonals so that every dependence that either loop carries
 * leads to a higher diagonal. Null if that is not needed or not possible. */
static isl_multi_union_pw_aff *diagonals_of(const struct orderer *orderer, affine_statement_list statements,
                                            const struct affine_loop *loop)
{
    enum { STEEPEST = 2 };
    struct affine_nest *nest = orderer->nest;
    const struct affine_statement *first = statements.items[0];
    const struct affine_loop *inner = first->loops.items[first->loops.count - 1];
    statement_set members = 0;
    FOR_EACH (statement, statements) {
        if (inner->depth != loop->depth + 1 || statement->loops.items[statement->loops.count - 1] != inner)
            return NULL;
        members |= 1U << statement->number;
    }
    if (!loop_carries(nest, inner, orderer->dependences) || !loop_carries(nest, loop, orderer->dependences))
        return NULL;
    for (int slope = 1; slope <= STEEPEST; slope++) {
        struct axis diagonal = {0};
        FOR_EACH (statement, statements) {
            diagonal.positions[statement->number].coefficients[loop->depth] = slope;
            diagonal.positions[statement->number].coefficients[inner->depth] = 1;
        }
        isl_multi_union_pw_aff *values = HOLD(nest, axis_values(nest, &diagonal, members));
        if (all_rise(nest, carried_by(nest, loop, orderer->dependences), values))
            return values;
    }
    return NULL;
}

static isl_schedule *order_sequence(const struct orderer *orderer, affine_statement_list statements, int depth,
                                    const struct affine_loop *sunk);

/* No dependence leads to a lower position on an axis, so a loop along an axis may be put around any part of a legal
 * order. */
static isl_schedule *order_time_loop(const struct orderer *orderer, affine_statement_list statements,
                                     const struct affine_loop *loop)
{
    const struct tiling *tiling = orderer->tiling;
    isl_schedule *step = order_sequence(orderer, statements, 1, NULL);
    if (tiling->axes.count > 2 && statements.count > 1) {
        struct axis rows = tiling->axes.items[0];
        FOR_EACH (statement, statements)
            rows.positions[statement->number].coefficients[0] = 0;
        step = under_band(orderer, step, axis_values(orderer->nest, &rows, ~0U),
                          (struct band){tiling->main->loops.items[1]}, false);
    }
    return under_loop(orderer, step, loop, false, false);
}

/* Orders the statements, which are those inside `loop`. `sunk` is a loop that is being moved innermost, or null. */
static isl_schedule *order_loop(const struct orderer *orderer, affine_statement_list statements,
                                const struct affine_loop *loop, const struct affine_loop *sunk)
{
    if (orderer->tiling->has_diamonds && !loop->depth)
        return order_time_loop(orderer, statements, loop);
    bool is_innermost = !sunk;
    FOR_EACH (statement, statements)
        is_innermost &= (int)statement->loops.count == loop->depth + 1;
    if (!sunk && !is_innermost && best_for_lanes(orderer, statements, loop->depth) == loop) {
        orderer->tiling->sunk = loop;
        return order_sequence(orderer, statements, loop->depth + 1, loop);
    }
    bool is_parallel = is_innermost && !loop_carries(orderer->nest, loop, orderer->dependences);
    isl_schedule *schedule = under_loop(orderer, order_sequence(orderer, statements, loop->depth + 1, sunk), loop,
                                        is_innermost, is_parallel);
    isl_multi_union_pw_aff *diagonals =
        sunk || !orderer->tiling->may_skew ? NULL : diagonals_of(orderer, statements, loop);
    if (!diagonals)
        return schedule;
    orderer->tiling->skewed = loop;
    return under_band(orderer, schedule, COPY(diagonals), (struct band){loop}, false);
}

/* Orders statements that share their first `depth` loops. */
static isl_schedule *order_sequence(const struct orderer *orderer, affine_statement_list statements, int depth,
                                    const struct affine_loop *sunk)
{
    isl_schedule *sequence = NULL;
    for (size_t first = 0, end = 1; first < statements.count; first = end++) {
        const struct affine_statement *statement = statements.items[first];
        isl_schedule *part = NULL;
        if ((int)statement->loops.count == depth) {
            part = leaf(instances_of(orderer, statement));
            part = sunk ? under_loop(orderer, part, sunk, true, true) : part;
        } else {
            const struct affine_loop *loop = statement->loops.items[depth];
            while (end < statements.count && statement_is_in(statements.items[end], loop))
                end++;
            part = order_loop(orderer, (affine_statement_list){statements.items + first, end - first}, loop, sunk);
        }
        sequence = first ? isl_schedule_sequence(sequence, part) : part;
    }
    return sequence;
}

isl_schedule *order_instances(struct tiling *tiling, isl_union_set *instances)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_map *dependences = isl_union_map_intersect_domain(COPY(tiling->dependences), COPY(instances));
    struct orderer orderer = {tiling, nest, instances,
                              HOLD(nest, isl_union_map_intersect_range(dependences, COPY(instances)))};
    affine_statement_list statements = {0};
    FOR_EACH (statement, nest->statements)
        if (!surely(isl_set_is_empty(HOLD(nest, instances_of(&orderer, statement)))))
            LIST_PUSH(nest->algebra.arena, statements, statement);
    return order_sequence(&orderer, statements, 0, NULL);
}
