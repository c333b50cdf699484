/* The `jam` step: unroll-and-jam. The iterations of a strip, or of a tile of two strips, are independent, so all of
 * them can run one statement of the body before any runs the next. lockstep.c rewrites the body in that way, and this
 * file puts the result in place of the strips' loops. */
#include "lowering/oracle/uniform.h"
#include "lowering/steps/lockstep.h"
#include "lowering/steps/strips.h"

enum { MOST_UNROLLED = 32 };

/* The strips to unroll. Either may be null. */
struct tile {
    const struct strip *column, *row;
};

static void locate(const struct lockstep *lockstep, struct stmt *block, int number, struct expr *unused)
{
    (void)unused;
    struct arena *arena = lockstep->arena;
    const struct tile *tile = lockstep->context;
    int columns = tile->column ? tile->column->size : 1;
    if (tile->row)
        stmt_append(arena, block, strip_index(arena, tile->row, build_integer(arena, &type_int, number / columns)));
    if (tile->column)
        stmt_append(arena, block, strip_index(arena, tile->column, build_integer(arena, &type_int, number % columns)));
}

/* Returns the unrolled body of one tile. `repeated` holds the axes that are known to have several iterations wherever
 * this code runs. */
static struct stmt *unrolled(const struct nest *nest, struct tile tile, axis_set repeated)
{
    struct arena *arena = nest->plan->arena;
    const struct strip *strips[] = {tile.column, tile.row};
    struct stmt *body = clone_code(arena, nest->body);
    variable_list indices = {0};
    int count = 1;
    for (size_t i = 0; i < COUNT_OF(strips); i++) {
        if (strips[i]) {
            LIST_PUSH(arena, indices, strips[i]->form.index);
            count *= strips[i]->size;
        }
    }
    nest_assume_repeated(nest, body, repeated);
    struct lockstep lockstep = {arena, varying_with(arena, indices, body), COLUMNS_NONE, count, 1, locate, &tile};
    return lockstep_body(&lockstep, body);
}

/* The loop over a whole strip of columns, around `body`. */
static struct stmt *over_columns(struct arena *arena, const struct strip *column, struct stmt *body)
{
    struct strip whole = *column;
    whole.length = build_integer(arena, &type_int, column->size);
    struct stmt *loop = strip_loop(arena, &whole, NULL);
    loop->loop = clone_code(arena, column->loop)->loop;
    stmt_append(arena, loop->body, body);
    return loop;
}

static const char *jam_obstacle(struct nest *nest, const struct step *step)
{
    if (step->count < 1 + step->uses_lanes || step->count > 2 || nest->strips.count < (size_t)step->count)
        return "there are not so many strips";
    int copies = 1;
    for (int i = 0; i < step->count; i++) {
        const struct strip *strip = nest->strips.items[i];
        if (!strip->is_tight || !strip->size)
            return "the strips are not tightly nested, or their size is not constant";
        copies *= i || !step->uses_lanes ? strip->size : 1;
    }
    if (copies > MOST_UNROLLED)
        return "only strips of a few iterations can be unrolled";
    if (step->uses_lanes && !nest->schedule->hardware.vector_bytes)
        return "the device has no SIMD lanes";
    return lockstep_obstacle(nest);
}

const char *step_jam(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    const char *obstacle = jam_obstacle(nest, step);
    if (obstacle)
        return obstacle;
    struct strip *column = nest->strips.items[0], *row = step->count > 1 ? nest->strips.items[1] : NULL;
    struct expr *is_whole = build_integer(arena, &type_int, 1);
    axis_set repeated = 0;
    for (int i = 0; i < step->count; i++) {
        const struct strip *strip = nest->strips.items[i];
        is_whole = build_binary(arena, OPERATOR_AND, is_whole,
                                with_integer(arena, OPERATOR_EQUAL, strip->length, strip->size));
        repeated |= strip->size > 1 ? 1U << nest_axis_of(nest, strip->form.index) : 0;
    }
    struct stmt *whole = unrolled(nest, (struct tile){step->uses_lanes ? NULL : column, row}, repeated);
    if (step->uses_lanes)
        whole = over_columns(arena, column, whole);
    else
        column->loop->loop->is_parallel = false;
    /* Partial strips, at the edges of the nest, still run as loops. */
    struct stmt *outer = (row ? row : column)->loop;
    *outer = *build_if(arena, is_whole, whole, arena_copy(arena, outer, sizeof *outer));

    nest->body = NULL;
    nest->schedule->has_register_tiles |= !step->uses_lanes;
    nest->detail =
        arena_format(arena, " %s%d of %s %s",
                     row ? arena_format(arena, "%d of %s unrolled, and ", row->size, row->form.index->name) : "",
                     column->size, column->form.index->name, step->uses_lanes ? "left to SIMD lanes" : "unrolled");
    return NULL;
}
