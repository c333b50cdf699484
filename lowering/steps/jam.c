/* Unroll-and-jam. The iterations of a strip, or of a tile of two strips, are independent, so they may take each
 * statement of the body in turn. lockstep.c rewrites the body; this file puts it in the place of the strips' loops. */
#include "lowering/oracle/uniform.h"
#include "lowering/steps/lockstep.h"
#include "lowering/steps/strips.h"

enum { MOST_LANES = 256, MOST_UNROLLED = 32 };

struct tile {
    const struct strip *column, *row; /* `row` may be null */
    int unrolled_columns;             /* 0 if the columns are lanes */
};

static void locate(const struct lockstep *lockstep, struct stmt *block, int row, struct expr *column)
{
    struct arena *arena = lockstep->arena;
    const struct tile *tile = lockstep->context;
    if (tile->unrolled_columns) {
        column = build_integer(arena, &type_int, row % tile->unrolled_columns);
        row /= tile->unrolled_columns;
    }
    if (tile->row)
        stmt_append(arena, block, strip_index(arena, tile->row, build_integer(arena, &type_int, row)));
    stmt_append(arena, block, strip_index(arena, tile->column, column));
}

/* For whole strips if `columns` is null, or else for so many lanes. */
static struct stmt *jammed(const struct nest *nest, struct tile tile, const struct expr *columns)
{
    struct arena *arena = nest->plan->arena;
    struct variable *indices[] = {tile.column->form.index, tile.row ? tile.row->form.index : NULL};
    struct stmt *body = clone_code(arena, nest->body);
    axis_set repeated = 0;
    for (int i = 0; i < 2 && !columns; i++)
        if (indices[i] && (i ? tile.row : tile.column)->size > 1)
            repeated |= 1U << nest_axis_of(nest, indices[i]);
    nest_assume_repeated(nest, body, repeated);
    struct lockstep lockstep = {arena,
                                varying_with(arena, (variable_list){indices, tile.row ? 2 : 1}, body),
                                nest->votes,
                                tile.unrolled_columns ? COLUMNS_NONE : COLUMNS_AS_LANES,
                                .may_mask = !nest->plan->options->observes_fenv,
                                .rows = (tile.row ? tile.row->size : 1) *
                                        (tile.unrolled_columns ? tile.unrolled_columns : 1),
                                .columns = tile.unrolled_columns ? 1 : tile.column->size,
                                .column_count = columns,
                                .locate = locate,
                                .context = &tile};
    return lockstep_body(&lockstep, body);
}

static const char *jam_obstacle(struct nest *nest, const struct step *step)
{
    if (step->count < 1 || step->count > 2 || nest->strips.count < (size_t)step->count)
        return "there are not so many strips";
    int unrolled = 1;
    for (int i = 0; i < step->count; i++) {
        const struct strip *strip = nest->strips.items[i];
        if (!strip->is_tight || !strip->size || strip->size > MOST_LANES)
            return "the strips are not tightly nested, or their size is large or not constant";
        unrolled *= i || !step->uses_lanes ? strip->size : 1;
    }
    if (unrolled > MOST_UNROLLED || (!step->is_versioned && (step->count > 1 || !step->uses_lanes)))
        return "only whole strips of a few iterations can be unrolled";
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
    struct stmt *outer = (row ? row : column)->loop;
    struct expr *is_whole = with_integer(arena, OPERATOR_EQUAL, column->length, column->size);
    if (row)
        is_whole =
            build_binary(arena, OPERATOR_AND, is_whole, with_integer(arena, OPERATOR_EQUAL, row->length, row->size));
    struct stmt *whole = NULL;
    if (step->is_versioned)
        whole = jammed(nest, (struct tile){column, row, step->uses_lanes ? 0 : column->size}, NULL);
    /* At the edges, rows stay a loop, and so do columns that are not lanes. */
    if (step->uses_lanes)
        *column->loop = *jammed(nest, (struct tile){.column = column}, column->length);
    else
        column->loop->loop->is_parallel = false;
    if (whole)
        *outer = *build_if(arena, is_whole, whole, arena_copy(arena, outer, sizeof *outer));
    else
        FOR_EACH_OF (lanes, find_statements(arena, outer, STMT_FOR))
            lanes->loop->usual_trips = lanes->loop->is_parallel ? column->size : lanes->loop->usual_trips;

    nest->body = NULL;
    nest->schedule->has_register_tiles |= step->is_versioned;
    nest->detail = arena_format(
        arena, " %s%d %s %s",
        row ? arena_format(arena, "%d of %s unrolled, and ", row->size, row->form.index->name) : "", column->size,
        arena_format(arena, "of %s", column->form.index->name), step->uses_lanes ? "as SIMD lanes" : "unrolled");
    return NULL;
}
