/* The code that fills windows and reads from them. Each work-item loads its share of a window into registers, with all
 * those loads in flight at once. It then stores them to local memory between two barriers. The first barrier waits for
 * work-items that are still reading the window's previous contents. */
#include "lowering/oracle/algebra/express.h"
#include "lowering/steps/staging/staging.h"

static struct expr *is_in_box(const struct stager *stager, const struct window *window, const struct box *box,
                              struct expr *const offsets[2])
{
    struct arena *arena = stager->arena;
    struct expr *test = build_integer(arena, &type_int, 1);
    for (int axis = 0; axis < 2; axis++) {
        struct expr *low = build_cast(arena, &type_int, express_poly(arena, box->low[axis]));
        struct expr *high = build_cast(arena, &type_int, express_poly(arena, box->high[axis]));
        for (int side = 0; side < SIDE_COUNT; side++)
            if (window->axes[axis].follows[side])
                high = build_binary(arena, OPERATOR_ADD, high,
                                    with_integer(arena, OPERATOR_SUBTRACT, stager->strips[side]->length, 1));
        struct expr *place =
            build_binary(arena, OPERATOR_SUBTRACT, clone_expr(arena, offsets[axis]), clone_expr(arena, low));
        struct expr *last = build_cast(arena, &type_unsigned, build_binary(arena, OPERATOR_SUBTRACT, high, low));
        test = build_binary(arena, OPERATOR_BIT_AND, test, build_binary(arena, OPERATOR_LESS_EQUAL, place, last));
    }
    return test;
}

static struct expr *element_at(const struct stager *stager, const struct window *window, struct expr *const offsets[2])
{
    struct expr *element = clone_expr(stager->arena, window->element);
    for (int side = 0; side < SIDE_COUNT; side++) {
        substitute_in_expr(stager->arena, element, window->offsets[side], offsets[side]);
        if (stager->indices[side])
            substitute_in_expr(stager->arena, element, stager->indices[side], stager->strips[side]->first);
    }
    return element;
}

/* A rectangle of a window, from which a range of columns may be left out. */
struct part {
    int top, left, rows, columns;
    int gap_start, gap;
};

/* An unrolled loop over the work-item's share of the part. Its body declares an element's `place` in the window. */
static struct stmt *each_element(const struct stager *stager, struct part part, struct variable *held,
                                 struct expr **value, struct expr *place[2])
{
    struct arena *arena = stager->arena;
    struct expr *turn = build_variable(arena, build_temporary(arena, "turn", &type_int));
    struct stmt *loop = build_counted_loop(arena, turn->variable, build_integer(arena, &type_int, held->type->length));
    loop->loop->is_unrolled = true;
    /* If each turn covers whole rows, the work-item stays in one column, and most of the index arithmetic is done
     * once. */
    int rows_a_turn = block_lanes(&stager->geometry) % part.columns ? 0 : block_lanes(&stager->geometry) / part.columns;
    struct expr *number =
        build_binary(arena, OPERATOR_ADD, clone_expr(arena, stager->lane),
                     with_integer(arena, OPERATOR_MULTIPLY, turn, rows_a_turn ? 0 : block_lanes(&stager->geometry)));
    number = build_cast(arena, &type_unsigned, number);
    struct expr *row = build_cast(arena, &type_int, with_integer(arena, OPERATOR_DIVIDE, number, part.columns));
    struct expr *column = build_cast(arena, &type_int, with_integer(arena, OPERATOR_REMAINDER, number, part.columns));
    row = build_binary(arena, OPERATOR_ADD, row, with_integer(arena, OPERATOR_MULTIPLY, turn, rows_a_turn));
    if (part.gap)
        column = build_conditional(arena, with_integer(arena, OPERATOR_LESS, column, part.gap_start), column,
                                   with_integer(arena, OPERATOR_ADD, column, part.gap));
    place[0] = block_declare(arena, loop->body, "place", with_integer(arena, OPERATOR_ADD, row, part.top));
    place[1] = block_declare(arena, loop->body, "place", with_integer(arena, OPERATOR_ADD, column, part.left));
    *value = build_index(arena, build_variable(arena, held), turn);
    return loop;
}

static struct expr *in_window(const struct stager *stager, const struct window *window, struct expr *const place[2])
{
    struct arena *arena = stager->arena;
    struct expr *row = with_integer(arena, OPERATOR_MULTIPLY, place[0], window_pitch(stager, window));
    return build_index(arena, build_variable(arena, window->array),
                       build_binary(arena, OPERATOR_ADD, row, clone_expr(arena, place[1])));
}

static void fill(const struct stager *stager, const struct window *window, struct part part, struct stmt *loads,
                 struct stmt *stores)
{
    struct arena *arena = stager->arena;
    int turns = (part.rows * part.columns + block_lanes(&stager->geometry) - 1) / block_lanes(&stager->geometry);
    struct variable *held = build_temporary(arena, "held", type_array_of(arena, window->array->type->target, turns));
    struct expr *value, *place[2], *offsets[2], *is_needed = build_integer(arena, &type_int, 0);
    stmt_append(arena, loads, build_declare(arena, held, NULL));
    struct stmt *loop = each_element(stager, part, held, &value, place);
    for (int axis = 0; axis < 2; axis++)
        offsets[axis] = with_integer(arena, OPERATOR_ADD, place[axis], window->axes[axis].least);
    FOR_EACH (box, window->boxes)
        is_needed = build_binary(arena, OPERATOR_BIT_OR, is_needed, is_in_box(stager, window, &box, offsets));
    struct expr *loaded =
        build_conditional(arena, is_needed, element_at(stager, window, offsets), build_integer(arena, &type_int, 0));
    stmt_append(arena, loop->body, build_evaluate(arena, build_assign(arena, value, loaded)));
    stmt_append(arena, loads, loop);

    loop = each_element(stager, part, held, &value, place);
    struct expr *is_inside = part.rows * part.columns % block_lanes(&stager->geometry)
                                 ? with_integer(arena, OPERATOR_LESS, place[0], part.top + part.rows)
                                 : build_integer(arena, &type_int, 1);
    stmt_append(arena, loop->body,
                build_if(arena, is_inside, build_initialization(arena, in_window(stager, window, place), value), NULL));
    stmt_append(arena, stores, loop);
}

/* Fills a window in two parts: the columns that the block itself covers, and the margins to their left and right, in
 * the rows that have margins. */
static void fill_parts(const struct stager *stager, const struct window *window, struct stmt *loads,
                       struct stmt *stores)
{
    const struct axis *down = &window->axes[0], *across = &window->axes[1];
    struct part whole = {.rows = window_size(stager, window, 0), .columns = window_size(stager, window, 1)};
    int margins = across->most - across->least, width = whole.columns - margins;
    if (width == 1 || !margins || whole.rows == 1) {
        fill(stager, window, whole, loads, stores);
        return;
    }
    struct part middle = {.left = -across->least, .rows = whole.rows, .columns = width};
    struct part sides = {
        .top = window->side_least - down->least, .columns = margins, .gap_start = middle.left, .gap = width};
    sides.rows = whole.rows - sides.top - (down->most - window->side_most);
    fill(stager, window, middle, loads, stores);
    fill(stager, window, sides, loads, stores);
}

struct stmt *stager_fill(const struct stager *stager, const struct stage *stage)
{
    struct arena *arena = stager->arena;
    struct stmt *block = build_block(arena), *stores = build_block(arena);
    if (!stage->windows.count)
        return block;
    FOR_EACH (window, stage->windows)
        fill_parts(stager, window, block, stores);
    stmt_append(arena, block, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    stmt_append(arena, block, stores);
    stmt_append(arena, block, ARENA_NEW(arena, struct stmt, .kind = STMT_BARRIER));
    return build_if(arena, clone_expr(arena, stager->is_enabled), block, NULL);
}

static struct expr *staged_value(const struct stager *stager, const struct load *load)
{
    struct arena *arena = stager->arena;
    struct expr *place[2];
    for (int axis = 0; axis < 2; axis++) {
        place[axis] = with_integer(arena, OPERATOR_SUBTRACT, load->offsets[axis], load->window->axes[axis].least);
        for (int side = 0; side < SIDE_COUNT; side++)
            if (load->window->axes[axis].follows[side])
                place[axis] =
                    build_binary(arena, OPERATOR_ADD, build_variable(arena, stager->places[side]), place[axis]);
    }
    return build_cast(arena, type_unqualified(arena, load->node->type),
                      build_conditional(arena, clone_expr(arena, stager->is_enabled),
                                        in_window(stager, load->window, place), clone_expr(arena, load->element)));
}

/* Past the nest's edge, guarded statements do not run and leave their variables unset. A load that is still made there
 * is rewritten not to use those variables. */
void stager_redirect_loads(const struct stager *stager)
{
    FOR_EACH (load, stager->loads) {
        if (load->window)
            *load->node = *staged_value(stager, load);
        else if (load->element && load->is_repeated)
            *load->node = *clone_expr(stager->arena, load->element);
    }
}
