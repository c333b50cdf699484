/* Finds the axes for a stencil in a time loop. Each axis is a dimension of space, taken forwards or backwards, plus a
 * multiple of the time. That multiple is the axis's slope, which must be steep enough that no dependence leads to a
 * lower position.
 *
 * An instance's place in space is a subscript of the element that it stores, so even a statement that only sets a
 * boundary has a place. Each statement is then shifted along the axis, by as little as its dependences allow. */
#include "lowering/affine/tiling.h"

#include <isl/ilp.h>

enum { STEEPEST_SLOPE = 4, FARTHEST_REACH = 16, NO_DEPENDENCE = 1000 };

/* For the dependences from one statement to another: the least distance in space, within a time step and between
 * steps. */
struct reach {
    int within, between;
};

static bool place_in_space(struct tiling *tiling, const struct affine_statement *statement, size_t from_last, int way,
                           struct placement *place)
{
    struct algebra *algebra = &tiling->nest->algebra;
    if (from_last >= statement->stored.count)
        return false;
    struct poly rest = poly_scale(algebra, statement->stored.items[statement->stored.count - 1 - from_last], way);
    *place = (struct placement){0};
    FOR_EACH (loop, statement->loops) {
        int64_t factor = 0;
        if (!poly_is_constant(poly_coefficient(algebra, rest, loop->iterator), &factor) || factor < -1 || factor > 1)
            return false;
        place->coefficients[loop->depth] = (int)factor * loop->way;
        rest = poly_substitute(algebra, rest, loop->iterator, (struct poly){0});
    }
    place->offset = rest;
    return !place->coefficients[0];
}

/* From the statement's instances to their time and their position. */
static isl_map *time_and_position(struct affine_nest *nest, const struct axis *axis,
                                  const struct affine_statement *statement)
{
    return isl_map_flat_range_product(isl_map_from_pw_aff(affine_coordinate(statement, 0)),
                                      isl_map_from_pw_aff(axis_value(nest, axis, statement)));
}

/* It consumes `distances`. */
static bool least_distance(struct affine_nest *nest, isl_set *distances, int *least)
{
    *least = NO_DEPENDENCE;
    if (surely(isl_set_is_empty(HOLD(nest, distances))))
        return true;
    isl_val *value = HOLD(nest, isl_set_dim_min_val(COPY(distances), 1));
    if (!surely(isl_val_is_int(value)) || isl_val_cmp_si(value, -FARTHEST_REACH) < 0)
        return false;
    *least = isl_val_cmp_si(value, FARTHEST_REACH) > 0 ? FARTHEST_REACH : (int)isl_val_get_num_si(value);
    return true;
}

static bool measure_reach(struct affine_nest *nest, const struct axis *axis, const struct affine_statement *source,
                          const struct affine_statement *sink, struct reach *reach)
{
    isl_map *pairs = isl_union_map_extract_map(
        nest->dependences,
        isl_space_map_from_domain_and_range(isl_space_drop_all_params(isl_set_get_space(source->instances)),
                                            isl_space_drop_all_params(isl_set_get_space(sink->instances))));
    pairs = isl_map_apply_domain(pairs, time_and_position(nest, axis, source));
    isl_set *distances = HOLD(nest, isl_map_deltas(isl_map_apply_range(pairs, time_and_position(nest, axis, sink))));
    return least_distance(nest, isl_set_fix_si(COPY(distances), isl_dim_set, 0, 0), &reach->within) &&
           least_distance(nest, isl_set_lower_bound_si(COPY(distances), isl_dim_set, 0, 1), &reach->between);
}

/* Finds each statement's shift as a longest path, by the Bellman-Ford algorithm. It fails if the slope is too small for
 * some cycle of dependences, since the paths then grow without limit. */
static bool find_shifts(size_t count, struct reach reaches[][MOST_NEST_STATEMENTS], int slope, int *shifts)
{
    memset(shifts, 0, count * sizeof *shifts);
    for (size_t round = 0; round <= count; round++) {
        bool has_changed = false;
        for (size_t pair = 0; pair < count * count; pair++) {
            size_t source = pair / count, sink = pair % count;
            struct reach reach = reaches[source][sink];
            int needed = shifts[source] - (reach.within < reach.between + slope ? reach.within : reach.between + slope);
            has_changed |= needed > shifts[sink];
            shifts[sink] = needed > shifts[sink] ? needed : shifts[sink];
        }
        if (!has_changed)
            return true;
    }
    return false;
}

bool axis_in_time(struct tiling *tiling, size_t from_last, int way, struct axis *axis)
{
    struct affine_nest *nest = tiling->nest;
    struct reach reaches[MOST_NEST_STATEMENTS][MOST_NEST_STATEMENTS] = {0};
    int shifts[MOST_NEST_STATEMENTS], slope = way > 0;
    *axis = (struct axis){0};
    FOR_EACH (statement, nest->statements)
        if (!place_in_space(tiling, statement, from_last, way, &axis->positions[statement->number]))
            return false;
    FOR_EACH (source, nest->statements)
        FOR_EACH (sink, nest->statements)
            if (!measure_reach(nest, axis, source, sink, &reaches[source->number][sink->number]))
                return false;
    while (!find_shifts(nest->statements.count, reaches, slope, shifts))
        if (++slope > STEEPEST_SLOPE)
            return false;
    FOR_EACH (statement, nest->statements) {
        struct placement *position = &axis->positions[statement->number];
        position->coefficients[0] = slope;
        position->offset = poly_offset(&nest->algebra, position->offset, shifts[statement->number]);
    }
    return axis_accept(tiling, axis);
}
