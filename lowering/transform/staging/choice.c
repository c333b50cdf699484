/* Which arrays are staged, and in blocks of what shape. The shapes are those that were fastest on an H100. */
#include "lowering/analysis/cost.h"
#include "lowering/rewrite.h"
#include "lowering/transform/carried.h"
#include "lowering/transform/lockstep.h"
#include "lowering/transform/staging/staging.h"

enum { LOCAL_BYTES = 24 << 10, MOST_OPERATIONS = 160, FEWEST_NEIGHBOURS = 3 };

/* In each list, the first whose windows fit local memory is taken. An empty one ends it. */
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

/* Without a directive, they are a stencil's neighbours, and what a long loop loads for many iterations. */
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

/* Returns the bytes of local memory that they need. */
static int64_t choose_windows(struct stager *stager, hint_list hints)
{
    int64_t bytes = 0;
    FOR_EACH (stage, stager->stages) {
        size_t kept = 0;
        FOR_EACH (window, stage->windows) {
            if (!is_wanted(stager, window, hints))
                continue;
            const struct type *type = type_unqualified(stager->arena, window->model->access->type);
            int64_t length = (int64_t)window_size(stager, window, 0) * window_pitch(stager, window);
            window->array = build_temporary(stager->arena, "window", type_array_of(stager->arena, type, length));
            bytes += length * (int64_t)type->size;
            stage->windows.items[kept++] = window;
        }
        stage->windows.count = kept;
    }
    FOR_EACH (load, stager->loads) {
        load->is_used_once = load->window && !load->window->array;
        load->window = load->is_used_once ? NULL : load->window;
    }
    return bytes;
}

static int64_t examine(struct stager *stager, const struct nest *nest, const struct geometry *geometry)
{
    struct arena *arena = nest->plan->arena;
    *stager = (struct stager){arena, .reader.algebra.arena = arena, .geometry = *geometry, .body = build_block(arena)};
    stmt_append(arena, stager->body, clone_code(arena, nest_loop(nest, 0)->body));
    stager->indices[SIDE_COLUMN] = form_of(arena, nest_loop(nest, 0)).index;
    if (nest->loops.count > 1)
        stager->indices[SIDE_ROW] = form_of(arena, nest_loop(nest, 1)).index;
    FOR_EACH (loop, nest->loops)
        LIST_PUSH(arena, stager->nest_indices, form_of(arena, loop).index);
    stager->carried = nest_carried(nest);
    stager_find_stages(stager);
    stager_find_loads(stager);
    stager_find_windows(stager);
    return choose_windows(stager, nest->hints);
}

static const struct geometry *suitable_geometries(const struct stager *stager)
{
    bool has_strips = false, transposes = false, is_product = false;
    FOR_EACH (stage, stager->stages) {
        FOR_EACH (window, stage->windows) {
            has_strips |= stage_at > 0;
            transposes |= window_transposes(window);
            is_product |= stage_at > 0 && follows(window, SIDE_ROW) != follows(window, SIDE_COLUMN);
        }
    }
    if (!stager->indices[SIDE_ROW])
        return has_strips ? for_sweeps : for_lines;
    /* An inner loop's own instructions are better spread over more rows. */
    if (!is_product)
        return transposes ? for_transposes : for_stencils + !stager->counters.count;
    /* Each accumulator takes registers in every iteration. */
    struct effects effects = effects_of_stmt(stager->arena, stager->stages.items[1]->code);
    size_t accumulators = 0;
    FOR_EACH (variable, effects.written)
        accumulators += !LIST_HAS(effects.declared, variable);
    return for_products + (accumulators < 2 ? 0 : accumulators == 2 ? 1 : 2);
}

static void explain(const struct stager *stager, struct cache_hint *hint)
{
    hint->outcome = "the loop does not read it";
    FOR_EACH (store, stager->known.stores)
        if (cache_hint_names(hint, store))
            hint->outcome = "the loop stores to it";
    FOR_EACH (load, stager->loads) {
        if (!cache_hint_names(hint, load->element ? load->element : load->access) || hint->is_followed)
            continue;
        hint->is_followed = load->window;
        if (load->window)
            hint->outcome = arena_format(stager->arena, "in local memory, %d x %d elements at a time",
                                         window_size(stager, load->window, 0), window_size(stager, load->window, 1));
        else if (load->follows_store)
            hint->outcome = "an earlier store may change it; declare the pointers 'restrict'";
        else if (load->is_used_once)
            hint->outcome = "no two iterations read the same element";
        else if (!load->is_certain)
            hint->outcome = "it is read under a condition, so the elements may not all exist";
        else
            hint->outcome = "its subscripts are not the loops' indices plus constants";
    }
}

static bool steps_by_one(struct arena *arena, const struct stmt *loop)
{
    struct loop_form form = form_of(arena, loop);
    int64_t step = 0;
    return loop_can_be_cut(arena, loop, 0) && form.index->type->size >= type_int.size && !form.subtracts &&
           expr_constant(form.step, &step) && step == 1;
}

/* Null if there is none. */
static const char *find_obstacle(const struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *body = nest_loop(nest, 0)->body;
    if (!steps_by_one(arena, nest_loop(nest, 0)) || (nest->loops.count > 1 && !steps_by_one(arena, nest_loop(nest, 1))))
        return "the parallel loops do not count up by one";
    if (!nest_can_run_in_lockstep(nest))
        return "the loop is long, or has a jump, an atomic operation, output, an array of its own or a copy of a "
               "reduction's variable";
    FOR_EACH_OF (call, find_expressions(arena, body, EXPR_CALL))
        if (effects_of_expr(arena, call).writes_memory)
            return "the loop calls a routine that stores to memory";
    FOR_EACH_OF (declaration, find_statements(arena, body, STMT_DECLARE))
        if (declaration->value && declaration->value->kind == EXPR_INITIALIZER)
            return "the loop has a scalar that is initialised in braces";
    return NULL;
}

/* Without a directive, only light bodies are worth their copies, and clauses that shape work-groups are obeyed. */
static bool is_left_alone(const struct nest *nest)
{
    const struct directive *construct = nest->kernel->region->construct->directive;
    struct cost cost = cost_of_iteration(nest->plan->arena, nest_loop(nest, 0));
    bool is_shaped = directive_clause_for(construct, CLAUSE_VECTOR_LENGTH, DEVICE_OPENCL);
    FOR_EACH (loop, nest->loops)
        is_shaped |= directive_clause_for(loop->loop->directive, CLAUSE_TILE, DEVICE_OPENCL) != NULL;
    return !nest->hints.count && (is_shaped || cost.library_calls || cost.floating_operations > MOST_OPERATIONS);
}

/* Such a load would be under a test in every iteration of the long loop, which a plain register tile avoids. */
static bool strip_has_unsure_load(const struct stager *stager)
{
    FOR_EACH (load, stager->loads)
        if (load->stage != stager->stages.items[0] && load->stage->windows.count && !load->element)
            return true;
    return false;
}

/* Sets `bytes` to the local memory that it takes, which is 0 if nothing is worth staging. Returns an obstacle, or null.
 */
static const char *choose(struct stager *stager, const struct nest *nest, int64_t *bytes)
{
    *bytes = examine(stager, nest, nest->loops.count > 1 ? for_stencils : for_lines);
    for (const struct geometry *geometry = suitable_geometries(stager); *bytes && geometry->strip; geometry++)
        if ((*bytes = examine(stager, nest, geometry)) <= LOCAL_BYTES)
            break;
    if (stager->reader.algebra.is_exhausted)
        return "its subscripts are too involved";
    if (!nest->hints.count && strip_has_unsure_load(stager))
        *bytes = 0;
    if (*bytes > LOCAL_BYTES)
        return "it does not fit local memory";
    return *bytes && !stager_may_have_blocks(stager, nest) ? "the nest has too few iterations" : NULL;
}

bool stage_in_local_memory(struct nest *nest)
{
    if (is_left_alone(nest))
        return false;
    struct stager stager;
    int64_t bytes = 0;
    const char *obstacle = find_obstacle(nest);
    if (obstacle || (obstacle = choose(&stager, nest, &bytes))) {
        cache_hints_decline(nest->hints, obstacle);
        return false;
    }
    FOR_EACH (hint, nest->hints)
        explain(&stager, hint);
    if (bytes)
        stager_build_blocks(&stager, nest);
    return bytes;
}
