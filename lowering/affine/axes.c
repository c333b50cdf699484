/* Finds the axes along which a nest can be tiled (see struct axis). Two searches here and one in time.c propose axes,
 * and every proposal is checked against the dependences in the same way.
 *
 * The first search follows one loop of the main statement. It then positions each other statement by one of that
 * statement's own loops, perhaps shifted by one, so that statements in different loops can share a tile. The second
 * search asks isl's scheduler, which can add loops together and so skew the nest. */
#include "lowering/affine/tiling.h"
#include "support/text.h"

#include <isl/options.h>
#include <stdlib.h>

enum { MOST_PROPOSALS = 48, MOST_SKEWED_AXES = 3, LARGEST_SKEW = 2, LARGEST_SHIFT = 4 };

isl_pw_aff *axis_value(struct affine_nest *nest, const struct axis *axis, const struct affine_statement *statement)
{
    const struct placement *position = &axis->positions[statement->number];
    isl_aff *value = isl_aff_zero_on_domain(isl_local_space_from_space(isl_set_get_space(statement->instances)));
    FOR_EACH (loop, statement->loops)
        value = isl_aff_set_coefficient_si(value, isl_dim_in, loop->depth, position->coefficients[loop->depth]);
    return isl_pw_aff_add(isl_pw_aff_from_aff(value), affine_value(nest, statement, position->offset));
}

bool axis_follows(const struct axis *axis, const struct affine_statement *statement, const struct affine_loop *loop)
{
    FOR_EACH (other, statement->loops)
        if (axis->positions[statement->number].coefficients[other->depth] != (other == loop))
            return false;
    return true;
}

static isl_union_pw_aff *no_values(struct affine_nest *nest)
{
    return isl_union_pw_aff_empty_ctx(nest->objects.context);
}

isl_multi_union_pw_aff *loop_coordinate(struct affine_nest *nest, const struct affine_loop *loop)
{
    isl_union_pw_aff *values = no_values(nest);
    FOR_EACH (statement, nest->statements)
        if (statement_is_in(statement, loop))
            values = isl_union_pw_aff_add_pw_aff(values, affine_coordinate(statement, loop->depth));
    return isl_multi_union_pw_aff_from_union_pw_aff(values);
}

/* The pairs for whose instances `values` is defined. */
static isl_union_map *among(struct affine_nest *nest, isl_union_map *pairs, isl_multi_union_pw_aff *values)
{
    isl_union_set *instances = HOLD(nest, isl_multi_union_pw_aff_domain(COPY(values)));
    return HOLD(nest, isl_union_map_intersect_range(isl_union_map_intersect_domain(COPY(pairs), COPY(instances)),
                                                    COPY(instances)));
}

/* The pairs whose second instance has a higher value than the first, if `rises`, and otherwise a lower one. */
static isl_union_map *unequal(struct affine_nest *nest, isl_union_map *pairs, isl_multi_union_pw_aff *values,
                              bool rises)
{
    return HOLD(nest, (rises ? isl_union_map_lex_lt_at_multi_union_pw_aff : isl_union_map_lex_gt_at_multi_union_pw_aff)(
                          COPY(among(nest, pairs, values)), COPY(values)));
}

isl_union_map *carried_by(struct affine_nest *nest, const struct affine_loop *loop, isl_union_map *dependences)
{
    isl_multi_union_pw_aff *coordinate = HOLD(nest, loop_coordinate(nest, loop));
    isl_union_map *pairs = COPY(unequal(nest, dependences, coordinate, true));
    size_t first = 0;
    while (!statement_is_in(nest->statements.items[first], loop))
        first++;
    for (int depth = 0; depth < loop->depth; depth++)
        pairs = isl_union_map_eq_at_multi_union_pw_aff(
            pairs, loop_coordinate(nest, nest->statements.items[first]->loops.items[depth]));
    return HOLD(nest, pairs);
}

bool loop_carries(struct affine_nest *nest, const struct affine_loop *loop, isl_union_map *dependences)
{
    return !surely(isl_union_map_is_empty(carried_by(nest, loop, dependences)));
}

bool all_rise(struct affine_nest *nest, isl_union_map *pairs, isl_multi_union_pw_aff *values)
{
    return surely(isl_union_map_is_subset(pairs, unequal(nest, pairs, values, true)));
}

isl_multi_union_pw_aff *axis_values(struct affine_nest *nest, const struct axis *axis, statement_set statements)
{
    isl_union_pw_aff *positions = no_values(nest);
    FOR_EACH (statement, nest->statements)
        if (statements & 1U << statement->number)
            positions = isl_union_pw_aff_add_pw_aff(positions, axis_value(nest, axis, statement));
    return isl_multi_union_pw_aff_from_union_pw_aff(positions);
}

/* Whether the axis respects the dependences among the statements in `placed`. A copy of a scalar lives in one tile, so
 * all the instances that use it must have the same position. */
static bool is_legal(struct affine_nest *nest, const struct axis *axis, statement_set placed)
{
    isl_multi_union_pw_aff *values = HOLD(nest, axis_values(nest, axis, placed));
    return surely(isl_union_map_is_empty(unequal(nest, nest->sharing, values, false))) &&
           surely(isl_union_map_is_empty(unequal(nest, nest->dependences, values, false))) &&
           (!axis->is_parallel || surely(isl_union_map_is_empty(unequal(nest, nest->dependences, values, true))));
}

static const char *name_of_sum(const struct tiling *tiling, const struct placement *position)
{
    struct text name = {.arena = tiling->arena};
    FOR_EACH (loop, tiling->main->loops) {
        int factor = position->coefficients[loop->depth] * loop->way;
        if (factor < 0 || (factor && name.length))
            text_add(&name, factor < 0 ? "-" : "+");
        if (abs(factor) > 1)
            text_format(&name, "%d*", abs(factor));
        if (factor)
            text_add(&name, affine_loop_name(loop));
    }
    return text_string(&name);
}

bool axis_accept(struct tiling *tiling, struct axis *axis)
{
    FOR_EACH (statement, tiling->nest->statements) {
        const struct placement *position = &axis->positions[statement->number];
        double largest = affine_largest_value(position->offset, (affine_loop_list){0});
        FOR_EACH (loop, statement->loops)
            largest += abs(position->coefficients[loop->depth]) * loop->largest;
        if (largest > 2.0 * LARGEST_COORDINATE)
            return false;
    }
    axis->name = name_of_sum(tiling, &axis->positions[tiling->main->number]);
    return *axis->name && is_legal(tiling->nest, axis, ~0U);
}

/* ---- Along a loop ---- */

struct search {
    struct tiling *tiling;
    const struct affine_loop *loop;
    struct axis *axis;
    int proposals;
};

enum preference { THE_SAME_LOOP, A_FREE_LOOP, ANY_LOOP, PREFERENCE_COUNT };

/* Prefers a loop that no other axis uses. A statement that follows one loop for two axes appears only in the tiles on
 * the diagonal, and gives each of them too much work. */
static enum preference preference_for(const struct search *search, const struct affine_statement *statement,
                                      const struct affine_loop *loop)
{
    bool is_taken = statement_is_in(search->tiling->main, loop);
    for (size_t i = 0; i < search->tiling->axes.count; i++)
        is_taken |= axis_follows(&search->tiling->axes.items[i], statement, loop);
    return loop == search->loop ? THE_SAME_LOOP : is_taken ? ANY_LOOP : A_FREE_LOOP;
}

/* The unplaced statement nearest to the main one, which is the likeliest to have dependences with those already
 * placed. */
static const struct affine_statement *next_to_place(const struct tiling *tiling, statement_set placed)
{
    const struct affine_statement *next = NULL;
    int main = (int)tiling->main->number;
    FOR_EACH (statement, tiling->nest->statements)
        if (!(placed & 1U << statement->number) &&
            (!next || abs((int)statement->number - main) < abs((int)next->number - main)))
            next = statement;
    return next;
}

static bool place_rest(struct search *search, statement_set placed);

static bool place_on(struct search *search, const struct affine_statement *statement, const struct affine_loop *loop,
                     statement_set placed)
{
    static const int shifts[] = {0, 1, -1};
    for (size_t i = 0; i < (placed ? COUNT_OF(shifts) : 1) && search->proposals++ < MOST_PROPOSALS; i++) {
        struct placement position = {.offset = poly_constant(&search->tiling->nest->algebra, shifts[i])};
        position.coefficients[loop->depth] = 1;
        search->axis->positions[statement->number] = position;
        if (is_legal(search->tiling->nest, search->axis, placed | 1U << statement->number))
            return place_rest(search, placed | 1U << statement->number);
    }
    return false;
}

static bool place_rest(struct search *search, statement_set placed)
{
    const struct affine_statement *statement = next_to_place(search->tiling, placed);
    for (enum preference preference = 0; statement && preference < PREFERENCE_COUNT; preference++)
        FOR_EACH (loop, statement->loops)
            if (preference_for(search, statement, loop) == preference && place_on(search, statement, loop, placed))
                return true;
    return !statement;
}

bool axis_along(struct tiling *tiling, const struct affine_loop *loop, bool must_be_parallel, struct axis *axis)
{
    for (int is_parallel = 1; is_parallel >= must_be_parallel; is_parallel--) {
        *axis = (struct axis){affine_loop_name(loop), .is_parallel = is_parallel};
        if (place_on(&(struct search){tiling, loop, axis}, tiling->main, loop, 0))
            return true;
    }
    return false;
}

/* ---- From isl's scheduler ---- */

static bool read_number(isl_val *value, int largest, int *number)
{
    bool is_small =
        surely(isl_val_is_int(value)) && isl_val_cmp_si(value, largest) <= 0 && isl_val_cmp_si(value, -largest) >= 0;
    *number = is_small ? (int)isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return is_small;
}

static isl_stat take_piece(isl_set *domain, isl_aff *value, void *result)
{
    isl_set_free(domain);
    isl_aff_free(*(isl_aff **)result);
    *(isl_aff **)result = value;
    return isl_stat_ok;
}

/* Reads a statement's position from a band of isl's schedule. Terms in the parameters are dropped, which is safe
 * because the axis is checked afterwards. */
static bool read_position(struct affine_nest *nest, isl_multi_union_pw_aff *band, int member,
                          const struct affine_statement *statement, struct placement *position)
{
    isl_union_pw_aff *values = isl_multi_union_pw_aff_get_at(band, member);
    isl_space *space =
        isl_space_add_dims(isl_space_from_domain(isl_set_get_space(statement->instances)), isl_dim_out, 1);
    isl_aff *value = NULL;
    isl_pw_aff_foreach_piece(HOLD(nest, isl_union_pw_aff_extract_pw_aff(values, space)), take_piece, (void *)&value);
    isl_union_pw_aff_free(values);
    int shift = 0;
    bool is_read = HOLD(nest, value) && read_number(isl_aff_get_constant_val(value), LARGEST_SHIFT, &shift);
    position->offset = poly_constant(&nest->algebra, shift);
    FOR_EACH (loop, statement->loops)
        is_read = is_read && read_number(isl_aff_get_coefficient_val(value, isl_dim_in, loop->depth), LARGEST_SKEW,
                                         &position->coefficients[loop->depth]);
    return is_read;
}

void add_skewed_axes(struct tiling *tiling)
{
    struct affine_nest *nest = tiling->nest;
    isl_options_set_schedule_max_coefficient(nest->objects.context, LARGEST_SKEW);
    isl_options_set_schedule_max_constant_term(nest->objects.context, LARGEST_SHIFT);
    isl_options_set_schedule_maximize_band_depth(nest->objects.context, 1);
    isl_options_set_schedule_whole_component(nest->objects.context, 1);
    isl_union_map *ties =
        HOLD(nest, isl_union_map_union(COPY(nest->dependences),
                                       isl_union_map_intersect(COPY(nest->sharing), COPY(nest->order))));
    isl_schedule_constraints *constraints = isl_schedule_constraints_on_domain(COPY(nest->instances));
    constraints = isl_schedule_constraints_set_validity(constraints, COPY(ties));
    isl_schedule *schedule = isl_schedule_constraints_compute_schedule(constraints);
    isl_schedule_node *top = HOLD(nest, isl_schedule_node_child(isl_schedule_get_root(schedule), 0));
    isl_schedule_free(schedule);
    if (isl_schedule_node_get_type(top) != isl_schedule_node_band)
        return;
    isl_multi_union_pw_aff *band = HOLD(nest, isl_schedule_node_band_get_partial_schedule(top));
    for (int member = 0; member < isl_schedule_node_band_n_member(top) && member < MOST_SKEWED_AXES; member++) {
        struct axis axis = {0};
        bool is_read = true;
        FOR_EACH (statement, nest->statements)
            is_read = is_read && read_position(nest, band, member, statement, &axis.positions[statement->number]);
        if (is_read && axis_accept(tiling, &axis))
            LIST_PUSH(tiling->arena, tiling->axes, axis);
    }
}
