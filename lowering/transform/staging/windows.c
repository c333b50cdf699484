/* Loads share a window if they move alike, and are a few steps apart along its axes. */
#include "lowering/rewrite.h"
#include "lowering/transform/staging/staging.h"
#include "lowering/transform/variation.h"

#include <stdlib.h>

enum { MOST_SUBSCRIPTS = 8 };

/* A load, taken apart. */
struct placement {
    struct axis axes[2];
    int axis_count;
    size_t count;
    struct poly rests[MOST_SUBSCRIPTS]; /* the subscripts, without what moves them along the axes */
    struct box box;
    struct expr *offsets[2];
    int loads;
    bool is_dense; /* it reaches every offset in its box */
};

static bool is_multiple(struct algebra *algebra, struct poly poly, struct poly stride, int64_t *factor)
{
    struct poly remainder;
    return poly_is_constant(poly_divide(algebra, poly, stride, &remainder), factor) && !remainder.count;
}

/* Finds or adds the axis along which the variable moves the load, and by how many steps. Returns false if there can be
 * none; `axis` is -1 if it does not move it. */
static bool take_out(struct stager *stager, struct placement *placement, struct variable *variable, bool is_index,
                     int *axis, int64_t *steps)
{
    struct algebra *algebra = &stager->reader.algebra;
    *axis = -1;
    for (size_t at = 0; at < placement->count; at++) {
        struct poly stride = subscript_stride(&stager->reader, placement->rests[at], variable);
        if (!stride.count)
            continue;
        if (*axis >= 0)
            return false;
        struct poly symbol = subscript_read(&stager->reader, build_variable(stager->arena, variable));
        placement->rests[at] = poly_subtract(algebra, placement->rests[at], poly_multiply(algebra, stride, symbol));
        for (*axis = 0; *axis < placement->axis_count; ++*axis)
            if (placement->axes[*axis].subscript == at &&
                is_multiple(algebra, stride, placement->axes[*axis].stride, steps) &&
                (is_index ? *steps == 1 : llabs(*steps) <= 2))
                break;
        if (*axis == 2)
            return false;
        if (*axis == placement->axis_count) {
            placement->axes[placement->axis_count++] = (struct axis){.subscript = at, .stride = stride};
            *steps = 1;
        }
    }
    return true;
}

static void add_counter(struct stager *stager, struct placement *placement, const struct counter *counter, int axis,
                        int64_t steps)
{
    struct arena *arena = stager->arena;
    struct algebra *algebra = &stager->reader.algebra;
    struct poly *end = steps > 0 ? &placement->box.high[axis] : &placement->box.low[axis];
    *end = poly_add(algebra, *end, poly_scale(algebra, counter->last, steps));
    *(steps > 0 ? &placement->axes[axis].most : &placement->axes[axis].least) += (int)steps * (counter->most - 1);
    placement->offsets[axis] =
        build_binary(arena, OPERATOR_ADD, placement->offsets[axis],
                     build_binary(arena, OPERATOR_MULTIPLY, build_variable(arena, counter->index),
                                  build_integer(arena, &type_int, steps)));
    placement->loads *= placement->loads < 1 << 16 ? counter->most : 1;
    placement->is_dense &= llabs(steps) == 1;
}

static bool is_longer(const struct axis *a, const struct axis *b)
{
    if (!a->stride.count || !b->stride.count)
        return !a->stride.count;
    if (a->subscript != b->subscript)
        return a->subscript > b->subscript;
    if (poly_degree(a->stride) != poly_degree(b->stride))
        return poly_degree(a->stride) > poly_degree(b->stride);
    return poly_largest_coefficient(a->stride) + llabs(poly_constant_term(a->stride)) >=
           poly_largest_coefficient(b->stride) + llabs(poly_constant_term(b->stride));
}

static void order_axes(struct placement *placement)
{
    struct placement was = *placement;
    for (int axis = 0; axis < 2 && !is_longer(&was.axes[0], &was.axes[1]); axis++) {
        placement->axes[axis] = was.axes[!axis];
        placement->box.low[axis] = was.box.low[!axis];
        placement->box.high[axis] = was.box.high[!axis];
        placement->offsets[axis] = was.offsets[!axis];
    }
}

/* What is left must be the same for the whole block, all through the stage. */
static bool is_fixed(struct stager *stager, const struct load *load, const struct placement *placement)
{
    struct arena *arena = stager->arena;
    variable_list moving = load->stage->moving;
    bool moves = expr_varies(arena, access_pattern(arena, load->element), moving);
    for (size_t at = 0; at < placement->count; at++)
        moves |= subscript_uses(&stager->reader, placement->rests[at], moving);
    for (int axis = 0; axis < 2; axis++)
        moves |= subscript_uses(&stager->reader, placement->axes[axis].stride, moving);
    return !moves;
}

static bool place(struct stager *stager, const struct load *load, struct placement *placement)
{
    struct arena *arena = stager->arena;
    expr_list subscripts = access_subscripts(arena, load->element);
    if (subscripts.count > MOST_SUBSCRIPTS)
        return false;
    *placement = (struct placement){.count = subscripts.count, .loads = 1, .is_dense = true};
    FOR_EACH (subscript, subscripts)
        placement->rests[subscript_at] = subscript_read(&stager->reader, subscript);
    int axis = 0;
    int64_t steps = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        placement->offsets[side] = build_integer(arena, &type_int, 0);
        if (stager->indices[side] && !take_out(stager, placement, stager->indices[side], true, &axis, &steps))
            return false;
        if (stager->indices[side] && axis >= 0)
            placement->axes[axis].follows[side] = true;
    }
    FOR_EACH (counter, load->counters) {
        if (!take_out(stager, placement, counter->index, false, &axis, &steps))
            return false;
        if (axis >= 0)
            add_counter(stager, placement, counter, axis, steps);
    }
    order_axes(placement);
    return placement->axis_count && is_fixed(stager, load, placement);
}

/* Restates the placement from the window's origin, if it is near that. */
static bool move_into(struct stager *stager, const struct window *window, const struct load *load,
                      struct placement *placement)
{
    struct arena *arena = stager->arena;
    struct algebra *algebra = &stager->reader.algebra;
    struct placement moved = *placement, origin;
    if (lvalue_root(load->element) != lvalue_root(window->model->element) ||
        !expr_same(access_pattern(arena, load->element), access_pattern(arena, window->model->element)) ||
        !place(stager, window->model, &origin))
        return false;
    for (size_t at = 0; at < moved.count; at++)
        moved.rests[at] = poly_subtract(algebra, moved.rests[at], origin.rests[at]);
    for (int axis = 0; axis < 2; axis++) {
        struct axis *own = &moved.axes[axis];
        const struct axis *other = &window->axes[axis];
        int64_t steps = 0;
        if (own->subscript != other->subscript || !poly_equal(own->stride, other->stride) ||
            memcmp(own->follows, other->follows, sizeof own->follows) != 0 ||
            (own->stride.count &&
             !subscript_take_steps(&stager->reader, &moved.rests[own->subscript], own->stride, &steps)))
            return false;
        own->least += (int)steps;
        own->most += (int)steps;
        moved.box.low[axis] = poly_offset(algebra, moved.box.low[axis], steps);
        moved.box.high[axis] = poly_offset(algebra, moved.box.high[axis], steps);
        moved.offsets[axis] =
            build_binary(arena, OPERATOR_ADD, moved.offsets[axis], build_integer(arena, &type_int, steps));
    }
    for (size_t at = 0; at < moved.count; at++)
        if (moved.rests[at].count)
            return false;
    *placement = moved;
    return true;
}

/* A box's symbols are never negative. */
static bool is_at_most(struct algebra *algebra, struct poly a, struct poly b)
{
    FOR_EACH_OF (term, poly_subtract(algebra, b, a))
        if (term.coefficient < 0)
            return false;
    return true;
}

static bool covers(struct algebra *algebra, const struct box *outer, const struct box *inner, int axis)
{
    return is_at_most(algebra, outer->low[axis], inner->low[axis]) &&
           is_at_most(algebra, inner->high[axis], outer->high[axis]);
}

/* Makes `first` hold `second` too, if together they are a box. */
static bool absorb(struct algebra *algebra, struct box *first, const struct box *second)
{
    if (covers(algebra, first, second, 0) && covers(algebra, first, second, 1))
        return true;
    for (int axis = 0; axis < 2; axis++) {
        if (covers(algebra, first, second, !axis) && covers(algebra, second, first, !axis) &&
            is_at_most(algebra, first->low[axis], second->low[axis]) &&
            is_at_most(algebra, second->low[axis], poly_offset(algebra, first->high[axis], 1)) &&
            is_at_most(algebra, first->high[axis], second->high[axis])) {
            first->high[axis] = second->high[axis];
            return true;
        }
    }
    return false;
}

static void add_box(struct stager *stager, struct window *window, struct box box)
{
    for (size_t at = 0; at < window->boxes.count; at++) {
        struct box other = window->boxes.items[at];
        if (absorb(&stager->reader.algebra, &other, &box))
            box = other;
        else if (!absorb(&stager->reader.algebra, &box, &other))
            continue;
        window->boxes.items[at] = window->boxes.items[--window->boxes.count];
        add_box(stager, window, box);
        return;
    }
    LIST_PUSH(stager->arena, window->boxes, box);
}

static bool is_filled(struct algebra *algebra, const struct window *window, const struct box *box)
{
    FOR_EACH (filled, window->boxes)
        if (covers(algebra, &filled, box, 0) && covers(algebra, &filled, box, 1))
            return true;
    return false;
}

/* Only what is certain to be loaded is filled, since nothing shows that other elements exist. */
static void add_load(struct stager *stager, struct load *load, bool may_fill)
{
    struct placement placement;
    if (load->window || !load->element || !place(stager, load, &placement))
        return;
    may_fill &= load->is_certain && placement.is_dense;
    struct window *window = NULL;
    FOR_EACH (other, load->stage->windows)
        if (!window && move_into(stager, other, load, &placement))
            window = other;
    if (!window && may_fill) {
        window = ARENA_NEW(stager->arena, struct window, .model = load, .axes = {placement.axes[0], placement.axes[1]});
        LIST_PUSH(stager->arena, load->stage->windows, window);
    }
    if (!window || (!may_fill && !is_filled(&stager->reader.algebra, window, &placement.box)))
        return;
    window->loads += is_filled(&stager->reader.algebra, window, &placement.box) ? 0 : placement.loads;
    add_box(stager, window, placement.box);
    for (int axis = 0; axis < 2; axis++) {
        struct axis *whole = &window->axes[axis];
        whole->least = placement.axes[axis].least < whole->least ? placement.axes[axis].least : whole->least;
        whole->most = placement.axes[axis].most > whole->most ? placement.axes[axis].most : whole->most;
        load->offsets[axis] = placement.offsets[axis];
    }
    if (placement.axes[1].least || placement.axes[1].most) {
        window->side_least =
            placement.axes[0].least < window->side_least ? placement.axes[0].least : window->side_least;
        window->side_most = placement.axes[0].most > window->side_most ? placement.axes[0].most : window->side_most;
    }
    load->window = window;
}

void stager_find_windows(struct stager *stager)
{
    FOR_EACH (stage, stager->stages) {
        stage->moving = effects_of_stmt(stager->arena, stage->code).declared;
        FOR_EACH (variable, stager->varying)
            if (variable->type->kind != TYPE_ARRAY)
                LIST_ADD(stager->arena, stage->moving, variable);
    }
    for (int may_fill = 1; may_fill >= 0; may_fill--) {
        FOR_EACH (load, stager->loads) {
            const struct type *type = load->access->type;
            bool is_bit_field = expr_is_bit_field(load->access);
            if ((type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) && type->size <= type_long.size &&
                !is_bit_field)
                add_load(stager, load, may_fill);
        }
    }
}

int window_size(const struct stager *stager, const struct window *window, int axis)
{
    int size = window->axes[axis].most - window->axes[axis].least + 1;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (window->axes[axis].follows[side])
            size += block_size(&stager->geometry, side) - 1;
    return size;
}

/* An odd one puts the elements of a column in different banks. */
int window_pitch(const struct stager *stager, const struct window *window)
{
    return window_size(stager, window, 1) | window->axes[0].follows[SIDE_COLUMN];
}

bool window_transposes(const struct window *window)
{
    int64_t stride = 0;
    return window->axes[0].follows[SIDE_COLUMN] && !window->axes[1].subscript &&
           poly_is_constant(window->axes[1].stride, &stride) && llabs(stride) == 1;
}
