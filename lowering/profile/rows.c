/* Finds the mean length of rows in one of two ways. If each row starts where the previous one ends, their lengths add
 * up to the distance from the first start to the last end, which takes only two loads. Otherwise the host samples some
 * of the outer loops' iterations. */
#include "lowering/profile/rows.h"

#include "lowering/rewrite.h"

#include <stdlib.h>

bool rows_are_loaded(struct algebra *algebra, struct poly poly)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, poly, &symbols);
    for (size_t i = 0; i < symbols.count; i++) {
        const struct symbol *symbol = symbols.items[i];
        if (symbol->load && symbol->traits.loops)
            return true;
        poly_add_symbols(algebra, symbol->left, &symbols);
        poly_add_symbols(algebra, symbol->right, &symbols);
        if (symbol->test)
            formula_add_symbols(algebra, symbol->test, &symbols);
    }
    return false;
}

static uint64_t bit_of(const struct measured_loop *measured)
{
    return measured->loop.counted.iterator->traits.loops;
}

/* ---- Rows that follow each other ---- */

/* The distance between a loop's bounds, as the difference of two elements of one array. */
struct row_length {
    struct symbol *start, *end; /* both null if the distance does not have that form */
    bool is_exact;              /* it is the loop's trip count, with nothing added */
};

static struct row_length row_length_of(struct algebra *algebra, const struct counted_loop *counted)
{
    bool rises = counted->comparison == OPERATOR_LESS || counted->comparison == OPERATOR_LESS_EQUAL;
    bool is_inclusive = counted->comparison == OPERATOR_LESS_EQUAL || counted->comparison == OPERATOR_GREATER_EQUAL;
    struct poly length = poly_scale(algebra, poly_subtract(algebra, counted->limit, counted->first), rises ? 1 : -1);
    length = poly_offset(algebra, length, is_inclusive);
    struct row_length row = {0};
    int64_t scale = 0, step = 0;
    FOR_EACH (term, length) {
        if (!poly_traits((struct poly){&term, 1}).loops)
            continue;
        struct symbol **edge = term.coefficient > 0 ? &row.end : &row.start;
        if (*edge || term.degree != 1 || !term.factors[0]->load || (scale && term.coefficient != -scale))
            return (struct row_length){0};
        *edge = term.factors[0];
        scale = term.coefficient;
    }
    if (!row.start || !row.end || row.start->load->address.base != row.end->load->address.base ||
        poly_traits(poly_subtract(algebra, row.end->load->address.offset, row.start->load->address.offset)).loops)
        return (struct row_length){0};
    row.is_exact = length.count == 2 && llabs(scale) == 1 && !counted->counts_steps &&
                   poly_is_constant(counted->step, &step) && llabs(step) == 1;
    return row;
}

symbol_list rows_edges(struct algebra *algebra, const struct counted_loop *counted)
{
    struct row_length row = row_length_of(algebra, counted);
    symbol_list edges = {0};
    if (row.start) {
        LIST_PUSH(algebra->arena, edges, row.start);
        LIST_PUSH(algebra->arena, edges, row.end);
    }
    return edges;
}

/* The outer loop that steps from row to row: it is the only loop that moves the load of `start`, and one step leads to
 * the load of `end`. Null if there is none. */
static const struct measured_loop *loop_over_rows(const struct counter *counter, const struct symbol *start,
                                                  const struct symbol *end)
{
    struct algebra *algebra = counter->algebra;
    struct poly offset = start->load->address.offset;
    FOR_EACH (outer, counter->loops) {
        const struct counted_loop *counted = &outer.loop.counted;
        if (bit_of(&outer) != start->traits.loops || !outer.trips || !outer.is_modelled || counted->counts_steps ||
            poly_traits(outer.each).loops || start->load->address.base->loops)
            continue;
        struct poly next = poly_add(algebra, poly_of_symbol(algebra, counted->iterator), counted->step);
        if (poly_equal(poly_substitute(algebra, offset, counted->iterator, next), end->load->address.offset) &&
            !poly_traits(poly_substitute(algebra, offset, counted->iterator, (struct poly){0})).loops)
            return &counter->loops.items[outer_at];
    }
    return NULL;
}

/* The value of a bound in the first row or the last. */
static struct expr *bound_in_row(struct point *outside, struct stmt *code, const struct counted_loop *rows,
                                 struct poly row, struct symbol *bound)
{
    struct algebra *algebra = outside->counter->algebra;
    struct point point = {outside->counter, code, .known = {0}};
    point_set(&point, rows->iterator,
              point_value(&point, poly_add(algebra, rows->first, poly_multiply(algebra, row, rows->step))));
    struct expr *value = point_express(&point, poly_of_symbol(algebra, bound));
    outside->has_followed = true;
    return value ? build_cast(outside->counter->arena, &type_double, value) : NULL;
}

static struct expr *telescoped_mean(struct point *point, const struct measured_loop *measured)
{
    struct counter *counter = point->counter;
    struct arena *arena = counter->arena;
    struct algebra *algebra = counter->algebra;
    struct row_length row = row_length_of(algebra, &measured->loop.counted);
    const struct measured_loop *rows = row.is_exact ? loop_over_rows(counter, row.start, row.end) : NULL;
    if (!rows)
        return NULL;

    struct stmt *code = build_block(arena);
    struct expr *count = build_variable(arena, rows->trips), *zero = build_integer(arena, &type_double, 0);
    struct poly last_row = poly_offset(algebra, point_adopt(point, build_cast(arena, &type_long, count)), -1);
    struct expr *from = bound_in_row(point, code, &rows->loop.counted, (struct poly){0}, row.start);
    struct expr *to = bound_in_row(point, code, &rows->loop.counted, last_row, row.end);
    if (!from || !to)
        return NULL;
    struct expr *mean = counter_declare(counter, point->code, "mean", zero);
    struct expr *total = build_binary(arena, OPERATOR_MAX, build_binary(arena, OPERATOR_SUBTRACT, to, from), zero);
    stmt_append(arena, code,
                build_evaluate(arena, build_assign(arena, mean, build_binary(arena, OPERATOR_DIVIDE, total, count))));
    stmt_append(arena, point->code, build_if(arena, build_binary(arena, OPERATOR_GREATER, count, zero), code, NULL));
    return mean;
}

/* ---- Samples ---- */

/* The loops whose iterations must be sampled: those on which the trip count depends, and the outer loops whose own
 * bounds are loaded, since a long row runs the loop more often. */
static uint64_t sampled_loops(const struct counter *counter, const struct measured_loop *measured)
{
    uint64_t loops = poly_traits(measured->each).loops;
    for (size_t i = counter->loops.count; i-- > 0;) {
        const struct measured_loop *outer = &counter->loops.items[i];
        if ((bit_of(outer) & measured->loop.around) && outer->has_rows)
            loops |= bit_of(outer);
        if (bit_of(outer) & loops)
            loops |= poly_traits(outer->each).loops | poly_traits(outer->loop.counted.first).loops;
    }
    return loops & measured->loop.around;
}

static void append_update(struct arena *arena, struct stmt *code, struct expr *variable, enum operator_kind op,
                          struct expr *operand)
{
    struct expr *result = build_binary(arena, op, clone_expr(arena, variable), operand);
    stmt_append(arena, code, build_evaluate(arena, build_assign(arena, clone_expr(arena, variable), result)));
}

static void continue_if_above(struct point *point, struct expr *value, int limit)
{
    struct arena *arena = point->counter->arena;
    struct stmt *rest = build_block(arena);
    struct expr *test = build_binary(arena, OPERATOR_GREATER, value, build_integer(arena, &type_int, limit));
    stmt_append(arena, point->code, build_if(arena, test, rest, NULL));
    point->code = rest;
}

/* Picks one iteration of `outer` for a sample. `place` is a fraction between 0 and 1, and is multiplied by the trip
 * count. The integer part picks the iteration, and the fractional part is left for the inner loops. */
static void enter_sample(struct point *point, const struct measured_loop *outer, struct expr *place,
                         struct expr *weight)
{
    struct counter *counter = point->counter;
    struct arena *arena = counter->arena;
    struct algebra *algebra = counter->algebra;
    const struct counted_loop *counted = &outer->loop.counted;
    struct expr *trips = outer->is_modelled ? point_express(point, outer->each) : build_variable(arena, outer->trips);
    if (!trips)
        return;
    trips = counter_declare(counter, point->code, "length", build_cast(arena, &type_double, trips));
    continue_if_above(point, trips, 0);
    append_update(arena, point->code, weight, OPERATOR_MULTIPLY, trips);
    append_update(arena, point->code, place, OPERATOR_MULTIPLY, trips);
    struct expr *steps = counter_declare(counter, point->code, "steps", build_cast(arena, &type_long, place));
    append_update(arena, point->code, place, OPERATOR_SUBTRACT, steps);
    struct poly index = point_adopt(point, steps);
    if (!counted->counts_steps)
        index = poly_add(algebra, counted->first, poly_multiply(algebra, index, counted->step));
    point_set(point, counted->iterator, point_value(point, index));
}

static struct expr *sampled_mean(struct point *outside, const struct measured_loop *measured)
{
    struct counter *counter = outside->counter;
    struct arena *arena = counter->arena;
    uint64_t loops = sampled_loops(counter, measured);
    struct expr *zero = build_integer(arena, &type_double, 0), *one = build_integer(arena, &type_double, 1);
    struct expr *iterations = one;
    FOR_EACH (outer, counter->loops) {
        if ((bit_of(&outer) & loops) && !outer.trips)
            return NULL;
        if (bit_of(&outer) & loops)
            iterations = build_binary(arena, OPERATOR_MULTIPLY, iterations, build_variable(arena, outer.trips));
    }
    struct stmt *code = outside->code;
    struct expr *sum = counter_declare(counter, code, "sum", zero),
                *weights = counter_declare(counter, code, "weights", zero);
    struct expr *count =
        counter_declare(counter, code, "samples",
                        build_library_call(arena, "accc_sample_count", &type_long, (expr_list){&iterations, 1}));
    struct variable *sample = build_temporary(arena, "sample", &type_long);
    struct stmt *samples = build_counted_loop(arena, sample, count);
    stmt_append(arena, code, samples);

    struct point point = {counter, samples->body, .known = {0}};
    struct expr *arguments[] = {build_variable(arena, sample), iterations};
    struct expr *place = counter_declare(
        counter, point.code, "place",
        build_library_call(arena, "accc_sample_place", &type_double, (expr_list){arguments, COUNT_OF(arguments)}));
    struct expr *weight = counter_declare(counter, point.code, "weight", one);
    continue_if_above(&point, place, 0);
    FOR_EACH (outer, counter->loops)
        if (bit_of(&outer) & loops)
            enter_sample(&point, &outer, place, weight);
    struct expr *trips = point_express(&point, measured->each);
    if (!trips)
        return NULL;
    append_update(arena, point.code, sum, OPERATOR_ADD, build_binary(arena, OPERATOR_MULTIPLY, weight, trips));
    append_update(arena, point.code, weights, OPERATOR_ADD, weight);
    outside->has_followed = true;
    return build_conditional(arena, build_binary(arena, OPERATOR_GREATER, weights, zero),
                             build_binary(arena, OPERATOR_DIVIDE, sum, weights), zero);
}

struct expr *rows_mean(struct point *point, const struct measured_loop *measured)
{
    struct expr *mean = telescoped_mean(point, measured);
    return mean ? mean : sampled_mean(point, measured);
}
