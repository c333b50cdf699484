/* Index-set splitting. Sometimes every dependence that a loop carries starts or ends in one iteration, called the
 * pivot. The loop then becomes a parallel loop, the pivot iteration, and another parallel loop. */
#include "lowering/affine/tiling.h"

/* The values that are below the one in `pivot`, or above it. */
static isl_set *beside(isl_set *pivot, bool is_below)
{
    return isl_set_apply(COPY(pivot), (is_below ? isl_map_lex_gt : isl_map_lex_lt)(isl_set_get_space(pivot)));
}

static bool has_none_within(struct affine_nest *nest, isl_map *carried, isl_set *side)
{
    isl_map *within = isl_map_intersect_range(isl_map_intersect_domain(COPY(carried), COPY(side)), side);
    return surely(isl_map_is_empty(HOLD(nest, within)));
}

/* `carried` relates the loop's coordinates. Returns the pivot as a function of the parameters, or null if there is
 * none. */
static isl_pw_aff *find_pivot(struct affine_nest *nest, isl_map *carried)
{
    isl_set *sources = HOLD(nest, isl_map_domain(COPY(carried))), *sinks = HOLD(nest, isl_map_range(COPY(carried)));
    isl_set *candidates[] = {HOLD(nest, isl_set_intersect(COPY(sources), COPY(sinks))), sources, sinks};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        isl_set *hull = isl_set_from_basic_set(isl_set_affine_hull(COPY(candidates[i])));
        isl_set *pivot = HOLD(nest, isl_set_drop_constraints_not_involving_dims(hull, isl_dim_set, 0, 1));
        if (!surely(isl_set_is_singleton(pivot)) || !has_none_within(nest, carried, beside(pivot, true)) ||
            !has_none_within(nest, carried, beside(pivot, false)))
            continue;
        isl_pw_aff *value = HOLD(nest, isl_set_dim_min(COPY(pivot), 0));
        isl_set *defined = HOLD(nest, isl_pw_aff_domain(COPY(value)));
        if (surely(isl_set_is_equal(defined, HOLD(nest, isl_set_universe(isl_set_get_space(defined))))))
            return value;
    }
    return NULL;
}

/* A copy of the loop's body for the iteration with that coordinate. */
static struct stmt *iteration_at(struct tiling *tiling, struct variable *coordinate)
{
    struct arena *arena = tiling->arena;
    const struct affine_loop *root = tiling->main->loops.items[0];
    struct expr *value = build_variable(arena, coordinate);
    value = root->way < 0 ? build_unary(arena, OPERATOR_NEGATE, value) : value;
    struct stmt *block = build_block(arena);
    LIST_PUSH(arena, block->children, build_declare(arena, root->index, build_cast(arena, root->index->type, value)));
    LIST_PUSH(arena, block->children, clone_code(arena, root->stmt->body));
    return block;
}

static struct stmt *parallel_part(struct tiling *tiling, struct variable *first, struct variable *end)
{
    struct arena *arena = tiling->arena;
    const struct affine_loop *root = tiling->main->loops.items[0];
    struct variable *coordinate = variable_like(arena, root->index, &type_int);
    struct stmt *loop = build_counted_loop(arena, coordinate, build_variable(arena, end));
    loop->children.items[0]->value = build_variable(arena, first);
    loop->body = iteration_at(tiling, coordinate);
    loop->span = root->stmt->span;
    loop->loop->is_parallel = true;
    return loop;
}

static struct variable *clamped(struct arena *arena, struct stmt *block, const char *name, struct expr *value,
                                struct variable *first, struct variable *end)
{
    value = build_binary(arena, OPERATOR_MAX, value, build_variable(arena, first));
    return declare_in(arena, block, name, &type_int,
                      build_binary(arena, OPERATOR_MIN, value, build_variable(arena, end)));
}

struct stmt *divided_loops(struct tiling *tiling)
{
    struct arena *arena = tiling->arena;
    struct affine_nest *nest = tiling->nest;
    const struct affine_loop *root = tiling->main->loops.items[0];
    isl_union_map *coordinates = HOLD(nest, isl_union_map_from_multi_union_pw_aff(loop_coordinate(nest, root)));
    isl_union_map *carried =
        isl_union_map_apply_domain(COPY(carried_by(nest, root, nest->dependences)), COPY(coordinates));
    carried = HOLD(nest, isl_union_map_apply_range(carried, COPY(coordinates)));
    isl_pw_aff *pivot = surely(isl_union_map_is_empty(carried))
                            ? NULL
                            : find_pivot(nest, HOLD(nest, isl_map_from_union_map(COPY(carried))));
    if (!pivot)
        return NULL;
    isl_set *range = HOLD(nest, isl_set_from_union_set(isl_union_set_apply(COPY(nest->instances), COPY(coordinates))));
    struct stmt *block = build_block(arena);
    struct variable *first = declare_in(arena, block, "first", &type_int,
                                        code_of_value(tiling, tiling->context, isl_set_dim_min(COPY(range), 0)));
    struct variable *last = declare_in(arena, block, "last", &type_int,
                                       code_of_value(tiling, tiling->context, isl_set_dim_max(COPY(range), 0)));
    struct variable *end = declare_in(arena, block, "end", &type_int, variable_with(arena, last, OPERATOR_ADD, 1));
    struct variable *place =
        declare_in(arena, block, "place", &type_long, code_of_value(tiling, tiling->context, COPY(pivot)));
    struct variable *middle = clamped(arena, block, "pivot", build_variable(arena, place), first, end);
    struct variable *next = clamped(arena, block, "next", variable_with(arena, place, OPERATOR_ADD, 1), first, end);
    LIST_PUSH(arena, block->children, parallel_part(tiling, first, middle));
    LIST_PUSH(arena, block->children,
              build_if(arena, variables_with(arena, middle, OPERATOR_LESS, next), iteration_at(tiling, middle), NULL));
    LIST_PUSH(arena, block->children, parallel_part(tiling, next, end));
    return block;
}
