/* Decides whether 64-bit arithmetic wraps. Types alone seldom show that `i * n + j` does not. But no program runs for
 * 2^52 iterations, and that bounds the indices and limits of the enclosing loops, and their products. A value that is
 * still in doubt is tested before the launch, or else becomes a new symbol that stands for the wrapped value. */
#include "lowering/oracle/model/interpreter.h"

#include <math.h>

static const double most_iterations = 0x1p52, largest_sum = 0x1.8p62;
const struct interval wide_limits = {-0x1p60, 0x1p60};

/* An enclosing loop that runs all its iterations. One of its bounds is a constant. */
struct whole_loop {
    /* the other bound is `size` plus a constant; `size` is null if it has no such form */
    const struct symbol *iterator, *size;
    double slack;  /* neither `iterator` nor `size` exceeds the trip count times this */
    bool is_dense; /* every iteration of the loops around it runs it */
    const struct whole_loop *outer;
};

void wide_enter_loop(struct interpreter *interpreter, const struct counted_loop *counted)
{
    bool starts_at_constant = poly_is_constant(counted->first, NULL);
    struct poly near = starts_at_constant ? counted->first : counted->limit;
    struct poly far = starts_at_constant ? counted->limit : counted->first;
    int64_t start = 0, step = 0;
    if (!poly_is_constant(near, &start) || !poly_is_constant(counted->step, &step) || poly_traits(far).is_uncertain)
        return;
    int64_t offset = poly_constant_term(far);
    bool is_symbol = far.count == 1U + (offset != 0) && far.items[0].degree == 1;
    const struct context *context = interpreter->state.context;
    struct whole_loop loop = {counted->iterator, is_symbol ? far.items[0].factors[0] : NULL,
                              fabs((double)start) + fabs((double)offset) + fabs((double)step),
                              context->is_exact && !context->has_condition, interpreter->whole_loops};
    interpreter->whole_loops = arena_copy(interpreter->arena, &loop, sizeof loop);
}

static double magnitude(struct interval values)
{
    return fmax(-values.low, values.high);
}

typedef LIST(const struct whole_loop *) whole_loop_list;

/* Finds an enclosing loop whose trip count bounds the symbol, and multiplies with the trip counts of the loops in
 * `taken` to give a number of iterations that are really run. Null if there is none. */
static const struct whole_loop *bounding_loop(const struct interpreter *interpreter, const struct symbol *symbol,
                                              whole_loop_list taken)
{
    for (const struct whole_loop *loop = interpreter->whole_loops; loop; loop = loop->outer)
        if ((loop->iterator == symbol || loop->size == symbol) && !LIST_HAS(taken, loop) &&
            (!taken.count || (loop->is_dense && taken.items[0]->is_dense)))
            return loop;
    return NULL;
}

/* A bound on the term's magnitude. Iterators come before sizes among the factors, so each iterator is matched with its
 * own loop. */
static double term_bound(const struct interpreter *interpreter, const struct term *term)
{
    double by_types = fabs((double)term->coefficient), by_trips = by_types * most_iterations;
    whole_loop_list taken = {0};
    for (int i = 0; i < term->degree; i++) {
        const struct whole_loop *loop = bounding_loop(interpreter, term->factors[i], taken);
        by_types *= magnitude(term->factors[i]->interval);
        by_trips *= loop ? loop->slack : magnitude(term->factors[i]->interval);
        if (loop)
            LIST_PUSH(interpreter->arena, taken, loop);
    }
    return fmin(by_types, by_trips);
}

static bool is_one_value(struct poly number)
{
    return number.count == 1 && number.items[0].degree == 1 && number.items[0].coefficient == 1;
}

struct poly wide_exact(struct interpreter *interpreter, struct poly number, bool keeps_sign, enum wrapping wrapping)
{
    struct algebra *algebra = interpreter->algebra;
    struct poly large = {0};
    double sum = 0;
    FOR_EACH (term, number) {
        double bound = term_bound(interpreter, &term);
        if (sum + bound <= largest_sum)
            sum += bound;
        else
            large = poly_add(algebra, large, poly_of_term(algebra, term));
    }
    bool is_near_one_value = is_one_value(large) || is_one_value(poly_scale(algebra, large, -1));
    if (!large.count || is_one_value(number) || (is_near_one_value && !keeps_sign) ||
        integer_stays_within(interpreter, number, wide_limits, wrapping))
        return number;
    if (keeps_sign)
        large = number;
    return poly_add(algebra, poly_subtract(algebra, number, large),
                    symbol_operation(algebra, OPERATOR_ADD, large, (struct poly){0}));
}
