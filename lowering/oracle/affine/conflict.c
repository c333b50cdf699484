/* Decides whether two accesses to one base can overlap. They overlap when a list of equations has a solution: one
 * equation for each array or struct that contains both, and one for the bytes within.
 *
 * An equation `stride * q + r = 0` splits into `q = 0` and `r = 0` if r is smaller than the stride. This recovers the
 * dimensions of a flattened subscript such as `i * n + j` (delinearisation). If the size of r is known only at run
 * time, the condition on it becomes the guard. Most pairs are settled by inspecting the equations, and isl decides the
 * rest. */
#include "lowering/oracle/affine/conflict.h"

#include "lowering/oracle/algebra/range.h"
#include "lowering/oracle/algebra/sign.h"

#include <stdlib.h>

/* A loop may well be shorter than an offset of FAR_OFFSET elements, so such an offset is worth a guard on the trip
 * count. A smaller offset is not. */
enum { FAR_OFFSET = 64, MOST_PARITIES = 3 };

struct problem {
    const struct conflict_test *test;
    struct algebra *algebra;
    const struct formula *domain; /* of both iterations */
    bool is_exact, is_symmetric;
};

typedef LIST(const struct container *) container_list;

static const struct verdict apart = {.apart_if = &formula_true}, in_doubt = {.apart_if = &formula_false};

/* ---- From addresses to equations ---- */

/* Whether two byte ranges of these sizes can overlap when they are `distance` apart. If so, they overlap exactly when
 * `0 <= *scaled <= *room`. */
static bool can_overlap(struct algebra *algebra, struct poly distance, int64_t size_a, int64_t size_b,
                        struct poly *scaled, int64_t *room)
{
    int64_t content = poly_content(distance), constant = poly_constant_term(distance);
    *scaled = (struct poly){0};
    *room = 0;
    if (!content)
        return constant > -size_a && constant < size_b;
    int64_t least = floor_divide(-size_a - constant, content) + 1, most = floor_divide(size_b - 1 - constant, content);
    *scaled = poly_offset(algebra, poly_shrink(algebra, poly_offset(algebra, distance, -constant), content), -least);
    *room = most - least;
    return least <= most;
}

static container_list outermost_first(struct algebra *algebra, const struct container *container)
{
    container_list list = container ? outermost_first(algebra, container->outer) : (container_list){0};
    if (container)
        LIST_PUSH(algebra->arena, list, container);
    return list;
}

/* Members at different places in a struct never meet, whatever their own subscripts are. */
static bool containers_are_apart(struct algebra *algebra, const struct container *a, const struct container *b)
{
    for (; a; a = a->outer) {
        for (const struct container *other = b; other; other = other->outer) {
            int64_t size_a, size_b, room;
            struct poly scaled;
            if (!a->is_first_row && !other->is_first_row && poly_is_constant(a->size, &size_a) &&
                poly_is_constant(other->size, &size_b) &&
                !can_overlap(algebra, poly_subtract(algebra, a->offset, poly_twin(algebra, other->offset)), size_a,
                             size_b, &scaled, &room))
                return true;
        }
    }
    return false;
}

/* Adds an equation for each pair of containers that must either coincide or be disjoint, such as two rows of the same
 * length. Returns the distance between the innermost such pair, which is 0 when the equations hold. */
static struct poly equate_containers(struct algebra *algebra, const struct container *a, const struct container *b,
                                     poly_list *equations)
{
    struct poly settled = {0};
    container_list others = outermost_first(algebra, b);
    FOR_EACH_OF (container, outermost_first(algebra, a)) {
        FOR_EACH (other, others) {
            if (!container->size.count || !poly_equal(container->size, other->size) || poly_varies(container->size) ||
                (container->is_first_row && other->is_first_row))
                continue;
            struct poly distance = poly_subtract(algebra, container->offset, poly_twin(algebra, other->offset)), rest;
            struct poly count = poly_divide(algebra, poly_subtract(algebra, distance, settled), container->size, &rest);
            if (rest.count)
                continue;
            LIST_PUSH(algebra->arena, *equations, count);
            settled = distance;
            break;
        }
    }
    return settled;
}

/* Adds the equations that hold when `a` and `b` overlap. Returns any further condition for the overlap. */
static const struct formula *equate(struct algebra *algebra, struct container a, struct container b,
                                    poly_list *equations)
{
    if ((a.outer || b.outer) && containers_are_apart(algebra, &a, &b))
        return &formula_false;
    struct poly settled = equate_containers(algebra, a.outer, b.outer, equations);
    struct poly distance =
        poly_subtract(algebra, poly_subtract(algebra, a.offset, poly_twin(algebra, b.offset)), settled);
    int64_t size_a, size_b, room;
    if (!poly_is_constant(a.size, &size_a) || !poly_is_constant(b.size, &size_b))
        return formula_and(algebra, formula_ordered(algebra, poly_scale(algebra, a.size, -1), 1, distance),
                           formula_ordered(algebra, distance, 1, poly_twin(algebra, b.size)));
    struct poly scaled;
    if (!can_overlap(algebra, distance, size_a, size_b, &scaled, &room))
        return &formula_false;
    if (room)
        return formula_and(algebra, formula_nonnegative(algebra, scaled),
                           formula_ordered(algebra, scaled, 0, poly_constant(algebra, room)));
    LIST_PUSH(algebra->arena, *equations, scaled);
    return &formula_true;
}

static struct container bytes_at(struct address address, struct poly size)
{
    return (struct container){.offset = address.offset, .size = size, .outer = address.container};
}

/* ---- Deciding the equations ---- */

static struct verdict decide(const struct problem *problem, poly_list equations);

static bool is_plainly_false(const struct problem *problem, struct poly equation)
{
    int64_t content = poly_content(equation), constant = poly_constant_term(equation), sum;
    if (!content || constant)
        return content ? constant % content != 0 : constant != 0;
    struct poly unit = poly_shrink(problem->algebra, equation, content), separation = problem->test->separation;
    return poly_equal(unit, separation) || (poly_constant_sum(unit, 1, separation, &sum) && sum == 0);
}

static enum solution solve(const struct problem *problem, poly_list equations)
{
    struct algebra *algebra = problem->algebra;
    const struct formula *all = problem->domain;
    FOR_EACH (equation, equations)
        all = formula_and(algebra, all, formula_zero(algebra, equation));
    struct poly separation = problem->test->separation;
    if (separation.count)
        all = formula_and(algebra, all,
                          problem->is_symmetric ? formula_ordered(algebra, (struct poly){0}, 1, separation)
                                                : formula_not(algebra, formula_zero(algebra, separation)));
    return solver_solve(problem->test->solver, algebra, all);
}

static poly_list with_replaced(struct algebra *algebra, poly_list equations, size_t position, struct poly first,
                               struct poly second)
{
    poly_list result = {0};
    FOR_EACH (equation, equations)
        LIST_PUSH(algebra->arena, result, equation_at == position ? first : equation);
    LIST_PUSH(algebra->arena, result, second);
    return result;
}

/* -bound < value + shift < bound */
static const struct formula *is_within(struct algebra *algebra, piece_list pieces, struct poly shift, struct poly bound)
{
    struct poly most = poly_offset(algebra, bound, -1);
    const struct formula *below = range_at_most(algebra, pieces, poly_subtract(algebra, most, shift));
    if (below == &formula_false)
        return below;
    return formula_and(algebra, below,
                       range_at_least(algebra, pieces, poly_scale(algebra, poly_add(algebra, most, shift), -1)));
}

/* Writes the equation as `quotient * stride + rest`. Returns the condition under which the rest is smaller than the
 * stride. */
static const struct formula *split(const struct problem *problem, struct poly equation, struct poly stride,
                                   struct poly *quotient, struct poly *rest)
{
    struct algebra *algebra = problem->algebra;
    *quotient = poly_divide(algebra, equation, stride, rest);
    int64_t size;
    /* Once the budget is spent, every result is 0. */
    if (poly_is_constant(stride, &size) && size) {
        int64_t whole = floor_divide(poly_constant_term(*rest) + size / 2, size);
        *quotient = poly_offset(algebra, *quotient, whole);
        *rest = poly_offset(algebra, *rest, -whole * size);
    }
    piece_list pieces;
    if (!quotient->count || !range_find(algebra, *rest, problem->domain, RANGE_ENCLOSING, &pieces))
        return &formula_false;
    const struct formula *fits = is_within(algebra, pieces, (struct poly){0}, stride);
    /* A subscript that counts down from the end of a row leaves a whole stride in the quotient. */
    for (int moved = -1; moved <= 1 && fits != &formula_true; moved += 2) {
        struct poly shift = poly_scale(algebra, stride, moved);
        const struct formula *fits_moved = is_within(algebra, pieces, shift, stride);
        if (fits_moved == &formula_true || (fits == &formula_false && fits_moved != &formula_false)) {
            *quotient = poly_offset(algebra, *quotient, -moved);
            *rest = poly_add(algebra, *rest, shift);
            return fits_moved;
        }
    }
    if (fits == &formula_true)
        return fits;
    return formula_or(algebra, fits, is_within(algebra, pieces, (struct poly){0}, poly_scale(algebra, stride, -1)));
}

/* The coefficients that could be the outermost stride: those of the highest degree, or the largest constant. */
static poly_list strides_of(struct algebra *algebra, struct poly equation)
{
    symbol_list symbols = {0};
    poly_list strides = {0};
    poly_add_symbols(algebra, equation, &symbols);
    FOR_EACH (symbol, symbols) {
        struct poly stride = poly_coefficient(algebra, equation, symbol);
        if (symbol->traits.variation < VARIATION_INNER || !stride.count || poly_varies(stride))
            continue;
        stride = poly_scale(algebra, stride, stride.items[0].coefficient < 0 ? -1 : 1);
        int64_t lead = strides.count ? poly_degree(stride) - poly_degree(strides.items[0]) : 1;
        if (lead == 0 && poly_degree(stride) == 0)
            lead = poly_constant_term(stride) - poly_constant_term(strides.items[0]);
        bool is_new = lead >= 0;
        FOR_EACH (known, strides)
            is_new &= !poly_equal(known, stride);
        if (lead > 0)
            strides.count = 0;
        if (is_new)
            LIST_PUSH(algebra->arena, strides, stride);
    }
    return strides;
}

static bool moves(const struct problem *problem, struct poly poly)
{
    FOR_EACH (term, problem->test->separation)
        if (poly_mentions(poly, term.factors[0]))
            return true;
    return false;
}

/* Tries to split one equation at each of its possible strides. Sets `is_settled` if the verdict is final, so that no
 * other test need be tried. */
static struct verdict decide_by_strides(const struct problem *problem, poly_list equations, size_t position,
                                        bool *is_settled)
{
    struct algebra *algebra = problem->algebra;
    struct verdict verdict = in_doubt;
    FOR_EACH_OF (stride, strides_of(algebra, equations.items[position])) {
        struct poly quotient, rest;
        if (poly_degree(stride) == 0 && poly_constant_term(stride) == 1)
            continue;
        const struct formula *fits = split(problem, equations.items[position], stride, &quotient, &rest);
        /* For `a[2 * i] = a[3 * i]`, the guard would require the loop to have almost no iterations. */
        bool is_hopeless = fits == &formula_false || (fits->size && moves(problem, quotient) && moves(problem, rest));
        if (!quotient.count || (is_hopeless && poly_degree(stride) == 0))
            continue;
        struct verdict parts = decide(problem, with_replaced(algebra, equations, position, quotient, rest));
        *is_settled = fits == &formula_true || parts.is_proven;
        if (*is_settled)
            return parts;
        verdict.apart_if = formula_or(algebra, verdict.apart_if, formula_and(algebra, fits, parts.apart_if));
    }
    return verdict;
}

static struct poly fixed_terms(struct algebra *algebra, struct poly equation)
{
    struct poly fixed = {0};
    FOR_EACH (term, equation)
        if (term.degree && !poly_varies((struct poly){&term, 1}))
            fixed = poly_add(algebra, fixed, poly_of_term(algebra, term));
    return fixed;
}

static bool moves_on_both_sides(const struct problem *problem, struct poly equation)
{
    FOR_EACH (term, problem->test->separation)
        if (!poly_mentions(equation, term.factors[0]))
            return false;
    return true;
}

/* Whether a few iterations span the equation's constant, as they do if it is one row of a flattened matrix. */
static bool is_few_iterations_away(const struct problem *problem, struct poly equation)
{
    int64_t step = 0;
    FOR_EACH (term, problem->test->separation)
        if (poly_is_constant(poly_coefficient(problem->algebra, equation, term.factors[0]), &step) && step &&
            llabs(poly_constant_term(equation) / step) < FAR_OFFSET)
            return true;
    return false;
}

/* For an equation such as that of `a[i] = a[i + k]`, returns the condition that the offset is 0 or is too large for the
 * loops to span. Sets `depends` if the answer depends on the offset's value. */
static const struct formula *apart_by_offset(const struct problem *problem, poly_list equations, size_t position,
                                             bool *depends)
{
    struct algebra *algebra = problem->algebra;
    struct poly equation = equations.items[position], offset = fixed_terms(algebra, equation);
    piece_list pieces;
    if (!offset.count && llabs(poly_constant_term(equation)) < FAR_OFFSET)
        return &formula_false;
    bool has_range = range_find(algebra, equation, problem->domain, RANGE_ENCLOSING, &pieces), can_vanish = !has_range;
    *depends |= !has_range;
    FOR_EACH (piece, pieces) {
        *depends |= !sign_is_nonnegative(algebra, piece.high, piece.conditions) ||
                    !sign_is_nonnegative(algebra, poly_scale(algebra, piece.low, -1), piece.conditions);
        can_vanish |= !sign_is_negative(algebra, offset, piece.conditions) &&
                      !sign_is_negative(algebra, poly_scale(algebra, offset, -1), piece.conditions);
    }
    /* For `a[i]` against `a[k]`, the guard would require k to lie outside the loop's range, which it seldom does. */
    if (!moves_on_both_sides(problem, equation) || (!offset.count && is_few_iterations_away(problem, equation)))
        return &formula_false;
    const struct formula *guard = &formula_false;
    if (has_range)
        guard = formula_or(algebra, range_at_least(algebra, pieces, poly_constant(algebra, 1)),
                           range_at_most(algebra, pieces, poly_constant(algebra, -1)));
    struct traits traits = poly_traits(offset);
    if (!offset.count || !can_vanish || traits.is_hidden || traits.variation != VARIATION_FIXED)
        return guard;
    poly_list aligned =
        with_replaced(algebra, equations, position, poly_subtract(algebra, equation, offset), (struct poly){0});
    return formula_or(algebra, guard,
                      formula_and(algebra, formula_zero(algebra, offset), decide(problem, aligned).apart_if));
}

static struct verdict decide_products(const struct problem *problem, poly_list equations, size_t position)
{
    bool is_settled = false, depends = false;
    struct verdict verdict = decide_by_strides(problem, equations, position, &is_settled);
    if (is_settled)
        return verdict;
    if (verdict.apart_if == &formula_false && solve(problem, equations) == SOLUTION_NONE)
        return apart;
    verdict.apart_if =
        formula_or(problem->algebra, verdict.apart_if, apart_by_offset(problem, equations, position, &depends));
    return verdict;
}

/* Adds the parameters that the formula equates with a residue. */
static void add_parities(struct algebra *algebra, const struct formula *formula, symbol_list *parities)
{
    if (formula->left) {
        add_parities(algebra, formula->left, parities);
        add_parities(algebra, formula->right, parities);
    }
    symbol_list symbols = {0};
    bool has_residue = false;
    if (formula->kind == FORMULA_ZERO)
        poly_add_symbols(algebra, formula->poly, &symbols);
    FOR_EACH (symbol, symbols)
        has_residue |= symbol->kind == SYMBOL_RESIDUE;
    FOR_EACH (symbol, symbols)
        if (has_residue && symbol->traits.variation == VARIATION_FIXED && !symbol->traits.is_hidden)
            LIST_ADD(algebra->arena, *parities, symbol);
}

/* For subscripts such as `(y + to) % 2` and `(y + from) % 2`. Tries each combination of odd and even parameters, and
 * returns the condition that covers those for which the equations have no solution. */
static const struct formula *apart_by_parity(const struct problem *problem, poly_list equations)
{
    struct algebra *algebra = problem->algebra;
    symbol_list symbols = {0}, parities = {0};
    formula_add_symbols(algebra, problem->domain, &symbols);
    FOR_EACH (equation, equations)
        poly_add_symbols(algebra, equation, &symbols);
    add_parities(algebra, problem->domain, &parities);
    FOR_EACH (symbol, symbols)
        add_parities(algebra, symbol->definition, &parities);
    const struct formula *guard = &formula_false;
    for (unsigned odd = 0; parities.count && parities.count <= MOST_PARITIES && odd < 1U << parities.count; odd++) {
        const struct formula *holds = &formula_true;
        FOR_EACH (symbol, parities) {
            struct poly value = poly_of_symbol(algebra, symbol);
            struct poly even = poly_scale(algebra, symbol_floor(algebra, value, 2), 2);
            holds = formula_and(
                algebra, holds,
                formula_zero(algebra, poly_subtract(algebra, value, poly_offset(algebra, even, odd >> symbol_at & 1))));
        }
        struct problem narrowed = *problem;
        narrowed.domain = formula_and(algebra, problem->domain, holds);
        if (solve(&narrowed, equations) == SOLUTION_NONE)
            guard = formula_or(algebra, guard, holds);
    }
    return guard;
}

static struct verdict decide_affine(const struct problem *problem, poly_list equations)
{
    struct algebra *algebra = problem->algebra;
    enum solution solution = solve(problem, equations);
    if (solution == SOLUTION_NONE)
        return apart;
    const struct formula *guard = apart_by_parity(problem, equations);
    bool depends = false;
    for (size_t i = 0; i < equations.count; i++) {
        bool is_settled = false;
        /* An equation that is only a multiple of its stride has nothing to split off. */
        struct poly reduced = poly_shrink(algebra, equations.items[i], poly_content(equations.items[i]));
        poly_list lowest = with_replaced(algebra, equations, i, reduced, (struct poly){0});
        guard = formula_or(algebra, guard, apart_by_offset(problem, lowest, i, &depends));
        if (!fixed_terms(algebra, reduced).count)
            guard = formula_or(algebra, guard, decide_by_strides(problem, lowest, i, &is_settled).apart_if);
    }
    return (struct verdict){guard,
                            guard == &formula_false && !depends && solution == SOLUTION_FOUND && problem->is_exact};
}

static struct verdict decide(const struct problem *problem, poly_list equations)
{
    poly_list open = {0};
    FOR_EACH (equation, equations) {
        if (is_plainly_false(problem, equation))
            return apart;
        if (equation.count)
            LIST_PUSH(problem->algebra->arena, open, equation);
    }
    if (problem->algebra->is_exhausted)
        return in_doubt;
    FOR_EACH (equation, open)
        if (!poly_is_affine(equation))
            return decide_products(problem, open, equation_at);
    return decide_affine(problem, open);
}

/* Whether the accesses are in different rows at fixed offsets. They then overlap only if one overruns its row, which is
 * possible but not proven. */
static bool are_in_different_rows(const struct container *a, const struct container *b)
{
    for (; a && b; a = a->outer, b = b->outer)
        if (poly_equal(a->size, b->size) && (a->is_first_row || b->is_first_row) && !poly_varies(a->offset) &&
            !poly_varies(b->offset) && !poly_equal(a->offset, b->offset))
            return true;
    return false;
}

struct verdict conflict_between(const struct conflict_test *test, const struct access *a, const struct access *b,
                                bool in_rows)
{
    struct algebra *algebra = test->algebra;
    poly_list equations = {0};
    const struct formula *meet =
        equate(algebra, bytes_at(a->address, a->size), bytes_at(b->address, b->size), &equations);
    struct poly pointer_size = poly_constant(algebra, (int64_t)sizeof(void *));
    for (const struct base *row_a = a->address.base, *row_b = b->address.base;
         in_rows && row_a->kind == BASE_LOADED && row_b->kind == BASE_LOADED;
         row_a = row_a->holder.base, row_b = row_b->holder.base)
        meet = formula_and(
            algebra, meet,
            equate(algebra, bytes_at(row_a->holder, pointer_size), bytes_at(row_b->holder, pointer_size), &equations));
    struct problem problem = {.test = test, .algebra = algebra, .is_symmetric = a == b};
    if (meet == &formula_false)
        return apart;
    FOR_EACH (equation, equations)
        if (is_plainly_false(&problem, equation))
            return apart;
    problem.domain =
        formula_and(algebra, formula_and(algebra, a->context->domain, meet), formula_twin(algebra, b->context->domain));
    problem.is_exact = a->context->is_exact && b->context->is_exact && !a->context->has_switch &&
                       !b->context->has_switch && !are_in_different_rows(a->address.container, b->address.container);
    return decide(&problem, equations);
}
