/* Groups loads into windows. Two loads share a window if the loops move them by the same strides, and they are only a
 * few steps apart along the window's axes. */
#include "lowering/steps/staging/staging.h"

#include <stdlib.h>

enum { WIDEST_GAP = 8 };

/* A load's address, split into movement along at most two axes and a fixed rest. */
struct placement {
    struct axis axes[2];
    int axis_count;
    struct path rest; /* the path without the movement along the axes */
    struct box box;
    struct expr *offsets[2];
    int loads;
    bool is_dense; /* it reaches every offset in its box */
};

/* How one step of a loop moves a path. */
struct movement {
    int level; /* -1 if the loop does not move the path */
    struct poly stride;
};

uint64_t side_bits(const struct stager *stager, int side)
{
    return oracle_axis(stager->oracle, nest_axis_of(stager->nest, stager->indices[side]));
}

struct symbol *side_symbol(const struct stager *stager, int side)
{
    return nest_symbol(stager->nest, stager->oracle, stager->indices[side]);
}

static bool is_multiple(struct algebra *algebra, struct poly poly, struct poly stride, int64_t *factor)
{
    struct poly remainder;
    return poly_is_constant(poly_divide(algebra, poly, stride, &remainder), factor) && !remainder.count;
}

/* Replaces the symbol in the path by `start`, and sets `movement`. Fails unless a step of the symbol moves at most one
 * level, by a fixed stride. */
static bool take_out(struct stager *stager, struct path *path, struct symbol *symbol, struct poly start, int64_t step,
                     struct movement *movement)
{
    struct algebra *algebra = &stager->oracle->algebra;
    movement->level = -1;
    for (int level = 0; level < path->depth; level++) {
        struct poly stride;
        if (!path_stride(stager->oracle, path->offsets[level], symbol, &stride) ||
            (stride.count && movement->level >= 0))
            return false;
        if (stride.count)
            *movement = (struct movement){level, poly_scale(algebra, stride, step)};
        path->offsets[level] = poly_substitute(algebra, path->offsets[level], symbol, start);
    }
    return true;
}

/* Finds or adds the axis for this movement, and sets `steps` to the movement's length along it. Returns -1 if that
 * would need a third axis. */
static int axis_for(struct algebra *algebra, struct placement *placement, struct movement movement, bool is_index,
                    int64_t *steps)
{
    for (int axis = 0; axis < placement->axis_count; axis++)
        if (placement->axes[axis].level == movement.level &&
            is_multiple(algebra, movement.stride, placement->axes[axis].stride, steps) &&
            (is_index ? *steps == 1 : llabs(*steps) <= 2))
            return axis;
    if (placement->axis_count == 2)
        return -1;
    placement->axes[placement->axis_count] = (struct axis){.level = movement.level, .stride = movement.stride};
    *steps = 1;
    return placement->axis_count++;
}

static void add_counter(struct stager *stager, struct placement *placement, const struct counter *counter, int axis,
                        int64_t steps)
{
    struct arena *arena = stager->arena;
    struct algebra *algebra = &stager->oracle->algebra;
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
    if (a->level != b->level)
        return a->level > b->level;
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

/* Whether the rest of the path, and the strides, are the same for the whole block throughout the stage. */
static bool is_fixed(const struct load *load, const struct placement *placement)
{
    uint64_t loops = placement->rest.root->loops;
    for (int level = 0; level < placement->rest.depth; level++)
        loops |= poly_traits(placement->rest.offsets[level]).loops;
    for (int axis = 0; axis < 2; axis++)
        loops |= poly_traits(placement->axes[axis].stride).loops;
    return !(loops & load->stage->moving);
}

static bool place(struct stager *stager, const struct load *load, struct placement *placement)
{
    struct arena *arena = stager->arena;
    struct algebra *algebra = &stager->oracle->algebra;
    *placement = (struct placement){.rest = path_of(load->access), .loads = 1, .is_dense = true};
    struct movement *movements = arena_allocate(arena, (load->counters.count + 1) * sizeof *movements), movement;
    /* A strip's start is the same for all loads in its stage, and so can be left out. */
    FOR_EACH (counter, load->counters) {
        const struct counted_loop *counted = counter->counted;
        if (!take_out(stager, &placement->rest, counted->iterator,
                      counted->counts_steps || counter->is_cut ? (struct poly){0} : counted->first,
                      counted->counts_steps ? 1 : poly_constant_term(counted->step), &movements[counter_at]))
            return false;
    }
    int64_t steps = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        placement->offsets[side] = build_integer(arena, &type_int, 0);
        if (!stager->indices[side])
            continue;
        if (!take_out(stager, &placement->rest, side_symbol(stager, side), (struct poly){0}, 1, &movement))
            return false;
        if (movement.level >= 0)
            placement->axes[axis_for(algebra, placement, movement, true, &steps)].follows[side] = true;
    }
    for (size_t i = load->counters.count; i-- > 0;) {
        int axis = movements[i].level < 0 ? 0 : axis_for(algebra, placement, movements[i], false, &steps);
        if (axis < 0)
            return false;
        if (movements[i].level >= 0)
            add_counter(stager, placement, load->counters.items[i], axis, steps);
    }
    order_axes(placement);
    return placement->axis_count && is_fixed(load, placement);
}

/* Rewrites the placement relative to the window's origin. Fails unless the load is near that origin. */
static bool move_into(struct stager *stager, const struct window *window, const struct load *load,
                      struct placement *placement)
{
    struct algebra *algebra = &stager->oracle->algebra;
    struct placement moved = *placement;
    struct poly *rests = moved.rest.offsets;
    if (moved.rest.root != window->origin.root || moved.rest.depth != window->origin.depth ||
        !type_same(load->node->type, window->model->node->type))
        return false;
    for (int level = 0; level < moved.rest.depth; level++)
        rests[level] = poly_subtract(algebra, rests[level], window->origin.offsets[level]);
    for (int axis = 0; axis < 2; axis++) {
        struct axis *own = &moved.axes[axis];
        const struct axis *other = &window->axes[axis];
        int64_t steps = 0;
        if (own->level != other->level || !poly_equal(own->stride, other->stride) ||
            memcmp(own->follows, other->follows, sizeof own->follows) != 0 ||
            (own->stride.count && !path_take_steps(stager->oracle, &rests[own->level], own->stride, &steps)))
            return false;
        /* In an array of constant size, a distant row or plane is also a whole number of steps away, so limit the
         * gap. */
        if (window->axes[0].stride.count && poly_is_constant(window->axes[0].stride, NULL) &&
            (steps > other->most + WIDEST_GAP || steps < other->least - WIDEST_GAP))
            return false;
        own->least += (int)steps;
        own->most += (int)steps;
        moved.box.low[axis] = poly_offset(algebra, moved.box.low[axis], steps);
        moved.box.high[axis] = poly_offset(algebra, moved.box.high[axis], steps);
        moved.offsets[axis] = with_integer(stager->arena, OPERATOR_ADD, moved.offsets[axis], steps);
    }
    for (int level = 0; level < moved.rest.depth; level++)
        if (rests[level].count)
            return false;
    *placement = moved;
    return true;
}

/* Returns null if the window's elements cannot be written as a C expression. */
static struct window *new_window(struct stager *stager, const struct load *load, const struct placement *placement)
{
    struct arena *arena = stager->arena;
    struct window *window =
        ARENA_NEW(arena, struct window, load, placement->rest, {placement->axes[0], placement->axes[1]},
                  clone_expr(arena, load->element), .number = (int)stager->windows.count);
    for (int axis = 0; axis < 2; axis++) {
        const struct axis *along = &window->axes[axis];
        window->offsets[axis] = build_temporary(arena, "offset", &type_int);
        if (along->stride.count && !oracle_move(stager->oracle, window->element, along->level, along->stride,
                                                build_variable(arena, window->offsets[axis])))
            return NULL;
    }
    FOR_EACH (counter, load->counters)
        substitute_in_expr(arena, window->element, counter->index, build_integer(arena, &type_int, 0));
    /* The lvalue may still name an index that cancels out of its address. */
    variable_list inner = effects_of_stmt(arena, load->stage->code).declared;
    if (window->number == MOST_WINDOWS || variables_meet(effects_of_expr(arena, window->element).used, inner))
        return NULL;
    LIST_PUSH(arena, load->stage->windows, window);
    LIST_PUSH(arena, stager->windows, window);
    return window;
}

/* Whether a <= b. It relies on the symbols in a box never being negative. */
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

/* Extends `first` to cover `second` too, if their union is a box. */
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
        if (absorb(&stager->oracle->algebra, &other, &box))
            box = other;
        else if (!absorb(&stager->oracle->algebra, &box, &other))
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

/* Adds the load to a window. Only elements that are certain to be loaded are filled, since other elements may not
 * exist. */
static void add_load(struct stager *stager, struct load *load, bool may_fill)
{
    struct placement placement;
    if (load->window || !load->element || load->is_in_header || !place(stager, load, &placement))
        return;
    may_fill &= load->is_certain && placement.is_dense;
    struct window *window = NULL;
    FOR_EACH (other, load->stage->windows)
        if (!window && move_into(stager, other, load, &placement))
            window = other;
    if (!window && may_fill)
        window = new_window(stager, load, &placement);
    if (!window || (!may_fill && !is_filled(&stager->oracle->algebra, window, &placement.box)))
        return;
    window->loads += is_filled(&stager->oracle->algebra, window, &placement.box) ? 0 : placement.loads;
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
    for (int may_fill = 1; may_fill >= 0; may_fill--) {
        FOR_EACH (load, stager->loads) {
            const struct type *type = load->node->type;
            if ((type->kind == TYPE_INTEGER || type->kind == TYPE_FLOATING) && type->size <= type_long.size &&
                !expr_is_bit_field(load->node))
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

/* An odd pitch puts the elements of a column in different banks of local memory. */
int window_pitch(const struct stager *stager, const struct window *window)
{
    return window_size(stager, window, 1) | window->axes[0].follows[SIDE_COLUMN];
}
