/* 64-bit arithmetic that may wrap. Types alone seldom show that `i * n + j` does not, but no program runs for 2^52
 * iterations, which bounds the indices and limits of the loops that are under way, and their products. Whatever that
 * leaves is tested before the launch, or becomes a symbol for the wrapped value. */
#include "lowering/oracle/model/interpreter.h"

#include <math.h>

static const double most_iterations = 0x1p52, largest_sum = 0x1.8p62;
const struct interval wide_limits = {-0x1p60, 0x1p60};

/* A loop that goes between a constant and a symbol plus a constant. */
struct whole_loop {
    const struct symbol *iterator, *size; /* `size` is null if both ends are constants */
    double slack;                         /* neither is greater than the trip count times this */
    bool is_dense;                        /* every iteration of the loops around it runs it */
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

/* A loop that bounds the symbol, and whose trips multiply those of the loops in `taken`; or null. */
static const struct whole_loop *bounding_loop(const struct interpreter *interpreter, const struct symbol *symbol,
                                              whole_loop_list taken)
{
    for (const struct whole_loop *loop = interpreter->whole_loops; loop; loop = loop->outer)
        if ((loop->iterator == symbol || loop->size == symbol) && !LIST_HAS(taken, loop) &&
            (!taken.count || (loop->is_dense && taken.items[0]->is_dense)))
            return loop;
    return NULL;
}

/* Iterators come before sizes among the factors, so each takes its own loop. */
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
