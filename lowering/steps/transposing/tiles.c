/* Generates the code for one sweep. Each work-item writes the addresses of its runs to the local array `origins`, and
 * its trip count to `bounds`. From those, any work-item can find any other's elements, however the program computes
 * their addresses. For each chunk of iterations the group then fills the tiles from memory, computes in them, and
 * drains them back to memory, with barriers in between.
 *
 * A work-item whose runs overlap, or whose sweep is too short, runs the code as it was written. It enters a trip count
 * of 0, and still does its share of the copying. */
#include "lowering/steps/transposing/transposing.h"

enum { MOST_TRIPS = 1 << 24 /* so that an int counts a run's elements */ };

struct mover {
    struct arena *arena;
    const struct transposer *transposer;
    const struct sweep *sweep;
    int chunk;
    struct loop_form form; /* the loop's, with its start in a variable */
    struct expr *count;    /* how many of the work-item's iterations go through tiles */
    struct expr *start;    /* the iteration at a chunk's first position; it may be negative */
};

static struct expr *integer(struct arena *arena, int64_t value)
{
    return build_integer(arena, &type_int, value);
}

/* `left op right`, with clones of both operands. */
static struct expr *join(struct arena *arena, const struct expr *left, enum operator_kind op, const struct expr *right)
{
    return build_binary(arena, op, clone_expr(arena, left), clone_expr(arena, right));
}

static void assign(struct arena *arena, struct stmt *block, const struct expr *target, struct expr *value)
{
    stmt_append(arena, block, build_evaluate(arena, build_assign(arena, clone_expr(arena, target), value)));
}

/* Appends an `if`, unless the test is null, and returns the block that runs under it. */
static struct stmt *only_if(struct arena *arena, struct stmt *block, const struct expr *test)
{
    if (!test)
        return block;
    struct stmt *branch = build_if(arena, clone_expr(arena, test), build_block(arena), NULL);
    stmt_append(arena, block, branch);
    return branch->body;
}

static void barrier(struct arena *arena, struct stmt *block)
{
    stmt_append(arena, block, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
}

/* Appends an unrolled loop, and returns its block. */
static struct stmt *unrolled(struct arena *arena, struct stmt *block, int trips, struct expr **index)
{
    *index = build_variable(arena, build_temporary(arena, "turn", &type_int));
    struct stmt *loop = build_counted_loop(arena, (*index)->variable, integer(arena, trips));
    loop->loop->is_unrolled = true;
    stmt_append(arena, block, loop);
    return loop->body;
}

static struct expr *declare_array(struct arena *arena, struct stmt *block, const char *name, const struct type *type)
{
    struct variable *array = build_temporary(arena, name, type);
    stmt_append(arena, block, build_declare(arena, array, NULL));
    return build_variable(arena, array);
}

/* ---- Places ---- */

/* A work-item's entry in a table. A table is several lists, each with one entry for every work-item. */
static struct expr *entry(const struct transposer *transposer, struct variable *table, int list,
                          const struct expr *lane)
{
    struct arena *arena = transposer->arena;
    return build_index(arena, build_variable(arena, table),
                       with_integer(arena, OPERATOR_ADD, lane, (int64_t)list * transposer->lanes));
}

/* Odd, so that the work-items of a warp, each in its own row, use different banks. */
int run_pitch(const struct run *run, int chunk)
{
    return ((run->sweep->is_loop ? chunk - 1 : 0) * run->stride + run->width) | 1;
}

static struct expr *in_tile(const struct mover *mover, const struct run *run, const struct expr *row,
                            const struct expr *column)
{
    struct arena *arena = mover->arena;
    struct expr *start = with_integer(arena, OPERATOR_MULTIPLY, row, run_pitch(run, mover->chunk));
    return build_index(arena, build_variable(arena, run->tile),
                       with_integer(arena, OPERATOR_ADD, join(arena, start, OPERATOR_ADD, column), run->start));
}

/* The element on which the work-item computes: in its copy of a record, or in its row of the tile. */
static struct expr *own_element(const struct mover *mover, const struct run *run, const struct expr *column)
{
    return run->record
               ? build_index(mover->arena, clone_expr(mover->arena, run->record), clone_expr(mover->arena, column))
               : in_tile(mover, run, mover->transposer->lane, column);
}

static struct expr *in_memory(struct arena *arena, const struct run *run, const struct expr *origin,
                              struct expr *element)
{
    return build_index(arena, build_cast(arena, type_pointer_to(arena, run->type), clone_expr(arena, origin)),
                       run->is_backward ? build_unary(arena, OPERATOR_NEGATE, element) : element);
}

/* The position in the run of element `element` of the iteration numbered `iterations`. */
static struct expr *advanced(struct arena *arena, const struct run *run, const struct expr *iterations, int element)
{
    return with_integer(arena, OPERATOR_ADD, with_integer(arena, OPERATOR_MULTIPLY, iterations, run->stride), element);
}

struct expr *group_maximum(const struct transposer *transposer, struct stmt *block, struct expr *value)
{
    struct arena *arena = transposer->arena;
    struct expr *most = block_declare(arena, block, "most", integer(arena, 0));
    struct variable *other = build_temporary(arena, "other", &type_int);
    struct stmt *loop = build_counted_loop(arena, other, integer(arena, transposer->lanes));
    assign(arena, block, entry(transposer, transposer->bounds, 0, transposer->lane), value);
    barrier(arena, block);
    struct expr *theirs = entry(transposer, transposer->bounds, 0, build_variable(arena, other));
    assign(arena, loop->body, most, join(arena, most, OPERATOR_MAX, theirs));
    stmt_append(arena, block, loop);
    barrier(arena, block);
    return clone_expr(arena, most);
}

/* ---- Before the chunks ---- */

/* The address of the run's element 0 in one iteration of the sweep. */
static struct expr *address_at(const struct mover *mover, const struct run *run, struct expr *iteration)
{
    struct arena *arena = mover->arena;
    const struct touch *model = run->model;
    struct expr *element = clone_expr(arena, model->anchor);
    if (mover->sweep->is_loop)
        substitute_in_expr(arena, element, mover->form.index, loop_form_index_at(arena, &mover->form, iteration));
    return with_integer(arena, run->is_backward ? OPERATOR_ADD : OPERATOR_SUBTRACT,
                        build_cast(arena, &type_unsigned_long, build_address(arena, element)),
                        model->elements.items[0] * (int64_t)run->type->size);
}

static void declare_extent(const struct mover *mover, struct stmt *block, struct run *run)
{
    struct arena *arena = mover->arena;
    if (run->low)
        return;
    int64_t size = (int64_t)run->type->size, before = run->is_backward ? (run->width - 1) * size : 0;
    run->low = run->high = block_declare(arena, block, "first", address_at(mover, run, integer(arena, 0)));
    if (mover->sweep->is_loop) {
        struct expr *last = address_at(mover, run, with_integer(arena, OPERATOR_SUBTRACT, mover->count, 1));
        last = block_declare(arena, block, "last", last);
        run->high = join(arena, run->low, OPERATOR_MAX, last);
        run->low = join(arena, run->low, OPERATOR_MIN, last);
    }
    run->low = block_declare(arena, block, "low", with_integer(arena, OPERATOR_SUBTRACT, run->low, before));
    run->high =
        block_declare(arena, block, "high", with_integer(arena, OPERATOR_ADD, run->high, run->width * size - before));
}

/* The run-time test that no chosen run overlaps one of its rivals; null if there are no rivals. */
static struct expr *are_apart(const struct mover *mover, struct stmt *block)
{
    struct arena *arena = mover->arena;
    struct expr *all = NULL;
    FOR_EACH (run, mover->sweep->chosen) {
        FOR_EACH (rival, run->rivals) {
            if (rival->tile && rival->slot < run->slot && LIST_HAS(rival->rivals, run))
                continue;
            declare_extent(mover, block, run);
            declare_extent(mover, block, rival);
            struct expr *is_apart =
                build_binary(arena, OPERATOR_BIT_OR, join(arena, run->high, OPERATOR_LESS_EQUAL, rival->low),
                             join(arena, rival->high, OPERATOR_LESS_EQUAL, run->low));
            all = all ? build_binary(arena, OPERATOR_BIT_AND, all, is_apart) : is_apart;
        }
    }
    return all;
}

/* How many positions of the first chunk to skip, so that later chunks are aligned in memory. Stores gain most from
 * alignment, so it aligns a run that is stored, if there is one. */
static struct expr *places_to_skip(const struct mover *mover)
{
    struct arena *arena = mover->arena;
    const struct run *model = mover->sweep->chosen.items[0];
    FOR_EACH (run, mover->sweep->chosen)
        model = run->drain.mask && !model->drain.mask ? run : model;
    int first = model->drain.mask ? model->drain.first : model->fill.first;
    struct expr *number = with_integer(arena, OPERATOR_DIVIDE, model->origin, (int64_t)model->type->size);
    number = model->is_backward ? build_unary(arena, OPERATOR_COMPLEMENT, number) : number;
    number = with_integer(arena, OPERATOR_DIVIDE, with_integer(arena, OPERATOR_ADD, number, first), model->stride);
    return build_cast(arena, &type_int, with_integer(arena, OPERATOR_REMAINDER, number, mover->chunk));
}

static void count_iterations(struct mover *mover, struct stmt *block, const struct expr *is_active)
{
    struct arena *arena = mover->arena;
    struct expr *count = clone_expr(arena, is_active);
    if (mover->sweep->is_loop) {
        int fewest = mover->transposer->fewest;
        FOR_EACH (run, mover->sweep->chosen)
            fewest = fewest * run->stride < run->width ? (run->width + run->stride - 1) / run->stride : fewest;
        struct expr *trips = value_or_zero(arena, count, loop_form_trips(arena, &mover->form));
        trips = block_declare(arena, block, "trips", trips);
        struct expr *fits =
            build_binary(arena, OPERATOR_AND, with_integer(arena, OPERATOR_GREATER_EQUAL, trips, fewest),
                         with_integer(arena, OPERATOR_LESS_EQUAL, trips, MOST_TRIPS));
        count = value_or_zero(arena, fits, build_cast(arena, &type_int, clone_expr(arena, trips)));
        /* The loop may change what its start was computed from. */
        mover->form.first = block_declare(arena, block, "first",
                                          value_if_active(arena, is_active, clone_expr(arena, mover->form.first)));
    }
    mover->count = block_declare(arena, block, "count", count);
}

static void enter_runs(struct mover *mover, struct stmt *block, const struct expr *is_active)
{
    struct arena *arena = mover->arena;
    const struct transposer *transposer = mover->transposer;
    struct stmt *tests = build_block(arena);
    struct expr *is_apart = are_apart(mover, tests);
    if (is_apart) {
        assign(arena, tests, mover->count, value_or_zero(arena, is_apart, clone_expr(arena, mover->count)));
        stmt_append(arena, only_if(arena, block, mover->count), tests);
    }
    if (is_apart || mover->sweep->is_loop) {
        struct expr *is_plain =
            join(arena, is_active, OPERATOR_AND, with_integer(arena, OPERATOR_EQUAL, mover->count, 0));
        stmt_append(arena, only_if(arena, block, is_plain), clone_code(arena, mover->sweep->code));
    }
    FOR_EACH (run, mover->sweep->chosen) {
        struct expr *origin =
            value_or_zero(arena, clone_expr(arena, mover->count), address_at(mover, run, integer(arena, 0)));
        run->origin = block_declare(arena, block, "origin", origin);
        assign(arena, block, entry(transposer, transposer->origins, run->slot, transposer->lane),
               clone_expr(arena, run->origin));
        for (size_t i = 0; i < run->carries.count; i++) {
            struct carry *carry = &run->carries.items[i];
            struct expr *value = in_memory(arena, run, run->origin, integer(arena, carry->element));
            struct expr *is_loaded = carry->is_loaded ? clone_expr(arena, mover->count) : integer(arena, 0);
            carry->variable = block_declare(arena, block, "carried", value_or_zero(arena, is_loaded, value))->variable;
        }
    }
}

/* ---- Moving a chunk ---- */

/* One turn of the loop in which the group copies a chunk. In each turn, every work-item copies one element of some
 * work-item's row. */
struct turn {
    struct stmt *block;
    struct expr *number;
    struct expr *is_in_frame; /* the element is in the frame; null if the frame has no gaps */
    struct expr *is_real;     /* the element is in the frame, and belongs to a real iteration of that row */
    struct expr *tile, *memory;
};

static int frame_columns(const struct mover *mover, const struct run *run, struct frame frame)
{
    return mover->sweep->is_loop ? mover->chunk * run->stride : 64 - __builtin_clzll(frame.mask);
}

static struct turn each_turn(const struct mover *mover, struct stmt *block, const struct run *run, struct frame frame)
{
    struct arena *arena = mover->arena;
    const struct transposer *transposer = mover->transposer;
    int columns = frame_columns(mover, run, frame), period = mover->sweep->is_loop ? run->stride : columns;
    struct turn turn = {0};
    turn.block = unrolled(arena, block, columns, &turn.number);
    /* If each turn covers whole rows, the work-item stays in one column. */
    int rows = transposer->lanes % columns ? 0 : transposer->lanes / columns;
    struct expr *place = join(arena, transposer->lane, OPERATOR_ADD,
                              with_integer(arena, OPERATOR_MULTIPLY, turn.number, rows ? 0 : transposer->lanes));
    place = build_cast(arena, &type_unsigned, place);
    struct expr *row = build_cast(arena, &type_int, with_integer(arena, OPERATOR_DIVIDE, place, columns));
    row = block_declare(arena, turn.block, "row",
                        join(arena, row, OPERATOR_ADD, with_integer(arena, OPERATOR_MULTIPLY, turn.number, rows)));
    struct expr *column =
        block_declare(arena, turn.block, "column",
                      build_cast(arena, &type_int, with_integer(arena, OPERATOR_REMAINDER, place, columns)));

    if (frame.mask != UINT64_MAX >> (64 - period)) {
        struct expr *bits =
            build_binary(arena, OPERATOR_SHIFT_RIGHT, build_integer(arena, &type_unsigned_long, (int64_t)frame.mask),
                         with_integer(arena, OPERATOR_REMAINDER, column, period));
        turn.is_in_frame = build_cast(arena, &type_int, with_integer(arena, OPERATOR_BIT_AND, bits, 1));
    }
    struct expr *origin = entry(transposer, transposer->origins, run->slot, row);
    struct expr *is_real = with_integer(arena, OPERATOR_NOT_EQUAL, origin, 0);
    if (mover->sweep->is_loop) {
        struct expr *iteration =
            join(arena, mover->start, OPERATOR_ADD, with_integer(arena, OPERATOR_DIVIDE, column, period));
        is_real = join(arena, build_cast(arena, &type_unsigned, iteration), OPERATOR_LESS,
                       entry(transposer, transposer->bounds, 0, row));
    }
    turn.is_real = turn.is_in_frame ? join(arena, turn.is_in_frame, OPERATOR_BIT_AND, is_real) : is_real;
    turn.tile = in_tile(mover, run, row, with_integer(arena, OPERATOR_ADD, column, frame.first));
    turn.memory = in_memory(arena, run, origin,
                            join(arena, advanced(arena, run, mover->start, frame.first), OPERATOR_ADD, column));
    return turn;
}

/* Loads the work-item's share of the run's chunk into registers, and returns the code that puts it in the tile. */
static struct stmt *start_filling(const struct mover *mover, struct stmt *block, const struct run *run)
{
    struct arena *arena = mover->arena;
    struct stmt *stores = build_block(arena);
    const struct type *type = type_array_of(arena, run->type, frame_columns(mover, run, run->fill));
    struct expr *held = declare_array(arena, block, "held", type);
    struct turn turn = each_turn(mover, block, run, run->fill);
    assign(arena, turn.block, build_index(arena, held, turn.number), value_or_zero(arena, turn.is_real, turn.memory));
    turn = each_turn(mover, stores, run, run->fill);
    assign(arena, only_if(arena, turn.block, turn.is_in_frame), turn.tile,
           build_index(arena, clone_expr(arena, held), turn.number));
    return stores;
}

static void drain_tile(const struct mover *mover, struct stmt *block, const struct run *run)
{
    struct turn turn = each_turn(mover, block, run, run->drain);
    assign(mover->arena, only_if(mover->arena, turn.block, turn.is_real), turn.memory, turn.tile);
}

/* ---- Computing a chunk ---- */

/* Rewrites the sweep's accesses to use the tiles. `place` is the iteration's position in its chunk, and `iteration` is
 * its number in the sweep. */
static void redirect_touches(const struct mover *mover, const struct expr *place, const struct expr *iteration)
{
    struct arena *arena = mover->arena;
    FOR_EACH (run, mover->sweep->chosen) {
        FOR_EACH (touch, run->touches) {
            struct expr *node = (struct expr *)touch->access->lvalue;
            struct expr *column = join(arena, advanced(arena, run, place, touch->elements.items[0]),
                                       run->is_backward ? OPERATOR_SUBTRACT : OPERATOR_ADD, touch->offset);
            struct expr *element = own_element(mover, run, column);
            if (touch->place == PLACE_TILE_LATER) {
                struct expr *is_early = with_integer(arena, OPERATOR_LESS, iteration, touch->delay);
                element =
                    build_cast(arena, run->type, build_conditional(arena, is_early, clone_expr(arena, node), element));
            }
            if (touch->place != PLACE_MEMORY)
                *node = *element;
        }
    }
}

static void move_carries(const struct mover *mover, struct stmt *block, const struct expr *place, bool is_into_tile)
{
    struct arena *arena = mover->arena;
    FOR_EACH (run, mover->sweep->chosen) {
        FOR_EACH (carry, run->carries) {
            struct expr *element =
                in_tile(mover, run, mover->transposer->lane, advanced(arena, run, place, carry.element));
            struct expr *variable = build_variable(arena, carry.variable);
            assign(arena, block, is_into_tile ? element : variable, is_into_tile ? variable : element);
        }
    }
}

/* The code that runs the chunk's iterations at positions `from` up to, but not including, `to`. */
static struct stmt *compute_places(const struct mover *mover, struct variable *place, const struct expr *iteration,
                                   struct expr *from, struct expr *to)
{
    struct arena *arena = mover->arena;
    struct stmt *block = build_block(arena), *loop = build_counted_loop(arena, place, clone_expr(arena, to));
    struct strip strip = {mover->form, .first = mover->form.first};
    loop->children.items[0]->value = clone_expr(arena, from);
    loop->loop->is_unrolled = to->kind == EXPR_INTEGER;
    struct expr *steps = clone_expr(arena, iteration);
    int64_t step = 0;
    /* With a longer step, the distance from the start may not fit an int. */
    stmt_append(arena, loop->body,
                expr_constant(mover->form.step, &step) && step == 1
                    ? strip_index(arena, &strip, steps)
                    : build_declare(arena, mover->form.index, loop_form_index_at(arena, &mover->form, steps)));
    stmt_append(arena, loop->body, clone_code(arena, mover->sweep->code->body));
    move_carries(mover, block, from, true);
    stmt_append(arena, block, loop);
    move_carries(mover, block, to, false);
    return block;
}

static void compute_chunk(const struct mover *mover, struct stmt *block)
{
    struct arena *arena = mover->arena;
    struct variable *place = build_temporary(arena, "place", &type_int);
    const struct expr *start = mover->start;
    struct expr *iteration = join(arena, start, OPERATOR_ADD, build_variable(arena, place));
    redirect_touches(mover, build_variable(arena, place), iteration);

    struct expr *from =
        with_integer(arena, OPERATOR_MAX, build_unary(arena, OPERATOR_NEGATE, clone_expr(arena, start)), 0);
    struct expr *to =
        with_integer(arena, OPERATOR_MIN, join(arena, mover->count, OPERATOR_SUBTRACT, start), mover->chunk);
    from = block_declare(arena, block, "from", from);
    to = block_declare(arena, block, "to", to);
    struct expr *is_whole = with_integer(arena, OPERATOR_EQUAL, join(arena, to, OPERATOR_SUBTRACT, from), mover->chunk);
    struct stmt *part =
        build_if(arena, join(arena, from, OPERATOR_LESS, to), compute_places(mover, place, iteration, from, to), NULL);
    stmt_append(arena, block,
                build_if(arena, is_whole,
                         compute_places(mover, place, iteration, integer(arena, 0), integer(arena, mover->chunk)),
                         part));
}

/* Fills, computes and drains one chunk. All the loads are in flight at once. The first barrier waits for work-items
 * that are still draining the previous chunk. */
static void run_chunk(const struct mover *mover, struct stmt *block)
{
    struct arena *arena = mover->arena;
    struct stmt *stores = build_block(arena), *drains = build_block(arena);
    FOR_EACH (run, mover->sweep->chosen) {
        if (run->fill.mask)
            stmt_append(arena, stores, start_filling(mover, block, run));
        if (run->drain.mask)
            drain_tile(mover, drains, run);
    }
    barrier(arena, block);
    stmt_append(arena, block, stores);
    if (stores->children.count)
        barrier(arena, block);
    compute_chunk(mover, block);
    if (drains->children.count)
        barrier(arena, block);
    stmt_append(arena, block, drains);
}

/* The loop over the chunks. A long sweep's first chunk is shortened, so that the others are aligned in memory. Every
 * work-item uses the alignment of the group's first one; otherwise they would be at different positions in their
 * private arrays. */
static void run_chunks(struct mover *mover, struct stmt *block)
{
    struct arena *arena = mover->arena;
    const struct transposer *transposer = mover->transposer;
    struct expr *agreed = entry(transposer, transposer->bounds, 1, integer(arena, 0));
    assign(arena, only_if(arena, block, with_integer(arena, OPERATOR_EQUAL, transposer->lane, 0)), agreed,
           places_to_skip(mover));
    struct expr *most = group_maximum(transposer, block, clone_expr(arena, mover->count));
    struct expr *skip =
        block_declare(arena, block, "skip",
                      value_or_zero(arena, with_integer(arena, OPERATOR_GREATER, most, 2L * mover->chunk), agreed));
    struct expr *places = with_integer(arena, OPERATOR_ADD, join(arena, most, OPERATOR_ADD, skip), mover->chunk - 1);
    struct expr *number = build_variable(arena, build_temporary(arena, "chunk", &type_int));
    struct stmt *loop =
        build_counted_loop(arena, number->variable, with_integer(arena, OPERATOR_DIVIDE, places, mover->chunk));
    mover->start = block_declare(
        arena, loop->body, "start",
        join(arena, with_integer(arena, OPERATOR_MULTIPLY, number, mover->chunk), OPERATOR_SUBTRACT, skip));
    run_chunk(mover, loop->body);
    stmt_append(arena, block, loop);
    FOR_EACH (run, mover->sweep->chosen)
        FOR_EACH (carry, run->carries)
            if (carry.is_stored)
                assign(arena, only_if(arena, block, mover->count),
                       in_memory(arena, run, run->origin, advanced(arena, run, mover->count, carry.element)),
                       build_variable(arena, carry.variable));
    /* After this, the work-item may load what others have stored for it, and may reuse the tables. */
    barrier(arena, block);
}

/* ---- Records ---- */

static void copy_record(const struct mover *mover, struct stmt *block, const struct run *run, bool is_into_tile)
{
    struct arena *arena = mover->arena;
    struct frame frame = is_into_tile ? run->drain : run->fill;
    for (int bit = 0; bit < MOST_FRAME; bit++) {
        if (!(frame.mask >> bit & 1))
            continue;
        struct expr *column = integer(arena, frame.first + bit);
        struct expr *shared = in_tile(mover, run, mover->transposer->lane, column),
                    *own = own_element(mover, run, column);
        assign(arena, block, is_into_tile ? shared : own, is_into_tile ? own : shared);
    }
}

/* A work-item keeps its records in registers, so they can all pass through one tile in turn. That saves local memory,
 * and more work-groups fit on the device. */
static void run_record(struct mover *mover, struct stmt *block)
{
    struct arena *arena = mover->arena;
    struct stmt *copies = build_block(arena);
    mover->start = integer(arena, 0);
    barrier(arena, block);
    FOR_EACH (run, mover->sweep->chosen) {
        run->record = declare_array(arena, block, "record", type_array_of(arena, run->type, run->width));
        FOR_EACH (touch, run->touches)
            FOR_EACH (loop, touch->loops)
                loop->loop->is_unrolled = true;
        if (!run->fill.mask)
            continue;
        stmt_append(arena, copies, start_filling(mover, block, run));
        barrier(arena, copies);
        copy_record(mover, copies, run, false);
        barrier(arena, copies);
    }
    stmt_append(arena, block, copies);
    redirect_touches(mover, mover->start, mover->start);
    stmt_append(arena, only_if(arena, block, mover->count), clone_code(arena, mover->sweep->code));
    FOR_EACH (run, mover->sweep->chosen) {
        if (!run->drain.mask)
            continue;
        copy_record(mover, only_if(arena, block, mover->count), run, true);
        barrier(arena, block);
        drain_tile(mover, block, run);
        barrier(arena, block);
    }
}

struct stmt *sweep_in_tiles(const struct transposer *transposer, const struct sweep *sweep,
                            const struct expr *is_active)
{
    struct mover mover = {transposer->arena, transposer, sweep, sweep->is_loop ? transposer->chunk : 1, sweep->form};
    struct stmt *block = build_block(mover.arena);
    count_iterations(&mover, block, is_active);
    enter_runs(&mover, block, is_active);
    (sweep->is_loop ? run_chunks : run_record)(&mover, block);

    return block;
}
