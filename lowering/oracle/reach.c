/* Each access gives its extents. Those that lie a constant distance apart are joined. */
#include "lowering/oracle/reach.h"

#include "lowering/analysis/effects.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/aliasing/extents.h"
#include "lowering/oracle/analysis.h"

#include <stdlib.h>

enum { MOST_RANGES = 32, LARGEST_JOINED_GAP = 1 << 16 };

struct reaches {
    struct arena *results;
    struct reach_request request;
    struct algebra algebra;
    struct effects effects;
    struct model model;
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
    struct model_request wanted = {.results = analysis->arena, .scope = request->code, .assumes_no_wrapping = true};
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

/* Compares the bytes that one iteration spans with the distance to the next iteration's. */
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

/* A condition on each bound, apart from the other, singles out some iterations, as `if (i == 0)` does. */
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
    /* Each variable has a budget of its own, and leaves behind no symbol that an exhausted one may have spoilt. */
    struct algebra before = reaches->algebra;
    reaches->algebra.steps = 0;
    bool is_found = find_ranges(reaches, variable, ranges);
    reaches->algebra = before;
    return is_found;
}
