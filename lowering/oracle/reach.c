/* Implements reach.h. Each access contributes its extents (aliasing/extents.h), and extents that lie a constant
 * distance apart are merged into one range. */
#include "lowering/oracle/reach.h"

#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/aliasing/extents.h"
#include "lowering/oracle/analysis.h"

#include <stdlib.h>

enum { MOST_RANGES = 32, MOST_MOVING_RANGES = 64, LARGEST_JOINED_GAP = 1 << 16, MOST_JOINED_ITERATIONS = 16 };

struct reaches {
    struct arena *results;
    struct reach_request request;
    struct algebra algebra;
    struct effects effects;
    struct model model;
    struct symbol *lowest; /* the symbol for the request's lowest index in moving ranges; made when first needed */
};

struct span_of_bytes {
    struct poly begin, end;
    const struct formula *condition;
    bool is_written;
    enum division division;
};
typedef LIST(struct span_of_bytes) span_list;

struct reaches *reaches_create(struct analysis *analysis, const struct reach_request *request)
{
    struct arena *arena = arena_create();
    struct reaches *reaches = ARENA_NEW(arena, struct reaches, analysis->arena, *request, {.arena = arena},
                                        .effects = effects_of_stmt(arena, request->code));
    struct model_request wanted = {.results = analysis->arena,
                                   .scope = request->code,
                                   .assumes_no_wrapping = true,
                                   .names_loads = request->names_loads,
                                   .tests_loads = request->names_loads};
    reaches->model = model_build(&reaches->algebra, &wanted);
    return reaches;
}

void reaches_destroy(struct reaches *reaches)
{
    arena_destroy(reaches->algebra.arena);
}

static bool sees_every_access(const struct reaches *reaches)
{
    const struct model *model = &reaches->model;
    return !reaches->algebra.is_exhausted && !model->follows_unknown_pointer && !model->assumption->traits.is_hidden &&
           !reaches->effects.has_opaque;
}

static bool is_followed_throughout(const struct reaches *reaches, const struct variable *variable)
{
    enum base_kind own = variable->type->kind == TYPE_POINTER ? BASE_POINTER : BASE_OBJECT;
    FOR_EACH (base, reaches->model.bases)
        if (base->variable == variable && (base->kind != own || base->escapes))
            return false;
    return sees_every_access(reaches);
}

bool reach_may_write(const struct reaches *reaches, const struct variable *variable)
{
    if (!is_followed_throughout(reaches, variable))
        return reaches->effects.writes_memory || LIST_HAS(reaches->effects.written, variable);
    FOR_EACH (access, reaches->model.accesses)
        if (access->is_write && access->address.base->variable == variable)
            return true;
    return variable->type->kind != TYPE_POINTER && LIST_HAS(reaches->effects.written, variable) &&
           !LIST_HAS(reaches->effects.escaped, variable);
}

struct expr *reaches_assumption(const struct reaches *reaches)
{
    const struct formula *assumption = reaches->model.assumption;
    return assumption != &formula_true && sees_every_access(reaches) ? express_formula(reaches->results, assumption)
                                                                     : NULL;
}

/* ---- Whether iterations have a part each ---- */

static struct symbol *symbol_for(struct algebra *algebra, struct poly poly, const struct variable *variable)
{
    symbol_list symbols = {0};
    poly_add_symbols(algebra, poly, &symbols);
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_PARAMETER && symbol->variable == variable)
            return symbol;
    return NULL;
}

/* Whether the iterations' bytes interleave. It compares the width that one iteration spans with the distance from one
 * iteration to the next. */
static bool interleaves(struct reaches *reaches, struct poly begin, struct poly end)
{
    struct algebra *algebra = &reaches->algebra;
    struct poly width = poly_subtract(algebra, end, begin), rest;
    struct symbol *first = symbol_for(algebra, width, reaches->request.first);
    struct symbol *last = symbol_for(algebra, width, reaches->request.last);
    if (!first || !last)
        return false;
    struct poly stride = poly_scale(algebra, poly_coefficient(algebra, width, last), reaches->request.step);
    width = poly_substitute(algebra, width, last, poly_of_symbol(algebra, first));
    int64_t strides;
    return stride.count &&
           (!poly_is_constant(poly_divide(algebra, width, stride, &rest), &strides) || llabs(strides) > 2);
}

enum { FIRST = 1, LAST = 2 };

static int bounds_in(struct reaches *reaches, struct poly poly)
{
    return (symbol_for(&reaches->algebra, poly, reaches->request.first) ? FIRST : 0) |
           (symbol_for(&reaches->algebra, poly, reaches->request.last) ? LAST : 0);
}

/* If the range's ends do not depend on the slice, it may still be divided: separate conditions on the slice's first and
 * last index mean that only some iterations make the access, as under `if (i == 0)`. */
static enum division find_division(struct reaches *reaches, const struct span_of_bytes *span, poly_list conditions)
{
    if (bounds_in(reaches, span->begin) && bounds_in(reaches, span->end))
        return interleaves(reaches, span->begin, span->end) ? DIVISION_INTERLEAVED : DIVISION_POSSIBLE;
    bool limits_first = false, limits_last = false;
    FOR_EACH (condition, conditions) {
        limits_first |= bounds_in(reaches, condition) == FIRST;
        limits_last |= bounds_in(reaches, condition) == LAST;
    }
    return limits_first && limits_last ? DIVISION_POSSIBLE : DIVISION_NONE;
}

/* ---- The ranges ---- */

static bool join(struct span_of_bytes *known, const struct span_of_bytes *span)
{
    int64_t begins_later, ends_later;
    if (known->is_written != span->is_written || !formula_equal(known->condition, span->condition) ||
        !poly_constant_sum(span->begin, -1, known->begin, &begins_later) ||
        !poly_constant_sum(span->end, -1, known->end, &ends_later) || llabs(begins_later) > LARGEST_JOINED_GAP)
        return false;
    if (begins_later < 0)
        known->begin = span->begin;
    if (ends_later > 0)
        known->end = span->end;
    return true;
}

static bool add_access(struct reaches *reaches, const struct access *access, span_list *spans)
{
    struct algebra *algebra = &reaches->algebra;
    extent_list extents;
    if (!extents_of_access(algebra, access, &extents))
        return false;
    FOR_EACH (extent, extents) {
        struct span_of_bytes span = {extent.start, extent.end, &formula_true, access->is_write, DIVISION_POSSIBLE};
        FOR_EACH (condition, extent.facts)
            if (!poly_traits(condition).is_hidden)
                span.condition = formula_and(algebra, span.condition, formula_nonnegative(algebra, condition));
        if (span.is_written && reaches->request.first)
            span.division = find_division(reaches, &span, extent.facts);
        size_t at = 0;
        while (at < spans->count && !join(&spans->items[at], &span))
            at++;
        if (at == spans->count)
            LIST_PUSH(algebra->arena, *spans, span);
    }
    return spans->count <= MOST_RANGES;
}

static bool find_ranges(struct reaches *reaches, const struct variable *variable, byte_range_list *ranges)
{
    struct arena *results = reaches->results;
    span_list spans = {0};
    FOR_EACH (access, reaches->model.accesses)
        if (access->address.base->variable == variable && !add_access(reaches, access, &spans))
            return false;
    if (reaches->algebra.is_exhausted)
        return false;
    FOR_EACH (span, spans)
        LIST_PUSH(results, *ranges,
                  (struct byte_range){express_poly(results, span.begin), express_poly(results, span.end),
                                      span.condition == &formula_true ? NULL : express_formula(results, span.condition),
                                      span.is_written, span.division});
    return true;
}

bool reach_of_variable(struct reaches *reaches, const struct variable *variable, byte_range_list *ranges)
{
    *ranges = (byte_range_list){0};
    if (type_is_arithmetic(variable->type) || !is_followed_throughout(reaches, variable))
        return false;
    /* Each variable gets its own step budget. The algebra is restored afterwards, because symbols made after the budget
     * ran out are invalid. */
    struct algebra before = reaches->algebra;
    reaches->algebra.steps = 0;
    bool is_found = find_ranges(reaches, variable, ranges);
    reaches->algebra = before;
    return is_found;
}

/* ---- One iteration at a time ---- */

struct moving_span {
    const struct base *base;
    struct span_of_bytes bytes; /* of the iteration with the lowest index */
    struct poly stride;
    struct extent row; /* if `is_table` */
    int depth;
    bool is_table, is_loaded;
};
typedef LIST(struct moving_span) moving_span_list;

/* Whether the polynomial uses the slice's first or last index, even inside a symbol such as a quotient or a choice. */
static bool uses_bounds(struct reaches *reaches, struct poly poly)
{
    if (!reaches->request.first || poly_is_constant(poly, NULL))
        return false;
    const struct expr *value = express_poly(reaches->algebra.arena, poly);
    return expr_uses(value, reaches->request.first) || expr_uses(value, reaches->request.last);
}

/* Rewrites one end of a slice's extent for a slice that holds only the lowest index, and sets `stride` to how far the
 * end moves in each iteration. */
static bool follow_index(struct reaches *reaches, struct poly *end, struct poly *stride)
{
    struct algebra *algebra = &reaches->algebra;
    const struct reach_request *request = &reaches->request;
    *stride = (struct poly){0};
    if (!request->first)
        return true;
    const struct variable *lowest = request->counts_down ? request->last : request->first;
    struct symbol *high = symbol_for(algebra, *end, request->counts_down ? request->first : request->last);
    struct symbol *low = symbol_for(algebra, *end, lowest);
    if (high && !low) {
        low = reaches->lowest ? reaches->lowest
                              : symbol_create(algebra, SYMBOL_PARAMETER, lowest->type, (struct traits){0});
        low->variable = (struct variable *)lowest;
    }
    if (low && !reaches->lowest)
        reaches->lowest = low;
    if (high)
        *end = poly_substitute(algebra, *end, high, poly_of_symbol(algebra, low));
    if (!low)
        return !uses_bounds(reaches, *end);
    struct poly slope = poly_coefficient(algebra, *end, low);
    struct poly rest = poly_substitute(algebra, *end, low, (struct poly){0});
    *stride = poly_scale(algebra, slope, request->step);
    *end = poly_substitute(algebra, *end, low, poly_of_symbol(algebra, reaches->lowest));
    return !uses_bounds(reaches, slope) && !uses_bounds(reaches, rest);
}

/* Spans that are many iterations apart are not merged. They are probably separate arrays within one object, and merging
 * would make each seem to reach into the other. */
static bool join_moving(struct moving_span *known, const struct moving_span *span)
{
    int64_t stride, gap;
    if (poly_is_constant(span->stride, &stride) && stride &&
        poly_constant_sum(span->bytes.begin, -1, known->bytes.begin, &gap) &&
        llabs(gap / stride) > MOST_JOINED_ITERATIONS)
        return false;
    return known->base == span->base && known->is_table == span->is_table && known->is_loaded == span->is_loaded &&
           poly_equal(known->stride, span->stride) && poly_equal(known->row.start, span->row.start) &&
           poly_equal(known->row.end, span->row.end) && join(&known->bytes, &span->bytes);
}

/* Adds a copy of `span` for each extent of the access. If there are several extents, they are alternatives, such as the
 * two signs of a stride, and so each keeps its condition. */
static bool add_moving(struct reaches *reaches, const struct access *access, struct moving_span span,
                       moving_span_list *spans)
{
    struct algebra *algebra = &reaches->algebra;
    extent_list extents;
    if (!extents_of_access(algebra, access, &extents))
        return false;
    span.depth = __builtin_popcountll(poly_traits(access->address.offset).loops) + span.is_table;
    FOR_EACH (extent, extents) {
        struct span_of_bytes *bytes = &span.bytes;
        *bytes = (struct span_of_bytes){extent.start, extent.end, &formula_true, access->is_write, DIVISION_NONE};
        FOR_EACH (fact, extent.facts)
            if (extents.count > 1 && !poly_traits(fact).is_hidden && !uses_bounds(reaches, fact))
                bytes->condition = formula_and(algebra, bytes->condition, formula_nonnegative(algebra, fact));
        if (reaches->request.first)
            bytes->division = find_division(reaches, bytes, (poly_list){0});
        struct poly end_stride;
        if (!follow_index(reaches, &bytes->begin, &span.stride) || !follow_index(reaches, &bytes->end, &end_stride) ||
            !poly_equal(span.stride, end_stride))
            return false;
        size_t at = 0;
        while (at < spans->count && !join_moving(&spans->items[at], &span))
            at++;
        if (at == spans->count)
            LIST_PUSH(algebra->arena, *spans, span);
    }
    return spans->count <= MOST_MOVING_RANGES;
}

/* An access to a row of a pointer table is recorded as the load of the row's pointer, together with the bytes touched
 * in the row. */
static bool add_moving_access(struct reaches *reaches, const struct access *access, moving_span_list *spans)
{
    struct algebra *algebra = &reaches->algebra;
    const struct base *base = access->address.base;
    if (base->kind == BASE_OBJECT && (base->is_new || base->is_local || base->is_constant))
        return true;
    if (!base->is_hidden)
        return add_moving(reaches, access, (struct moving_span){base, .is_loaded = access->is_stable}, spans);
    const struct base *table = base->kind == BASE_LOADED ? base->holder.base : NULL;
    extent_list rows;
    if (!table || table->is_hidden || table->is_private || table->is_local || table->is_new ||
        !extents_of_access(algebra, access, &rows))
        return false;
    struct access load = {.address = base->holder,
                          .size = poly_constant(algebra, sizeof(void *)),
                          .context = access->context,
                          .is_write = access->is_write};
    FOR_EACH (row, rows)
        if (!add_moving(reaches, &load, (struct moving_span){table, .row = row, .is_table = true}, spans))
            return false;
    return true;
}

static struct moving_range express_moving(struct arena *results, const struct moving_span *span)
{
    const struct span_of_bytes *bytes = &span->bytes;
    return (struct moving_range){
        .base = base_start(results, span->base),
        .begin = express_poly(results, bytes->begin),
        .end = express_poly(results, bytes->end),
        .stride = express_poly(results, span->stride),
        .condition = bytes->condition == &formula_true ? NULL : express_formula(results, bytes->condition),
        .row_begin = span->is_table ? express_poly(results, span->row.start) : NULL,
        .row_end = span->is_table ? express_poly(results, span->row.end) : NULL,
        .variable = span->base->variable,
        .depth = span->depth,
        .is_written = bytes->is_written,
        .is_divided = bytes->division == DIVISION_POSSIBLE,
        .is_loaded = span->is_loaded};
}

bool reach_by_iteration(struct reaches *reaches, moving_range_list *ranges, expr_list *preconditions)
{
    moving_span_list spans = {0};
    if (!sees_every_access(reaches) || reaches->model.obstacles[0])
        return false;
    FOR_EACH (base, reaches->model.bases)
        if (base->escapes && !base->is_new && !base->is_local)
            return false;
    FOR_EACH (access, reaches->model.accesses)
        if (!add_moving_access(reaches, access, &spans) || reaches->algebra.is_exhausted)
            return false;
    FOR_EACH (span, spans)
        LIST_PUSH(reaches->results, *ranges, express_moving(reaches->results, &span));
    LIST_PUSH_ALL(reaches->results, *preconditions, reaches->model.preconditions);
    return true;
}
