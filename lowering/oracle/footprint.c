/* Finds footprints. The range of each access comes in pieces, each valid under some conditions on sizes, and each piece
 * gives a candidate for the footprint's lower end and for its upper end. A candidate is dropped if another always lies
 * at least as far out. The generated expression chooses among the remaining candidates at run time. */
#include "lowering/oracle/footprint.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/algebra/sign.h"
#include "lowering/oracle/analysis.h"
#include "lowering/oracle/model/model.h"

enum { MOST_ENDS = 8 };

/* A candidate for one end of the footprint. Upper ends are negated, so that in both cases the least value wins. */
struct end {
    struct poly value;
    poly_list conditions;
    bool is_reached; /* the element is touched whenever the conditions hold */
    bool is_known;   /* the host can compute it, and it comes from loop bounds and not from a type's range */
    bool is_reversed;
};
typedef LIST(struct end) end_list;

struct footprints {
    struct arena *results;
    struct algebra algebra;
    struct effects effects;
    struct model model;
    struct footprints *exact; /* null, or the same footprints from a model that assumes nothing */
};

struct measurer {
    struct algebra *algebra;
    struct poly element_size;
    access_list accesses;
    end_list lows, highs;
    bool is_rounded; /* some access may end inside an element, which then need not exist as a whole */
};

static bool implies(struct algebra *algebra, poly_list facts, poly_list conditions)
{
    FOR_EACH (condition, conditions)
        if (!sign_is_nonnegative(algebra, condition, facts))
            return false;
    return true;
}

static bool covers(struct algebra *algebra, const struct end *end, const struct end *other)
{
    return (end->is_reached || end->is_known) &&
           sign_is_nonnegative(algebra, poly_subtract(algebra, other->value, end->value), other->conditions) &&
           implies(algebra, other->conditions, end->conditions);
}

static void add_end(struct algebra *algebra, end_list *ends, struct end end)
{
    FOR_EACH (known, *ends)
        if (covers(algebra, &known, &end) && (known.is_reached || !end.is_reached || !covers(algebra, &end, &known)))
            return;
    end_list kept = {0};
    FOR_EACH (known, *ends)
        if (!covers(algebra, &end, &known))
            LIST_PUSH(algebra->arena, kept, known);
    LIST_PUSH(algebra->arena, kept, end);
    *ends = kept;
}

/* The indices of the first and last elements that an access touches. */
static bool find_elements(struct measurer *measurer, const struct access *access, struct poly indices[2])
{
    struct algebra *algebra = measurer->algebra;
    struct poly rest;
    for (const struct container *container = access->address.container; container; container = container->outer) {
        if (!poly_equal(container->size, measurer->element_size) || container->is_first_row)
            continue;
        indices[0] = indices[1] = poly_divide(algebra, container->offset, container->size, &rest);
        if (!rest.count)
            return true;
    }
    int64_t size;
    struct poly last = poly_offset(algebra, poly_add(algebra, access->address.offset, access->size), -1);
    if (poly_is_constant(measurer->element_size, &size)) {
        measurer->is_rounded |= !poly_equal(access->size, measurer->element_size) && !access->address.container;
        indices[0] = symbol_floor(algebra, access->address.offset, size);
        indices[1] = symbol_floor(algebra, last, size);
        return true;
    }
    /* An offset cannot be divided by a variable row length. Accept only accesses within the first row, and take that
     * row to end where C says it does. */
    indices[0] = indices[1] = (struct poly){0};
    const struct container *row = access->address.container;
    while (row && row->outer)
        row = row->outer;
    return row && !row->offset.count && poly_equal(row->size, measurer->element_size);
}

static struct end end_of(struct algebra *algebra, const struct access *access, const struct piece *piece,
                         struct poly value, struct poly index)
{
    bool is_hidden = poly_traits(value).is_hidden;
    struct end end = {value, .is_reached = piece->is_exact && access->context->is_exact && !is_hidden,
                      .is_known = !is_hidden && !poly_traits(index).is_uncertain &&
                                  poly_largest_coefficient(piece->high) < INT32_MAX &&
                                  poly_largest_coefficient(piece->low) < INT32_MAX,
                      .is_reversed = piece->is_reversed};
    FOR_EACH (condition, piece->conditions)
        if (poly_traits(condition).is_hidden)
            end.is_reached = false;
        else
            LIST_PUSH(algebra->arena, end.conditions, condition);
    return end;
}

static bool add_access(struct measurer *measurer, const struct access *access)
{
    struct algebra *algebra = measurer->algebra;
    struct poly indices[2];
    piece_list pieces = {0};
    if (!find_elements(measurer, access, indices))
        return false;
    for (int is_high = 0; is_high < 2; is_high++) {
        if ((!is_high || !poly_equal(indices[0], indices[1])) &&
            !range_find(algebra, indices[is_high], access->context->domain, RANGE_EXACT, &pieces))
            return false;
        FOR_EACH (piece, pieces)
            add_end(algebra, is_high ? &measurer->highs : &measurer->lows,
                    end_of(algebra, access, &piece, is_high ? poly_scale(algebra, piece.high, -1) : piece.low,
                           indices[is_high]));
    }
    return true;
}

/* Tries to replace the candidates by a single one. A stencil that tests whether its neighbours exist has a candidate
 * for each way in which the array can be very small. The candidate for large sizes can replace them all, if it lies at
 * least as far out as each of them under that one's conditions. */
static end_list with_one_end(struct algebra *algebra, end_list ends)
{
    FOR_EACH (end, ends) {
        bool serves = end.is_known;
        FOR_EACH (condition, end.conditions)
            FOR_EACH (term, condition)
                serves &= !term.degree || term.coefficient > 0;
        FOR_EACH (other, ends)
            serves = serves &&
                     sign_is_nonnegative(algebra, poly_subtract(algebra, other.value, end.value), other.conditions);
        if (!serves)
            continue;
        struct end only = {end.value, .is_known = true};
        FOR_EACH (condition, end.conditions) {
            bool is_common = true;
            FOR_EACH (other, ends)
                is_common = is_common && sign_is_nonnegative(algebra, condition, other.conditions);
            if (is_common)
                LIST_PUSH(algebra->arena, only.conditions, condition);
        }
        return (end_list){arena_copy(algebra->arena, &only, sizeof only), 1};
    }
    return ends;
}

static bool are_usable(end_list ends)
{
    FOR_EACH (end, ends)
        if (!end.is_reached && !end.is_known)
            return false;
    return ends.count <= MOST_ENDS;
}

static bool are_reached(end_list ends)
{
    FOR_EACH (end, ends)
        if (!end.is_reached)
            return false;
    return true;
}

/* ---- Choosing between the ends ---- */

/* The condition under which this candidate applies, given that at least one of `ends` does. */
static const struct formula *applies(struct algebra *algebra, end_list ends, const struct end *end)
{
    const struct formula *all = &formula_true;
    FOR_EACH (condition, end->conditions) {
        bool is_common = true;
        FOR_EACH (other, ends)
            is_common &= sign_is_nonnegative(algebra, condition, other.conditions);
        if (!is_common)
            all = formula_and(algebra, all, formula_nonnegative(algebra, condition));
    }
    return all;
}

/* The least of the ends that apply, times `sign`. */
static struct poly choose(struct algebra *algebra, end_list ends, int sign)
{
    struct poly chosen = {0};
    for (size_t i = ends.count; i-- > 0;) {
        const struct end *end = &ends.items[i];
        const struct formula *wins = i + 1 == ends.count ? &formula_true : applies(algebra, ends, end);
        for (const struct end *rival = end + 1; rival < ends.items + ends.count; rival++)
            wins = formula_and(algebra, wins,
                               formula_or(algebra, formula_ordered(algebra, end->value, 0, rival->value),
                                          formula_not(algebra, applies(algebra, ends, rival))));
        chosen = symbol_select(algebra, wins, poly_scale(algebra, end->value, sign), chosen);
    }
    return chosen;
}

/* The ends as they are when every loop runs and every stride is positive. */
static end_list usual_ends(struct algebra *algebra, end_list ends)
{
    poly_list facts = {0};
    end_list usual = {0};
    FOR_EACH (end, ends)
        if (!end.is_reversed)
            FOR_EACH (condition, end.conditions)
                if (condition.items[0].coefficient > 0)
                    LIST_PUSH(algebra->arena, facts, condition);
    FOR_EACH (end, ends)
        if (!end.is_reversed)
            add_end(algebra, &usual, (struct end){end.value, facts, .is_reached = true});
    return usual.count ? usual : ends;
}

/* The condition under which some element is touched, leaving out the tests that a positive length already implies. */
static const struct formula *touches_any(struct algebra *algebra, end_list ends, struct poly length)
{
    poly_list facts = {0};
    LIST_PUSH(algebra->arena, facts, poly_offset(algebra, length, -1));
    const struct formula *any = &formula_false;
    FOR_EACH (end, ends) {
        const struct formula *all = &formula_true;
        FOR_EACH (condition, end.conditions)
            if (!sign_is_nonnegative(algebra, condition, facts))
                all = formula_and(algebra, all, formula_nonnegative(algebra, condition));
        any = formula_or(algebra, any, all);
    }
    return any;
}

/* ---- Whether the old values matter ---- */

/* How many contiguous bytes the write fills as its loops run. Loops that would leave a gap are not counted. */
static struct poly bytes_filled(struct algebra *algebra, const struct access *write, sweep_list sweeps)
{
    struct poly filled = write->size;
    symbol_list waiting = {0};
    poly_add_symbols(algebra, write->address.offset, &waiting);
    for (size_t round = 0; round < sweeps.count; round++) {
        FOR_EACH (sweep, sweeps) {
            struct poly stride = poly_coefficient(algebra, write->address.offset, sweep.symbol);
            struct poly count = poly_offset(algebra, poly_subtract(algebra, sweep.high, sweep.low), 1);
            if (sweep.symbol->kind != SYMBOL_ITERATOR || poly_varies(sweep.low) || poly_varies(sweep.high))
                return (struct poly){0};
            if (!LIST_HAS(waiting, sweep.symbol) ||
                (!poly_equal(stride, filled) && !poly_equal(poly_scale(algebra, stride, -1), filled)))
                continue;
            filled = poly_multiply(algebra, filled, count);
            FOR_EACH (symbol, waiting)
                if (symbol == sweep.symbol)
                    waiting.items[symbol_at] = NULL;
        }
    }
    return filled;
}

/* Every write lies inside the footprint, so a write that fills as many bytes as the footprint has fills all of it. */
static bool fills_footprint(const struct measurer *measurer, const struct access *write, struct poly length)
{
    struct algebra *algebra = measurer->algebra;
    piece_list pieces;
    if (!write->is_write || !write->context->is_exact ||
        !range_find(algebra, write->address.offset, write->context->domain, RANGE_EXACT, &pieces) ||
        pieces.count != 1 || !pieces.items[0].is_exact)
        return false;
    FOR_EACH (end, measurer->lows)
        if (!implies(algebra, end.conditions, pieces.items[0].conditions))
            return false;
    return poly_equal(bytes_filled(algebra, write, pieces.items[0].sweeps),
                      poly_multiply(algebra, length, measurer->element_size));
}

static bool always_precedes(const struct access *write, const struct access *read)
{
    const struct context *context = read->context;
    while (context && context != write->context)
        context = context->outer;
    return context && write->is_write && context->is_exact && poly_equal(write->address.offset, read->address.offset) &&
           poly_equal(write->size, read->size);
}

/* The first write that fills the footprint; or null. */
static const struct access *find_filler(const struct measurer *measurer, struct poly length)
{
    FOR_EACH (access, measurer->accesses)
        if (fills_footprint(measurer, access, length))
            return access;
    return NULL;
}

static bool reads_old_values(const struct measurer *measurer, const struct access *filler)
{
    FOR_EACH (access, measurer->accesses) {
        bool is_safe = access->is_write ||
                       (filler->position < access->position && (!filler->nest || filler->nest != access->nest));
        for (size_t i = 0; i < access_at && !is_safe; i++)
            is_safe = always_precedes(measurer->accesses.items[i], access);
        if (!is_safe)
            return true;
    }
    return false;
}

static unsigned grain_of(const struct measurer *measurer)
{
    uint64_t sizes = sizeof(long);
    FOR_EACH (access, measurer->accesses) {
        if (!access->is_write)
            continue;
        sizes |= expr_is_bit_field(access->lvalue) ? 1 : access->lvalue->type->size;
        FOR_EACH (term, access->address.offset)
            sizes |= (uint64_t)term.coefficient;
    }
    return (unsigned)(sizes & -sizes);
}

/* ---- The query ---- */

/* Whether the base is the variable's own data: a pointer's target, or the array itself. */
static bool is_own_base(const struct base *base)
{
    return base->kind == (base->variable->type->kind == TYPE_ARRAY ? BASE_OBJECT : BASE_POINTER);
}

static bool collect_accesses(struct measurer *measurer, const struct model *model, const struct variable *pointer)
{
    FOR_EACH (base, model->bases)
        if (base->variable == pointer &&
            (!is_own_base(base) || base->escapes || (base->is_copied && model->follows_unknown_pointer)))
            return false;
    FOR_EACH (access, model->accesses) {
        const struct base *base = access->address.base;
        if (base->variable != pointer)
            continue;
        /* Fail for a table of pointers whose rows are accessed: a range of the table alone would not cover the rows. */
        if (!is_own_base(base) || !add_access(measurer, access))
            return false;
        LIST_PUSH(measurer->algebra->arena, measurer->accesses, access);
    }
    if (!are_usable(measurer->lows))
        measurer->lows = with_one_end(measurer->algebra, measurer->lows);
    if (!are_usable(measurer->highs))
        measurer->highs = with_one_end(measurer->algebra, measurer->highs);
    return !model->has_launch && are_usable(measurer->lows) && are_usable(measurer->highs);
}

static struct poly length_between(struct algebra *algebra, struct poly lower, end_list highs)
{
    return highs.count ? poly_offset(algebra, poly_subtract(algebra, choose(algebra, highs, -1), lower), 1) : lower;
}

static bool measure(struct footprints *footprints, const struct variable *pointer, struct footprint *footprint)
{
    struct arena *results = footprints->results;
    struct algebra *algebra = &footprints->algebra;
    const struct model *model = &footprints->model;
    struct measurer *measurer = &(struct measurer){.algebra = algebra};
    FOR_EACH (base, model->bases)
        if (base->variable == pointer && is_own_base(base))
            measurer->element_size = base->element_size;
    if (!measurer->element_size.count || !collect_accesses(measurer, model, pointer))
        return false;
    struct poly lower = choose(algebra, measurer->lows, 1), length = length_between(algebra, lower, measurer->highs);
    struct poly usual_lower = choose(algebra, usual_ends(algebra, measurer->lows), 1);
    struct poly usual_length = length_between(algebra, usual_lower, usual_ends(algebra, measurer->highs));
    struct poly checked =
        symbol_select(algebra, touches_any(algebra, measurer->lows, length), length, (struct poly){0});
    /* A callee whose body is unknown may end the program before the loop reaches the end of the range. */
    bool is_loose =
        measurer->is_rounded || model->obstacles[0] || !are_reached(measurer->lows) || !are_reached(measurer->highs);
    bool is_written = false;
    FOR_EACH (access, measurer->accesses)
        is_written |= access->is_write;
    const struct access *filler = is_loose ? NULL : find_filler(measurer, length);
    bool needs_old = !filler || reads_old_values(measurer, filler);
    if (algebra->is_exhausted)
        return false;
    *footprint = (struct footprint){.lower = express_poly(results, lower),
                                    .length = express_poly(results, checked),
                                    .usual_lower = express_poly(results, usual_lower),
                                    .usual_length = express_poly(results, usual_length),
                                    .needs_old_values = needs_old,
                                    .is_written = is_written,
                                    .is_loose = is_loose,
                                    .is_sparse = is_written && !filler,
                                    .grain = grain_of(measurer)};
    return true;
}

static struct footprints *create(struct analysis *analysis, const struct stmt *region, bool may_assume)
{
    struct arena *arena = arena_create();
    struct footprints *footprints = ARENA_NEW(arena, struct footprints, analysis->arena, {.arena = arena},
                                              .effects = effects_of_stmt(arena, region));
    struct model_request request = {.results = analysis->arena, .scope = region, .assumes_no_wrapping = may_assume};
    footprints->model = model_build(&footprints->algebra, &request);
    return footprints;
}

struct footprints *footprints_create(struct analysis *analysis, const struct stmt *region)
{
    struct footprints *footprints = create(analysis, region, true);
    const struct formula *assumption = footprints->model.assumption;
    if (assumption == &formula_true)
        return footprints;
    struct footprints *exact = create(analysis, region, false);
    if (assumption->traits.is_hidden) {
        footprints_destroy(footprints);
        return exact;
    }
    footprints->exact = exact;
    return footprints;
}

void footprints_destroy(struct footprints *footprints)
{
    if (!footprints)
        return;
    footprints_destroy(footprints->exact);
    arena_destroy(footprints->algebra.arena);
}

static bool find_footprint(struct footprints *footprints, const struct variable *pointer, struct footprint *footprint)
{
    struct algebra *algebra = &footprints->algebra;
    if (algebra->is_exhausted || !pointer->type->target || pointer->type->target->kind == TYPE_VOID ||
        (pointer->type->kind == TYPE_POINTER && LIST_HAS(footprints->effects.written, pointer)))
        return false;
    /* Each pointer gets its own step budget. The algebra is restored afterwards, because symbols made after the budget
     * ran out are invalid. */
    struct algebra before = *algebra;
    algebra->steps = 0;
    bool is_found = measure(footprints, pointer, footprint);
    *algebra = before;
    return is_found;
}

/* The no-wrapping assumption is attached only if it changes this pointer's footprint. The arithmetic that might wrap
 * may have nothing to do with the pointer. */
bool footprint_of_pointer(struct footprints *footprints, const struct variable *pointer, struct footprint *footprint)
{
    struct footprint exact;
    if (!find_footprint(footprints, pointer, footprint))
        return false;
    if (footprints->exact &&
        !(find_footprint(footprints->exact, pointer, &exact) && expr_same(exact.lower, footprint->lower) &&
          expr_same(exact.length, footprint->length) && exact.is_loose == footprint->is_loose &&
          exact.is_sparse == footprint->is_sparse && exact.needs_old_values == footprint->needs_old_values))
        footprint->assumption = express_formula(footprints->results, footprints->model.assumption);
    return true;
}
