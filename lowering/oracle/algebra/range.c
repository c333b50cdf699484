/* Finds ranges by Fourier-Motzkin elimination. The set of iterations is split at each `or`, and wherever a symbol has
 * several lower or upper bounds, until every symbol has just one of each. Substituting those bounds into the
 * polynomial, one symbol at a time, gives the ends of the range. */
#include "lowering/oracle/algebra/range.h"

#include "lowering/oracle/algebra/sign.h"

#include <stdlib.h>

enum { MOST_PIECES = 64, MOST_OPTIONAL_SPLITS = 4 };

struct pending {
    const struct formula *formula;
    bool is_definition;
    const struct pending *next;
};

/* One branch of the search. Branches share their lists, so `fork_part` copies them. */
struct part {
    poly_list constraints;
    symbol_list unknowns; /* not yet eliminated */
    symbol_list needed;   /* those on which the value depends */
    sweep_list sweeps;
    int splits;
    bool is_exact, is_reversed;
};

struct search {
    struct algebra *algebra;
    struct poly value;
    enum range_effort effort;
    piece_list pieces;
    bool failed;
};

/* factor * symbol >= limit, or for an upper bound <= limit */
struct bound {
    int64_t factor;
    struct poly limit;
};
typedef LIST(struct bound) bound_list;

static struct part fork_part(struct algebra *algebra, const struct part *part)
{
    struct part copy = {.splits = part->splits, .is_exact = part->is_exact, .is_reversed = part->is_reversed};
    algebra_spend(algebra, part->constraints.count + part->unknowns.count + part->sweeps.count);
    LIST_PUSH_ALL(algebra->arena, copy.constraints, part->constraints);
    LIST_PUSH_ALL(algebra->arena, copy.unknowns, part->unknowns);
    LIST_PUSH_ALL(algebra->arena, copy.needed, part->needed);
    LIST_PUSH_ALL(algebra->arena, copy.sweeps, part->sweeps);
    return copy;
}

static bool has_stopped(const struct search *search)
{
    return search->failed || search->algebra->is_exhausted;
}

/* Adds the constraint `poly >= 0`. Returns false if that is seen to make the part empty. */
static bool constrain(struct algebra *algebra, struct part *part, struct poly poly)
{
    int64_t value;
    if (poly_is_constant(poly, &value))
        return value >= 0;
    poly = poly_shrink(algebra, poly, poly_content(poly));
    algebra_spend(algebra, part->constraints.count);
    FOR_EACH (known, part->constraints)
        if (poly_constant_sum(poly, 1, known, &value) && value < 0)
            return false;
    FOR_EACH (known, part->constraints) {
        if (!poly_constant_sum(poly, -1, known, &value))
            continue;
        if (value < 0)
            part->constraints.items[known_at] = poly;
        return true;
    }
    LIST_PUSH(algebra->arena, part->constraints, poly);
    return poly_interval(poly).high >= 0;
}

/* ---- Substituting the sweeps ---- */

static void finish(struct search *search, struct part *part, size_t position, struct poly low, struct poly high);

/* 1 if the value never falls as the symbol grows, -1 if it never rises, else 0. */
static int direction(struct algebra *algebra, const struct part *part, struct poly coefficient)
{
    if (sign_is_nonnegative(algebra, coefficient, part->constraints))
        return 1;
    return sign_is_nonnegative(algebra, poly_scale(algebra, coefficient, -1), part->constraints) ? -1 : 0;
}

/* Replaces the sweep's symbol in `end` by the bound that makes `end` greatest (`wanted` is 1) or least (-1). If the
 * right bound depends on the sign of a fixed stride, it fails and stores the stride in `doubt`. */
static bool push_end(struct search *search, const struct part *part, struct sweep sweep, int wanted, struct poly *end,
                     struct poly *doubt)
{
    struct algebra *algebra = search->algebra;
    struct poly coefficient = poly_coefficient(algebra, *end, sweep.symbol);
    if (!coefficient.count)
        return true;
    bool is_square = poly_mentions(coefficient, sweep.symbol);
    int slope = direction(algebra, part, coefficient);
    if (is_square && (sweep.symbol->interval.low < 0 ||
                      slope != direction(algebra, part, poly_coefficient(algebra, coefficient, sweep.symbol)) ||
                      poly_degree(*end) > 2))
        return false;
    if (!slope && poly_traits(coefficient).variation == VARIATION_FIXED)
        *doubt = coefficient;
    if (!slope || !(slope == wanted ? sweep.has_high : sweep.has_low))
        return false;
    *end = poly_substitute(algebra, *end, sweep.symbol, slope == wanted ? sweep.high : sweep.low);
    return true;
}

static void split_on_sign(struct search *search, struct part *part, size_t position, struct poly stride,
                          struct poly low, struct poly high)
{
    struct algebra *algebra = search->algebra;
    if (part->splits++ > 2 * MOST_OPTIONAL_SPLITS) {
        search->failed = true;
        return;
    }
    struct part reversed = fork_part(algebra, part);
    reversed.is_reversed = true;
    if (constrain(algebra, part, stride))
        finish(search, part, position, low, high);
    if (constrain(algebra, &reversed, poly_offset(algebra, poly_scale(algebra, stride, -1), -1)))
        finish(search, &reversed, position, low, high);
}

static void finish(struct search *search, struct part *part, size_t position, struct poly low, struct poly high)
{
    for (; position < part->sweeps.count && !has_stopped(search); position++) {
        struct sweep sweep = part->sweeps.items[position];
        struct poly new_low = low, new_high = high, doubt = {0};
        if (push_end(search, part, sweep, -1, &new_low, &doubt) &&
            push_end(search, part, sweep, 1, &new_high, &doubt)) {
            low = new_low;
            high = new_high;
        } else if (doubt.count) {
            split_on_sign(search, part, position, doubt, low, high);
            return;
        } else {
            search->failed = true;
        }
    }
    LIST_PUSH(search->algebra->arena, search->pieces,
              (struct piece){part->constraints, low, high, part->is_exact, part->is_reversed, part->sweeps});
    search->failed |= search->pieces.count > MOST_PIECES;
}

/* ---- Eliminating symbols ---- */

static void eliminate(struct search *search, struct part *part);

/* Rewrites a constraint on the symbol as a lower or an upper bound. Fails if that bound is not a polynomial. */
static bool read_bound(struct algebra *algebra, struct poly constraint, struct symbol *symbol, struct bound *bound,
                       bool *is_upper)
{
    int64_t factor;
    if (!poly_is_constant(poly_coefficient(algebra, constraint, symbol), &factor))
        return false;
    struct poly rest = poly_substitute(algebra, constraint, symbol, (struct poly){0});
    *is_upper = factor < 0;
    *bound = (struct bound){llabs(factor), *is_upper ? rest : poly_scale(algebra, rest, -1)};
    return bound->factor == 1 || poly_traits(rest).variation == VARIATION_FIXED;
}

static bool has_plain_bounds(struct algebra *algebra, const struct part *part, struct symbol *symbol)
{
    struct bound bound;
    bool is_upper;
    FOR_EACH (constraint, part->constraints)
        if (poly_mentions(constraint, symbol) && !read_bound(algebra, constraint, symbol, &bound, &is_upper))
            return false;
    return true;
}

/* Chooses the next symbol to eliminate. It prefers a symbol whose constraints can all be read as bounds, so that none
 * is lost, and then the innermost one. */
static struct symbol *take_unknown(struct algebra *algebra, struct part *part)
{
    size_t best = 0;
    bool best_is_plain = false;
    FOR_EACH (symbol, part->unknowns) {
        bool is_newer = symbol_at == 0 || symbol->number > part->unknowns.items[best]->number;
        if (best_is_plain && !is_newer)
            continue;
        bool is_plain = part->unknowns.count == 1 || has_plain_bounds(algebra, part, symbol);
        if (is_plain || (is_newer && !best_is_plain)) {
            best = symbol_at;
            best_is_plain = is_plain;
        }
    }
    struct symbol *symbol = part->unknowns.items[best];
    part->unknowns.items[best] = part->unknowns.items[--part->unknowns.count];
    return symbol;
}

static struct poly bound_value(struct algebra *algebra, struct bound bound, bool is_upper)
{
    if (bound.factor <= 1)
        return bound.limit;
    return symbol_floor(algebra, poly_offset(algebra, bound.limit, is_upper ? 0 : bound.factor - 1), bound.factor);
}

static bool require_room(struct algebra *algebra, struct part *part, struct bound low, struct bound high)
{
    if (low.factor > 1 && high.factor > 1)
        low = (struct bound){1, bound_value(algebra, low, false)};
    return constrain(algebra, part,
                     poly_subtract(algebra, poly_scale(algebra, high.limit, low.factor),
                                   poly_scale(algebra, low.limit, high.factor)));
}

/* Narrows the part to where the chosen bound is the tightest. Of equal bounds, the first wins. */
static bool choose_bound(struct algebra *algebra, struct part *part, bound_list bounds, size_t chosen, bool is_upper,
                         struct poly *value)
{
    if (!bounds.count)
        return true;
    *value = bound_value(algebra, bounds.items[chosen], is_upper);
    poly_add_symbols(algebra, *value, &part->needed);
    FOR_EACH (rival, bounds) {
        if (rival_at == chosen)
            continue;
        struct poly margin = poly_subtract(algebra, bound_value(algebra, rival, is_upper), *value);
        if (!constrain(algebra, part,
                       poly_offset(algebra, poly_scale(algebra, margin, is_upper ? 1 : -1), -(rival_at < chosen))))
            return false;
    }
    return true;
}

static void sweep_each_way(struct search *search, const struct part *part, struct symbol *symbol, bound_list lows,
                           bound_list highs)
{
    struct algebra *algebra = search->algebra;
    for (size_t low = 0; low < lows.count || low == 0; low++) {
        for (size_t high = 0; high < highs.count || high == 0; high++) {
            struct part chamber = fork_part(algebra, part);
            struct sweep sweep = {.symbol = symbol, .has_low = lows.count > 0, .has_high = highs.count > 0};
            if (!choose_bound(algebra, &chamber, lows, low, false, &sweep.low) ||
                !choose_bound(algebra, &chamber, highs, high, true, &sweep.high))
                continue;
            LIST_PUSH(algebra->arena, chamber.sweeps, sweep);
            eliminate(search, &chamber);
        }
    }
}

static void eliminate(struct search *search, struct part *part)
{
    struct algebra *algebra = search->algebra;
    if (has_stopped(search))
        return;
    if (!part->unknowns.count) {
        finish(search, part, 0, search->value, search->value);
        return;
    }
    struct symbol *symbol = take_unknown(algebra, part);
    bound_list lows = {0}, highs = {0};
    poly_list others = {0};
    FOR_EACH (constraint, part->constraints) {
        struct bound bound;
        bool is_upper;
        if (!poly_mentions(constraint, symbol))
            LIST_PUSH(algebra->arena, others, constraint);
        else if (read_bound(algebra, constraint, symbol, &bound, &is_upper))
            LIST_PUSH(algebra->arena, *(is_upper ? &highs : &lows), bound);
        else
            part->is_exact = false;
    }
    part->constraints = others;
    FOR_EACH (low, lows)
        FOR_EACH (high, highs)
            if (!require_room(algebra, part, low, high))
                return;
    if (LIST_HAS(part->needed, symbol))
        sweep_each_way(search, part, symbol, lows, highs);
    else
        eliminate(search, part);
}

/* ---- Splitting the set into convex parts ---- */

static const struct pending *push(struct algebra *algebra, const struct formula *formula, bool is_definition,
                                  const struct pending *next)
{
    return ARENA_NEW(algebra->arena, struct pending, formula, is_definition, next);
}

static const struct formula *within_interval(struct algebra *algebra, struct symbol *symbol)
{
    struct poly self = poly_of_symbol(algebra, symbol), zero = {0};
    return formula_and(algebra, formula_ordered(algebra, zero, (int64_t)symbol->interval.low, self),
                       formula_ordered(algebra, self, -(int64_t)symbol->interval.high, zero));
}

static const struct pending *meet_symbols(struct search *search, struct part *part, struct poly poly,
                                          const struct pending *pending)
{
    struct algebra *algebra = search->algebra;
    FOR_EACH (term, poly) {
        for (int i = 0; i < term.degree; i++) {
            struct symbol *symbol = term.factors[i];
            if (symbol->traits.variation == VARIATION_FIXED || LIST_HAS(part->unknowns, symbol))
                continue;
            LIST_PUSH(algebra->arena, part->unknowns, symbol);
            bool is_freed = symbol->kind == SYMBOL_RESIDUE && search->effort == RANGE_ENCLOSING;
            part->is_exact &= !symbol->traits.is_uncertain && !is_freed;
            pending = push(algebra, is_freed ? within_interval(algebra, symbol) : symbol->definition, true, pending);
        }
    }
    return pending;
}

/* A condition may be dropped, because that only makes the set larger and the range inexact. */
static bool is_worth_keeping(const struct search *search, const struct part *part, const struct pending *pending)
{
    const struct formula *formula = pending->formula;
    if (pending->is_definition || formula->kind == FORMULA_AND)
        return true;
    if (formula->traits.is_uncertain && !poly_traits(search->value).is_uncertain)
        return false;
    return formula->kind != FORMULA_OR || (search->effort == RANGE_EXACT && part->splits < MOST_OPTIONAL_SPLITS);
}

static void expand(struct search *search, struct part *part, const struct pending *pending)
{
    struct algebra *algebra = search->algebra;
    while (pending && !has_stopped(search)) {
        const struct pending *head = pending;
        const struct formula *formula = head->formula;
        pending = head->next;
        if (!is_worth_keeping(search, part, head)) {
            part->is_exact = false;
        } else if (formula->kind == FORMULA_AND) {
            pending = push(algebra, formula->left, head->is_definition,
                           push(algebra, formula->right, head->is_definition, pending));
        } else if (formula->kind == FORMULA_OR) {
            part->splits += !head->is_definition;
            struct part other = fork_part(algebra, part);
            expand(search, &other, push(algebra, formula->left, head->is_definition, pending));
            pending = push(algebra, formula->right, head->is_definition, pending);
        } else if (formula == &formula_false || !constrain(algebra, part, formula->poly) ||
                   (formula->kind == FORMULA_ZERO &&
                    !constrain(algebra, part, poly_scale(algebra, formula->poly, -1)))) {
            return;
        } else {
            pending = meet_symbols(search, part, formula->poly, pending);
        }
    }
    eliminate(search, part);
}

bool range_find(struct algebra *algebra, struct poly value, const struct formula *domain, enum range_effort effort,
                piece_list *pieces)
{
    struct search search = {.algebra = algebra, .value = value, .effort = effort};
    struct part part = {.is_exact = true};
    poly_add_symbols(algebra, value, &part.needed);
    expand(&search, &part, meet_symbols(&search, &part, value, push(algebra, domain, false, NULL)));
    *pieces = search.pieces;
    return !has_stopped(&search);
}

static const struct formula *require(struct algebra *algebra, const struct formula *so_far, struct poly margin,
                                     poly_list facts)
{
    if (so_far == &formula_false || sign_is_nonnegative(algebra, margin, facts))
        return so_far;
    if (poly_traits(margin).is_hidden || sign_is_negative(algebra, margin, facts))
        return &formula_false;
    return formula_and(algebra, so_far, formula_nonnegative(algebra, margin));
}

const struct formula *range_at_least(struct algebra *algebra, piece_list pieces, struct poly low)
{
    const struct formula *holds = &formula_true;
    FOR_EACH (piece, pieces)
        holds = require(algebra, holds, poly_subtract(algebra, piece.low, low), piece.conditions);
    return holds;
}

const struct formula *range_at_most(struct algebra *algebra, piece_list pieces, struct poly high)
{
    const struct formula *holds = &formula_true;
    FOR_EACH (piece, pieces)
        holds = require(algebra, holds, poly_subtract(algebra, high, piece.high), piece.conditions);
    return holds;
}

const struct formula *range_is_inhabited(struct algebra *algebra, const struct formula *domain)
{
    const struct formula *any = &formula_false;
    piece_list pieces;
    if (!range_find(algebra, (struct poly){0}, domain, RANGE_EXACT, &pieces))
        return any;
    FOR_EACH (piece, pieces) {
        const struct formula *all = formula_all(algebra, piece.conditions);
        if (piece.is_exact && !all->traits.is_hidden)
            any = formula_or(algebra, any, all);
    }
    return any;
}
