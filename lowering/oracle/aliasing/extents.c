/* Computes extents. An extent may be wider than what is really touched. That is safe: it only makes a guard fail more
 * often. */
#include "lowering/oracle/aliasing/extents.h"

#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/algebra/sign.h"

/* Sets `end` to the outer of two ends: the lesser if `sign` is 1, and the greater if it is -1. Fails if neither can be
 * shown to be the outer one. */
static bool choose_outer(struct algebra *algebra, int sign, struct poly *end, poly_list facts, struct poly other,
                         poly_list other_facts)
{
    struct poly margin = poly_scale(algebra, poly_subtract(algebra, other, *end), sign);
    if (sign_is_nonnegative(algebra, margin, other_facts))
        return true;
    *end = other;
    return sign_is_nonnegative(algebra, poly_scale(algebra, margin, -1), facts);
}

static poly_list common_facts(struct algebra *algebra, poly_list a, poly_list b)
{
    poly_list common = {0};
    int64_t excess;
    FOR_EACH (first, a)
        FOR_EACH (second, b)
            if (poly_constant_sum(first, -1, second, &excess))
                LIST_PUSH(algebra->arena, common, excess > 0 ? first : second);
    return common;
}

/* Merges extents where it can, such as the rows of a stencil, because a guard compares every extent of one array with
 * every extent of another. */
static void add_extent(struct algebra *algebra, extent_list *extents, struct extent extent)
{
    FOR_EACH (known, *extents) {
        if (!choose_outer(algebra, 1, &known.start, known.facts, extent.start, extent.facts) ||
            !choose_outer(algebra, -1, &known.end, known.facts, extent.end, extent.facts))
            continue;
        known.facts = common_facts(algebra, known.facts, extent.facts);
        extents->items[known_at] = known;
        return;
    }
    LIST_PUSH(algebra->arena, *extents, extent);
}

static bool measure(struct algebra *algebra, const struct container *container, const struct formula *domain,
                    extent_list *extents)
{
    piece_list pieces;
    if (!range_find(algebra, container->offset, domain, RANGE_ENCLOSING, &pieces))
        return false;
    *extents = (extent_list){0};
    FOR_EACH (piece, pieces) {
        struct extent extent = {piece.low, poly_add(algebra, piece.high, container->size), piece.conditions};
        if (poly_traits(extent.start).is_hidden || poly_traits(extent.end).is_hidden)
            return false;
        add_extent(algebra, extents, extent);
    }
    return true;
}

/* An access with an unknown subscript still stays in the row or the array that it subscripts. */
bool extents_of_access(struct algebra *algebra, const struct access *access, extent_list *extents)
{
    const struct container own = {access->address.offset, access->size, .outer = access->address.container};
    for (const struct container *part = &own; part; part = part->outer)
        if ((!part->is_first_row || (!part->outer && access->address.base->kind == BASE_OBJECT)) &&
            measure(algebra, part, access->context->domain, extents))
            return true;
    return false;
}

bool extents_add(struct algebra *algebra, extent_list *extents, reach_list reaches)
{
    FOR_EACH (reach, reaches) {
        if (!reach->is_measured && !extents_of_access(algebra, reach->access, &reach->extents))
            return false;
        reach->is_measured = true;
        FOR_EACH (extent, reach->extents)
            add_extent(algebra, extents, extent);
    }
    return true;
}

struct expr *base_start(struct arena *arena, const struct base *base)
{
    if (base->kind == BASE_LOADED)
        return clone_expr(arena, base->pointer);
    struct expr *name = build_variable(arena, base->variable);
    return base->kind == BASE_OBJECT && name->type->kind != TYPE_ARRAY ? build_address(arena, name)
                                                                       : build_decay(arena, name);
}
