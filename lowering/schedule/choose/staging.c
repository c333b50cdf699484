/* Chooses which arrays a work-group stages in local memory, and the shape of its block of iterations. A "window" is the
 * part of an array that a block reads. Staging pays where several work-items load the same elements, as in stencils and
 * matrix products, or where direct loads would not coalesce. The shapes are those that were fastest on an H100. */
#include "lowering/steps/staging/staging.h"
#include "lowering/schedule/choose/choose.h"

enum {
    FEWEST_BLOCKS = 32,
    FEWEST_LINE_BLOCKS = 128,
    MANY_TRIPS = 1 << 20,
    MOST_OPERATIONS = 160,
    FEWEST_NEIGHBOURS = 3
};

/* From each list, the first geometry whose windows fit in local memory is taken. An empty entry ends the list. */
static const struct geometry for_products[] = {
    {{8, 32}, {8, 4}, 8}, {{8, 32}, {4, 4}, 8}, {{8, 32}, {2, 2}, 8}, {{8, 32}, {1, 1}, 4}, {.strip = 0}};
static const struct geometry for_stencils[] = {
    {{4, 64}, {8, 1}, 16}, {{4, 64}, {4, 1}, 16}, {{8, 32}, {2, 1}, 8}, {{8, 32}, {1, 1}, 4}, {.strip = 0}};
static const struct geometry for_transposes[] = {{{8, 32}, {4, 1}, 16}, {{16, 16}, {1, 1}, 4}, {.strip = 0}};
static const struct geometry for_lines[] = {{{1, 256}, {1, 4}, 16}, {{1, 256}, {1, 1}, 4}, {.strip = 0}};
static const struct geometry for_sweeps[] = {
    {{1, 256}, {1, 1}, 256}, {{1, 256}, {1, 1}, 32}, {{1, 256}, {1, 1}, 8}, {.strip = 0}};

static bool follows(const struct window *window, int side)
{
    return window->axes[0].follows[side] || window->axes[1].follows[side];
}

/* Whether neighbouring work-items would load distant elements, although the window can be filled by coalesced loads. */
static bool window_transposes(const struct window *window)
{
    const struct expr *element = window->model->node;
    while (element->kind == EXPR_MEMBER)
        element = element->operands.items[0];
    int64_t stride = 0;
    return window->axes[0].follows[SIDE_COLUMN] && !window->axes[1].level &&
           poly_is_constant(window->axes[1].stride, &stride) &&
           (uint64_t)(stride < 0 ? -stride : stride) == element->type->size;
}

/* Whether to stage the window. Without a cache directive, the windows that are staged are those that transpose, those
 * that hold a stencil's neighbours, and those that an inner loop loads for many iterations at once. */
static bool is_wanted(const struct stager *stager, const struct window *window, hint_list hints)
{
    bool is_named = false;
    FOR_EACH (hint, hints)
        is_named |= cache_hint_names(hint, window->model->element);
    if (window_transposes(window))
        return true;
    if (is_named)
        return window->loads > 1 || !follows(window, SIDE_COLUMN) ||
               (stager->indices[SIDE_ROW] && !follows(window, SIDE_ROW));
    bool is_in_strip = window->model->stage != stager->stages.items[0];
    if (is_in_strip && (stager->indices[SIDE_ROW] ? follows(window, SIDE_ROW) != follows(window, SIDE_COLUMN)
                                                  : !follows(window, SIDE_COLUMN)))
        return true;
    return follows(window, SIDE_COLUMN) && window->loads >= FEWEST_NEIGHBOURS;
}

static uint64_t wanted_windows(const struct stager *stager, hint_list hints)
{
    uint64_t windows = 0;
    FOR_EACH (window, stager->windows)
        windows |= (uint64_t)is_wanted(stager, window, hints) << window->number;
    return windows;
}

static const struct geometry *suitable_geometries(const struct stager *stager, uint64_t windows)
{
    bool has_strips = false, transposes = false, is_product = false;
    FOR_EACH (window, stager->windows) {
        if (!(windows >> window->number & 1))
            continue;
        bool is_in_loop = window->model->stage->loop;
        has_strips |= is_in_loop;
        transposes |= window_transposes(window);
        is_product |= is_in_loop && follows(window, SIDE_ROW) != follows(window, SIDE_COLUMN);
    }
    if (!stager->indices[SIDE_ROW])
        return has_strips ? for_sweeps : for_lines;
    /* A stencil with an inner loop takes more rows for each work-item, to amortise that loop's overhead. */
    if (!is_product)
        return transposes ? for_transposes : for_stencils + !stager->counters.count;
    /* Each accumulator needs registers for every iteration in a work-item's tile, so more accumulators mean smaller
     * tiles. */
    struct effects effects = effects_of_stmt(stager->arena, stager->stages.items[1]->code);
    size_t accumulators = 0;
    FOR_EACH (variable, effects.written)
        accumulators += !LIST_HAS(effects.declared, variable);
    return for_products + (accumulators < 2 ? 0 : accumulators == 2 ? 1 : 2);
}

static void explain(const struct stager *stager, uint64_t windows, struct cache_hint *hint)
{
    hint->outcome = "the loop does not read it";
    FOR_EACH_OF (store, find_stores(stager->arena, stager->body))
        if (cache_hint_names(hint, store))
            hint->outcome = "the loop stores to it";
    FOR_EACH (load, stager->loads) {
        if (!cache_hint_names(hint, load->element ? load->element : load->node) || hint->is_followed)
            continue;
        hint->is_followed = load->window && windows >> load->window->number & 1;
        if (hint->is_followed)
            hint->outcome = arena_format(stager->arena, "in local memory, %d x %d elements at a time",
                                         window_size(stager, load->window, 0), window_size(stager, load->window, 1));
        else if (load->follows_store)
            hint->outcome = "an earlier store may change it; declare the pointers 'restrict'";
        else if (load->window)
            hint->outcome = "no two iterations read the same element";
        else if (!load->is_certain)
            hint->outcome = "it is read under a condition, so the elements may not all exist";
        else
            hint->outcome = "its subscripts are not the loops' indices plus constants";
    }
}

/* Whether to skip staging. Without a cache directive, it is skipped if the body has too much arithmetic for the copies
 * to pay, or if a clause fixes the shape of work-groups. */
static bool is_left_alone(const struct chooser *chooser)
{
    const struct nest *nest = chooser->nest;
    enum device_kind kind = chooser->hardware->kind;
    struct cost cost = cost_of_iteration(chooser->arena, nest_loop(nest, 0));
    bool is_shaped = binding_size(nest->plan, nest->kernel, chooser->hardware, CLAUSE_VECTOR_LENGTH, 0);
    FOR_EACH (loop, nest->loops)
        is_shaped |= directive_clause_for(loop->loop->directive, CLAUSE_TILE, kind) != NULL;
    return !chooser->hints.count && (is_shaped || cost.library_calls || cost.floating_operations > MOST_OPERATIONS);
}

/* Builds a test that the nest has enough blocks to fill a GPU, and that those blocks are mostly real iterations and not
 * padding. With `is_guess`, it uses the likely trip counts instead of the run-time ones. */
static struct expr *is_large(const struct stager *stager, bool is_guess)
{
    struct arena *arena = stager->arena;
    struct nest *nest = stager->nest;
    struct expr *test = build_integer(arena, &type_int, 1), *total = build_integer(arena, &type_long, 1);
    int64_t fewest = stager->indices[SIDE_ROW] || stager->stages.count == 1 ? FEWEST_BLOCKS : FEWEST_LINE_BLOCKS;
    FOR_EACH (loop, nest->loops) {
        int64_t likely = likely_trips(arena, loop);
        struct expr *trips =
            is_guess ? build_integer(arena, &type_long, likely < 0 || likely > MANY_TRIPS ? MANY_TRIPS : likely)
                     : nest_trips(nest, loop);
        total = build_binary(arena, OPERATOR_MULTIPLY, total, trips);
        if (loop_at + SIDE_COUNT < nest->loops.count)
            continue;
        int size = block_size(&stager->geometry, (int)(loop_at + SIDE_COUNT - nest->loops.count));
        fewest *= size;
        test =
            build_binary(arena, OPERATOR_AND, test, with_integer(arena, OPERATOR_GREATER_EQUAL, trips, size * 3 / 4));
    }
    return build_binary(arena, OPERATOR_AND, test, with_integer(arena, OPERATOR_GREATER_EQUAL, total, fewest));
}

/* Sets the stager to the geometry that suits the windows and fits in local memory. Returns an obstacle, or null. */
static const char *choose_geometry(const struct chooser *chooser, struct stager *stager, uint64_t *windows)
{
    struct nest *nest = chooser->nest;
    const char *obstacle = stager_examine(stager, nest, nest->loops.count > 1 ? for_stencils : for_lines);
    *windows = obstacle ? 0 : wanted_windows(stager, chooser->hints);
    if (!*windows)
        return obstacle;
    for (const struct geometry *geometry = suitable_geometries(stager, *windows); geometry->strip; geometry++) {
        stager_release(stager);
        obstacle = stager_examine(stager, nest, geometry);
        if (obstacle || stager_bytes(stager, *windows) <= chooser->hardware->local_bytes) {
            int64_t holds = 1;
            bool is_small =
                !obstacle && nest->loops.count <= 3 && expr_constant(is_large(stager, true), &holds) && !holds;
            return is_small ? "the nest has too few iterations" : obstacle;
        }
    }
    return "it does not fit local memory";
}

bool choose_staging(struct chooser *chooser)
{
    if (is_left_alone(chooser))
        return false;
    struct stager stager;
    uint64_t windows = 0;
    const char *obstacle = choose_geometry(chooser, &stager, &windows);
    if (obstacle)
        cache_hints_decline(chooser->hints, obstacle);
    else
        FOR_EACH (hint, chooser->hints)
            explain(&stager, windows, hint);
    bool is_staged = !obstacle && windows &&
                     apply_staging(chooser, (struct step){STEP_STAGE, .when = is_large(&stager, false),
                                                          .geometry = &stager.geometry, .windows = windows});
    stager_release(&stager);
    return is_staged;
}
