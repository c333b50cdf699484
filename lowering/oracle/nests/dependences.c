/* The second stage of a nest's model: each statement's set of instances, its access relations, and the dependences that
 * follow from them. Each base is treated as a separate array, and the nest's run-time condition makes sure that they do
 * not overlap. Arrays that are only read need no relation, so their subscripts need not be affine. */
#include "frontend/tree/walk.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/analysis.h"
#include "lowering/oracle/nests/nest.h"

enum { MOST_ISL_STEPS = 1500000 };

static const char *aliasing_obstacle(struct affine_nest *nest)
{
    static const char obstacle[] = "an array that it changes may overlap another, and no test can tell";
    struct analysis *analysis = nest->analysis;
    FOR_EACH (write, nest->model.accesses) {
        const struct base *base = write->address.base;
        if (!write->is_write)
            continue;
        if (write->is_scalar || base->variation != VARIATION_FIXED || base->kind == BASE_UNKNOWN)
            return obstacle;
        /* The model takes a stable load to give the same value every time. */
        FOR_EACH (other, nest->model.accesses)
            if (other->address.base == base ? other->is_stable : aliasing_are_rows(base, other->address.base))
                return obstacle;
    }
    analysis->origins = origins_of(analysis->arena, nest->function, analysis->origins);
    struct conflict_test test = {&nest->algebra, analysis->solver, nest->arena};
    struct aliasing aliasing = aliasing_of(&test, &nest->model, analysis->origins, false, NULL);
    nest->condition = formula_and(&nest->algebra, nest->model.assumption, aliasing.apart_if);
    return nest->condition == &formula_false ? obstacle : NULL;
}

static isl_union_map *no_pairs(struct affine_nest *nest)
{
    return isl_union_map_empty_ctx(nest->objects.context);
}

static bool find_instances(struct affine_nest *nest, struct affine_statement *statement)
{
    statement->instances = HOLD(nest, isl_set_universe(affine_space(nest, statement)));
    statement->instances = HOLD(nest, isl_set_coalesce(affine_set(nest, statement, statement->context->domain)));
    statement->reads = statement->writes = statement->inputs = HOLD(nest, no_pairs(nest));
    nest->instances = HOLD(nest, isl_union_set_add_set(COPY(nest->instances), COPY(statement->instances)));
    return statement->instances;
}

/* The instances of `a` and `b` are ordered by the loops around both, and then by the order of the code. */
static isl_map *order_between(const struct affine_statement *a, const struct affine_statement *b, bool is_root_parallel)
{
    isl_map *equal = isl_map_universe(
        isl_space_map_from_domain_and_range(isl_space_drop_all_params(isl_set_get_space(a->instances)),
                                            isl_space_drop_all_params(isl_set_get_space(b->instances))));
    isl_map *order = isl_map_empty(isl_map_get_space(equal));
    for (size_t i = 0; i < a->loops.count && i < b->loops.count && a->loops.items[i] == b->loops.items[i]; i++) {
        if (i || !is_root_parallel)
            order = isl_map_union(order, isl_map_order_lt(COPY(equal), isl_dim_in, (int)i, isl_dim_out, (int)i));
        equal = isl_map_equate(equal, isl_dim_in, (int)i, isl_dim_out, (int)i);
    }
    if (a->number < b->number)
        return isl_map_union(order, equal);
    isl_map_free(equal);
    return order;
}

static isl_union_map *order_of(struct affine_nest *nest, bool is_root_parallel)
{
    isl_union_map *order = no_pairs(nest);
    FOR_EACH (statement, nest->statements)
        FOR_EACH (other, nest->statements)
            order = isl_union_map_add_map(order, order_between(statement, other, is_root_parallel));
    return HOLD(nest, order);
}

isl_union_map *affine_nest_meetings(struct affine_nest *nest, isl_union_map *first, isl_union_map *second)
{
    return HOLD(nest, isl_union_map_apply_range(COPY(first), isl_union_map_reverse(COPY(second))));
}

isl_union_map *affine_nest_conflicts(struct affine_nest *nest, isl_union_map *reads, isl_union_map *writes,
                                     isl_union_map *order)
{
    isl_union_map *all = HOLD(nest, isl_union_map_coalesce(isl_union_map_union(COPY(reads), COPY(writes))));
    isl_union_map *one_way = affine_nest_meetings(nest, writes, all);
    isl_union_map *pairs =
        isl_union_map_coalesce(isl_union_map_union(COPY(one_way), isl_union_map_reverse(COPY(one_way))));
    return HOLD(nest, isl_union_map_coalesce(isl_union_map_intersect(pairs, COPY(order))));
}

static isl_union_map *scalar_copies(struct affine_nest *nest, const struct affine_statement *statement)
{
    isl_union_map *copies = no_pairs(nest);
    FOR_EACH (scalar, nest->scalars) {
        if (!stmt_uses(statement->code, scalar.variable))
            continue;
        isl_pw_aff_list *subscripts = isl_pw_aff_list_alloc(nest->objects.context, scalar.depth);
        for (int depth = 0; depth < scalar.depth; depth++)
            subscripts = isl_pw_aff_list_add(subscripts, affine_coordinate(statement, depth));
        copies = isl_union_map_union(copies, affine_element(nest, statement, scalar.variable, subscripts));
    }
    return copies;
}

static void relate_statements(struct affine_nest *nest, bool is_root_parallel)
{
    isl_union_map *reads = no_pairs(nest), *writes = no_pairs(nest), *copies = no_pairs(nest);
    FOR_EACH (statement, nest->statements) {
        reads = isl_union_map_union(reads, COPY(statement->reads));
        writes = isl_union_map_union(writes, COPY(statement->writes));
        copies = isl_union_map_union(copies, scalar_copies(nest, statement));
    }
    nest->order = order_of(nest, false);
    nest->writes = HOLD(nest, writes);
    nest->dependences =
        affine_nest_conflicts(nest, HOLD(nest, reads), writes, is_root_parallel ? order_of(nest, true) : nest->order);
    copies = HOLD(nest, copies);
    nest->sharing = affine_nest_meetings(nest, copies, copies);
}

const char *affine_nest_find_dependences(struct affine_nest *nest, bool is_root_parallel)
{
    const char *obstacle = aliasing_obstacle(nest);
    if (obstacle)
        return obstacle;
    nest->objects = objects_create(nest->algebra.arena, MOST_ISL_STEPS);
    nest->instances = HOLD(nest, isl_union_set_empty_ctx(nest->objects.context));
    FOR_EACH (statement, nest->statements)
        if (!find_instances(nest, statement))
            return "its bounds or conditions are not affine";
    LIST(const struct base *) arrays = {0};
    FOR_EACH (access, nest->model.accesses)
        if (access->is_write)
            LIST_ADD(nest->algebra.arena, arrays, access->address.base);
    FOR_EACH (base, arrays)
        if (!affine_add_array(nest, base))
            return "an array that it changes has a subscript that is not affine";
    relate_statements(nest, is_root_parallel);
    return affine_nest_is_exhausted(nest) ? "its analysis takes too many steps" : NULL;
}

bool affine_nest_is_exhausted(const struct affine_nest *nest)
{
    return nest->algebra.is_exhausted || isl_ctx_last_error(nest->objects.context) != isl_error_none;
}

void affine_nest_destroy(struct affine_nest *nest)
{
    objects_destroy(&nest->objects);
    if (nest->algebra.arena)
        arena_destroy(nest->algebra.arena);
}
