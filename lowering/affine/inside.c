/* Generates the code inside one tile. The tile's bounds are parameters to isl, so whatever is proved here holds for
 * tiles of any size.
 *
 * A tile runs in phases. For each product, the instances that its bulk depends on run first, and then the bulk. The
 * remaining instances come last.
 *
 * A scalar that passes values between statements is expanded into an array, with a cell for each position in the tile.
 * The dependences through those cells are added to the dependences through memory. */
#include "lowering/affine/tiling.h"
#include "lowering/oracle/algebra/express.h"

enum { MOST_GENERATIONS = 4 };

static bool is_batch(const struct axis *axis)
{
    return axis->cut.most == 1;
}

/* The instances between the bounds of the current tile. */
static isl_union_set *bound_tile(struct tiling *tiling)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_set *tile = isl_union_set_empty_ctx(nest->objects.context);
    FOR_EACH (axis, tiling->axes) {
        isl_set *ordered =
            isl_pw_aff_le_set(affine_variable(nest, tiling->main, axis.first),
                              affine_variable(nest, tiling->main, is_batch(&axis) ? axis.first : axis.last));
        tiling->context = HOLD(nest, isl_set_intersect(COPY(tiling->context), isl_set_params(ordered)));
    }
    FOR_EACH (statement, nest->statements) {
        isl_set *own = isl_set_intersect_params(COPY(statement->instances), COPY(tiling->context));
        FOR_EACH (axis, tiling->axes) {
            struct variable *last = is_batch(&axis) ? axis.first : axis.last;
            own = isl_set_intersect(own, isl_pw_aff_ge_set(axis_value(nest, &axis, statement),
                                                           affine_variable(nest, statement, axis.first)));
            own = isl_set_intersect(
                own, isl_pw_aff_le_set(axis_value(nest, &axis, statement), affine_variable(nest, statement, last)));
        }
        tile = isl_union_set_add_set(tile, own);
    }
    return HOLD(nest, tile);
}

static struct expr *offset_in_tile(struct arena *arena, const struct axis *axis,
                                   const struct affine_statement *statement)
{
    const struct placement *position = &axis->positions[statement->number];
    struct expr *sum = express_poly(arena, position->offset);
    FOR_EACH (loop, statement->loops)
        if (position->coefficients[loop->depth])
            sum = build_binary(
                arena, OPERATOR_ADD, sum,
                build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, &type_int, build_variable(arena, loop->index)),
                             build_integer(arena, &type_int, position->coefficients[loop->depth] * loop->way)));
    return build_binary(arena, OPERATOR_SUBTRACT, sum, build_variable(arena, axis->first));
}

void use_cells(const struct tiling *tiling, const struct affine_statement *statement, struct stmt *code)
{
    struct arena *arena = tiling->arena;
    FOR_EACH (scalar, tiling->nest->scalars) {
        struct expr *cell = build_variable(arena, map_find_at(tiling->cells, scalar.variable));
        FOR_EACH (axis, tiling->axes)
            if (!is_batch(&axis))
                cell = build_index(arena, cell, offset_in_tile(arena, &axis, statement));
        substitute_in_stmt(arena, code, scalar.variable, cell);
    }
}

static void declare_cells(struct tiling *tiling, struct stmt *block)
{
    struct arena *arena = tiling->arena;
    FOR_EACH (scalar, tiling->nest->scalars) {
        const struct type *type = type_unqualified(arena, scalar.variable->type);
        for (size_t i = tiling->axes.count; i-- > 0;)
            if (!is_batch(&tiling->axes.items[i]))
                type = type_array_of(arena, type, tiling->axes.items[i].cut.most);
        const char *name = scalar.variable->is_generated ? "cells" : scalar.variable->name;
        map_put_at(arena, &tiling->cells, scalar.variable, declare_in(arena, block, name, type, NULL));
    }
}

static isl_union_map *cells_of(struct tiling *tiling, isl_union_set *tile, bool are_written)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_map *cells = isl_union_map_empty_ctx(nest->objects.context);
    FOR_EACH (statement, nest->statements) {
        struct effects effects = effects_of_stmt(tiling->arena, statement->code);
        FOR_EACH (scalar, nest->scalars) {
            if (!LIST_HAS(*(are_written ? &effects.written : &effects.used), scalar.variable))
                continue;
            isl_pw_aff_list *subscripts = isl_pw_aff_list_alloc(nest->objects.context, 0);
            FOR_EACH (axis, tiling->axes)
                subscripts = isl_pw_aff_list_add(subscripts, axis_value(nest, &axis, statement));
            cells = isl_union_map_union(cells, affine_element(nest, statement, scalar.variable, subscripts));
        }
    }
    return HOLD(nest, isl_union_map_intersect_domain(cells, COPY(tile)));
}

static void find_dependences(struct tiling *tiling, isl_union_set *tile)
{
    struct affine_nest *nest = tiling->nest;
    tiling->cell_writes = cells_of(tiling, tile, true);
    isl_union_map *through_cells =
        affine_nest_conflicts(nest, cells_of(tiling, tile, false), tiling->cell_writes, nest->order);
    isl_union_map *through_memory =
        isl_union_map_intersect_range(isl_union_map_intersect_domain(COPY(nest->dependences), COPY(tile)), COPY(tile));
    tiling->dependences = HOLD(nest, isl_union_map_union(through_memory, COPY(through_cells)));
}

/* The instances among `others` that `bulk` depends on, directly or not. Null if one of them depends on the bulk in
 * turn, or if the chain is too long to follow. */
static isl_union_set *ancestors_of(struct tiling *tiling, isl_union_set *bulk, isl_union_set *others)
{
    struct affine_nest *nest = tiling->nest;
    isl_union_map *backwards =
        HOLD(nest, isl_union_map_reverse(isl_union_map_intersect_domain(COPY(tiling->dependences), COPY(others))));
    isl_union_set *found = HOLD(nest, isl_union_set_coalesce(isl_union_set_apply(COPY(bulk), COPY(backwards))));
    for (int generation = 0; generation < MOST_GENERATIONS; generation++) {
        isl_union_set *parents = HOLD(nest, isl_union_set_apply(COPY(found), COPY(backwards)));
        if (surely(isl_union_set_is_subset(parents, found))) {
            isl_union_set *children = HOLD(nest, isl_union_set_apply(COPY(bulk), COPY(tiling->dependences)));
            return surely(isl_union_set_is_disjoint(children, found)) ? found : NULL;
        }
        found = HOLD(nest, isl_union_set_coalesce(isl_union_set_union(COPY(found), COPY(parents))));
    }
    return NULL;
}

static void add_phase(struct tiling *tiling, struct stmt *block, isl_union_set *instances)
{
    isl_schedule *schedule = order_instances(tiling, instances);
    if (schedule)
        LIST_PUSH(tiling->arena, block->children, code_of_schedule(tiling, schedule));
}

static isl_union_set *without(struct affine_nest *nest, isl_union_set *all, isl_union_set *some)
{
    return HOLD(nest, isl_union_set_coalesce(isl_union_set_subtract(COPY(all), COPY(some))));
}

struct stmt *tile_code(struct tiling *tiling)
{
    struct affine_nest *nest = tiling->nest;
    struct stmt *block = build_block(tiling->arena);
    isl_union_set *remaining = bound_tile(tiling);
    declare_cells(tiling, block);
    find_dependences(tiling, remaining);
    FOR_EACH (product, tiling->products) {
        struct bulk bulk;
        if (!find_bulk(tiling, product, remaining, &bulk))
            continue;
        isl_union_set *instances = HOLD(nest, isl_union_set_from_set(COPY(bulk.instances)));
        isl_union_set *others = without(nest, remaining, instances), *before = ancestors_of(tiling, instances, others);
        if (!before)
            continue;
        add_phase(tiling, block, before);
        LIST_PUSH(tiling->arena, block->children, bulk_code(tiling, product, bulk));
        remaining = without(nest, others, before);
        tiling->packed = tiling->packed ? tiling->packed : product;
    }
    add_phase(tiling, block, remaining);
    return block;
}
