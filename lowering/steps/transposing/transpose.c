/* The entry point of the `transpose` step (see transposing.h). The nest stays a grid of work-items, and its innermost
 * loop is padded to whole work-groups. If the step's condition fails, or the work-group has another shape, the body
 * runs as it was written. */
#include "lowering/steps/transposing/transposing.h"

static const char *find_obstacle(struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->schedule->hardware.has_work_items || nest->strips.count || !nest->body)
        return "the nest is not a grid of its own iterations";
    if (!loop_can_be_cut(arena, nest_loop(nest, 0), 0) ||
        form_of(arena, nest_loop(nest, 0)).index->type->size < type_int.size)
        return "the innermost parallel loop does not go straight to its limit in constant steps";
    if (effects_of_stmt(arena, nest->body).has_side_effects || find_jump_out(nest->body, JUMP_CONTINUE))
        return "the loop has a jump, an atomic operation or another side effect";
    return NULL;
}

/* Returns whether the sweep has a run that can be in a tile. */
static bool add_sweep(struct transposer *transposer, struct stmt *code)
{
    struct sweep *sweep = sweep_of(transposer, code);
    size_t known = transposer->runs.count;
    if (!sweep)
        return false;
    FOR_EACH (run, sweep->runs) {
        run_plan(transposer, run);
        run->number = (int)transposer->runs.count;
        if (!run->obstacle && run->number < MOST_RUNS)
            LIST_PUSH(transposer->arena, transposer->runs, run);
        else if (run->obstacle && *run->obstacle && !transposer->obstacle)
            transposer->obstacle = run->obstacle;
    }
    if (transposer->runs.count > known)
        LIST_PUSH(transposer->arena, transposer->sweeps, sweep);
    return transposer->runs.count > known;
}

static void find_sweeps(struct transposer *transposer, struct stmt *stmt, bool is_controlled)
{
    if (!stmt || !oracle_visit(transposer->oracle, stmt) ||
        (stmt->kind == STMT_FOR && !loop_is_short(transposer, stmt) && add_sweep(transposer, stmt)) ||
        !can_pass_through(transposer, stmt, is_controlled))
        return;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (child, stmt->children)
            find_sweeps(transposer, child, is_controlled);
    find_sweeps(transposer, stmt->body, true);
    find_sweeps(transposer, stmt->otherwise, true);
}

const char *transposer_examine(struct transposer *transposer, struct nest *nest)
{
    struct arena *arena = nest->plan->arena;
    *transposer = (struct transposer){arena, nest};
    const char *obstacle = find_obstacle(nest);
    if (obstacle)
        return obstacle;
    transposer->axis = nest_axis_of(nest, form_of(arena, nest_loop(nest, 0)).index);
    transposer->repeated = 1U << transposer->axis;
    /* Put the copy in the body's place while the oracle builds its model. */
    struct iteration_request request = nest_request(nest, true);
    request.body = transposer->body = nest_loop(nest, 0)->body = clone_code(arena, nest->body);
    nest_assume_repeated(nest, transposer->body, transposer->repeated);
    expand_struct_copies(arena, transposer->body);
    transposer->oracle = iteration_create(nest->plan->analysis, &request);
    nest_loop(nest, 0)->body = nest->body;
    if (transposer->oracle->is_blind)
        return nest_blindness;
    find_sweeps(transposer, transposer->body, false);
    if (!transposer->sweeps.count)
        add_sweep(transposer, transposer->body);
    if (transposer->oracle->algebra.is_exhausted)
        return "its subscripts are too involved";
    if (transposer->runs.count)
        return NULL;
    return transposer->obstacle ? transposer->obstacle : "no iteration goes through a run of memory of its own";
}

void transposer_release(struct transposer *transposer)
{
    iteration_destroy(transposer->oracle);
}

/* ---- Local memory ---- */

/* There is one local array for each element type. Different sweeps reuse it in turn, and so do different records. */
struct tile {
    const struct type *type;
    int length, used;
    struct variable *variable;
};

struct layout_of_tiles {
    LIST(struct tile *) tiles;
    int slots; /* the most runs in one sweep */
};

static struct tile *tile_for(struct arena *arena, struct layout_of_tiles *layout, const struct type *type)
{
    FOR_EACH (tile, layout->tiles)
        if (type_same(tile->type, type))
            return tile;
    LIST_PUSH(arena, layout->tiles, ARENA_NEW(arena, struct tile, type));
    return layout->tiles.items[layout->tiles.count - 1];
}

/* Sets each sweep's `chosen` runs, and their `start` and `slot`. */
static struct layout_of_tiles lay_out(struct transposer *transposer, const struct step *step)
{
    struct layout_of_tiles layout = {0};
    FOR_EACH (sweep, transposer->sweeps) {
        sweep->chosen.count = 0;
        FOR_EACH (tile, layout.tiles)
            tile->used = 0;
        FOR_EACH (run, transposer->runs) {
            if (run->sweep != sweep || !(step->windows >> run->number & 1))
                continue;
            struct tile *tile = tile_for(transposer->arena, &layout, run->type);
            run->start = sweep->is_loop ? tile->used : 0;
            run->slot = (int)sweep->chosen.count;
            tile->used = run->start + step->count * run_pitch(run, step->size);
            tile->length = tile->used > tile->length ? tile->used : tile->length;
            layout.slots = run->slot < layout.slots ? layout.slots : run->slot + 1;
            LIST_PUSH(transposer->arena, sweep->chosen, run);
        }
    }
    return layout;
}

int64_t transposer_bytes(struct transposer *transposer, const struct step *step)
{
    struct layout_of_tiles layout = lay_out(transposer, step);
    uint64_t bytes = step->count * (layout.slots * type_unsigned_long.size + type_int.size) + type_int.size;
    FOR_EACH (tile, layout.tiles)
        bytes += tile->length * tile->type->size;
    return layout.slots ? (int64_t)bytes : 0;
}

static struct variable *declare_shared(const struct transposer *transposer, const char *name, const struct type *type,
                                       int64_t length)
{
    struct arena *arena = transposer->arena;
    struct schedule *schedule = transposer->nest->schedule;
    struct variable *array = build_temporary(arena, name, type_array_of(arena, type, length));
    stmt_prepend(arena, schedule->body, build_declare(arena, array, NULL));
    LIST_PUSH(arena, schedule->shared, array);
    return array;
}

/* Declares the tiles and tables in local memory. Returns the names of the arrays that go through them. */
static const char *declare_tiles(struct transposer *transposer, const struct step *step)
{
    struct arena *arena = transposer->arena;
    struct layout_of_tiles layout = lay_out(transposer, step);
    transposer->origins =
        declare_shared(transposer, "origins", &type_unsigned_long, (int64_t)layout.slots * step->count);
    if (transposer->sweeps.items[0]->is_loop)
        transposer->bounds = declare_shared(transposer, "bounds", &type_int, step->count + 1);
    FOR_EACH (tile, layout.tiles)
        tile->variable = declare_shared(transposer, "tile", tile->type, tile->length);
    struct text names = {.arena = arena};
    variable_list roots = {0};
    FOR_EACH (sweep, transposer->sweeps) {
        FOR_EACH (run, sweep->chosen) {
            struct variable *root = run->touches.items[0]->access->address.base->variable;
            run->tile = tile_for(arena, &layout, run->type)->variable;
            if (!LIST_HAS(roots, root))
                text_format(&names, "%s'%s'", roots.count ? ", " : "", root->name);
            LIST_ADD(arena, roots, root);
        }
    }
    return text_string(&names);
}

/* ---- Rewriting ---- */

/* Makes the innermost loop count work-items, and declares its original index in `code`. A work-item past the edge gets
 * the index's first value. Returns the test that the work-item has a real iteration. */
static struct expr *pad_loop(struct transposer *transposer, const struct expr *has_tiles, struct stmt *code)
{
    struct arena *arena = transposer->arena;
    struct nest *nest = transposer->nest;
    struct strip *strip = strip_of(nest, nest_loop(nest, 0));
    struct expr *padded = with_integer(arena, OPERATOR_MULTIPLY,
                                       strip_covering(arena, strip, build_integer(arena, &type_int, transposer->lanes)),
                                       transposer->lanes);
    padded = build_conditional(arena, clone_expr(arena, has_tiles), padded, clone_expr(arena, strip->trips));
    strip_count_to(arena, strip, nest_loop(nest, 0), nest_declare(nest, "work_items", padded));
    struct expr *number = build_variable(arena, strip->number);
    transposer->lane = block_declare(
        arena, code, "lane",
        build_cast(arena, &type_int, with_integer(arena, OPERATOR_BIT_AND, number, transposer->lanes - 1)));
    struct expr *is_real =
        block_declare(arena, code, "is_real",
                      build_binary(arena, OPERATOR_LESS, clone_expr(arena, number), clone_expr(arena, strip->trips)));
    struct expr *iteration = value_or_zero(arena, clone_expr(arena, is_real), number);
    stmt_append(arena, code,
                build_declare(arena, strip->form.index, loop_form_index_at(arena, &strip->form, iteration)));
    return is_real;
}

static void build_grid(struct transposer *transposer, const struct step *step)
{
    struct arena *arena = transposer->arena;
    struct nest *nest = transposer->nest;
    struct schedule *schedule = nest->schedule;
    struct expr *test = build_binary(arena, OPERATOR_AND, clone_expr(arena, step->when),
                                     nest_condition(nest, transposer->oracle, transposer->repeated));
    struct expr *has_tiles = nest_declare(nest, "has_tiles", test);
    struct stmt *code = build_block(arena);
    struct expr *is_real = pad_loop(transposer, has_tiles, code);
    schedule->stages = true;
    schedule->row_lanes = schedule->hardware.block_lanes = step->count;
    schedule->vector_length =
        value_or_zero(arena, clone_expr(arena, has_tiles), build_integer(arena, &type_int, step->count));

    transposer_rewrite(transposer, transposer->body, is_real);
    /* If a branch follows the last barrier, PoCL sends all work-items the way that the first one goes. So end with a
     * barrier. */
    stmt_append(arena, transposer->body, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    test = build_binary(arena, OPERATOR_AND, build_library_constant(arena, "ACC_STAGES"), has_tiles);
    test =
        build_binary(arena, OPERATOR_AND, test,
                     with_integer(arena, OPERATOR_EQUAL, build_library_constant(arena, "ACC_ROW_WIDTH"), step->count));
    /* The plain code comes first, since later passes use the first copy of a declaration or a loop. */
    struct stmt *plain = build_block(arena);
    stmt_append(arena, plain, build_if(arena, clone_expr(arena, is_real), nest->body, NULL));
    stmt_append(arena, code, build_if(arena, build_unary(arena, OPERATOR_NOT, test), plain, transposer->body));
    FOR_EACH_OF (loop, find_statements(arena, code, STMT_FOR))
        loop->loop->is_parallel = false;
    nest_loop(nest, 0)->body = code;
    nest->body = NULL;
    nest->is_grid = true;
}

static const char *size_obstacle(struct transposer *transposer, const struct step *step)
{
    const struct hardware *hardware = &transposer->nest->schedule->hardware;
    if (step->size < 1 || step->size > MOST_FRAME || step->count < hardware->warp ||
        step->count > hardware->block_lanes || step->count & (step->count - 1))
        return "work-groups or chunks cannot have that size";
    int64_t bytes = transposer_bytes(transposer, step);
    return !bytes ? "no run was chosen" : bytes > hardware->local_bytes ? "it does not fit local memory" : NULL;
}

const char *step_transpose(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct transposer transposer;
    const char *obstacle = transposer_examine(&transposer, nest);
    obstacle = obstacle ? obstacle : size_obstacle(&transposer, step);
    if (!obstacle) {
        transposer.lanes = step->count;
        transposer.chunk = step->size;
        transposer.fewest = step->entries;

        const char *names = declare_tiles(&transposer, step);
        const char *pieces = transposer.sweeps.items[0]->is_loop
                                 ? arena_format(arena, "chunks of %d iterations of their rows", step->size)
                                 : "their records";
        build_grid(&transposer, step);
        nest->detail = arena_format(arena, " %s: %d work-items move %s", names, step->count, pieces);
        add_transformation(arena, nest_loop(nest, 0),
                           arena_format(arena,
                                        "Transposed: in a large nest, %d work-items move %s in %s through local memory",
                                        step->count, pieces, names));
    }
    transposer_release(&transposer);
    return obstacle;
}
