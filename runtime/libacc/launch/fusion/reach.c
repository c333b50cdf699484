/* Evaluates the compiler's table of spans with a launch's values. */
#include "runtime/libacc/launch/fusion/reach.h"

/* Every size and distance is kept below this, so that sums of a few cannot overflow. */
static const long largest = 1L << 56;

static long evaluate(struct accc_number number, const long *values)
{
    return (long)((unsigned long)number.constant + (unsigned long)values[number.value]);
}

static bool is_moderate(long value)
{
    return value > -largest && value < largest;
}

/* Returns false if the numbers are too large. If no iteration touches the span, it succeeds and leaves the span
 * empty. */
static bool evaluate_span(struct span *span, const struct accc_span *given, const long *values, long iterations)
{
    long base = values[given->base], begin = evaluate(given->begin, values), end = evaluate(given->end, values);
    long stride = evaluate(given->stride, values), travel;
    *span = (struct span){.flags = given->flags};
    if (given->flags & ACCC_SPAN_ROWS) {
        span->row_begin = evaluate(given->row_begin, values);
        span->row_end = evaluate(given->row_end, values);
        if (span->row_end <= span->row_begin)
            return true;
    }
    if (end <= begin || !base || (given->condition && !values[given->condition]))
        return true;
    if (__builtin_mul_overflow(stride, iterations - 1, &travel) || !is_moderate(travel) || !is_moderate(stride) ||
        !is_moderate(base) || !is_moderate(begin) || !is_moderate(end) || !is_moderate(span->row_begin) ||
        !is_moderate(span->row_end))
        return false;
    span->begin = base + begin + least(travel, 0);
    span->end = base + end;
    span->stride = most(stride, 0);
    span->high = span->end + most(travel, 0);
    return true;
}

/* Merges `span` into `known` if they are neighbours with the same stride, as the rows and planes of a stencil are. */
static bool join(struct span *known, const struct span *span)
{
    if (known->flags != span->flags || known->stride != span->stride || span->begin > known->end + span->stride ||
        known->begin > span->end + span->stride || span->begin >= known->high || known->begin >= span->high)
        return false;
    known->begin = least(known->begin, span->begin);
    known->end = most(known->end, span->end);
    known->high = most(known->high, span->high);
    known->row_begin = least(known->row_begin, span->row_begin);
    known->row_end = most(known->row_end, span->row_end);
    return true;
}

bool reach_evaluate(struct reach *reach, const struct accc_fusion *fusion, const long *values)
{
    reach->iterations = values[ACCC_VALUE_ITERATIONS];
    reach->count = 0;
    if (reach->iterations <= 0 || reach->iterations >= largest || fusion->span_count > MOST_SPANS)
        return false;
    for (unsigned i = 0; i < fusion->span_count; i++) {
        struct span *span = &reach->spans[reach->count];
        if (!evaluate_span(span, &fusion->spans[i], values, reach->iterations))
            return false;
        bool is_new = span->begin < span->end;
        for (unsigned known = reach->count; is_new && known > 0; known--)
            is_new = !join(&reach->spans[known - 1], span);
        reach->count += is_new;
    }
    return true;
}

void reach_make_whole(struct reach *reach)
{
    reach->iterations = 1;
    for (struct span *span = reach->spans; span < reach->spans + reach->count; span++) {
        span->end = span->high;
        span->stride = 0;
    }
}

long reach_iteration_bytes(const struct reach *reach)
{
    double total = 0;
    for (const struct span *span = reach->spans; span < reach->spans + reach->count; span++) {
        bool is_rows = span->flags & ACCC_SPAN_ROWS;
        long bytes = span->end - span->begin;
        for (const struct span *other = reach->spans; other < span; other++)
            if (is_rows == (bool)(other->flags & ACCC_SPAN_ROWS))
                bytes -= most(least(span->end, other->end) - most(span->begin, other->begin), 0);
        total += (double)most(bytes, 0) * (is_rows ? (double)(span->row_end - span->row_begin) / sizeof(void *) : 1);
    }
    return total < (double)largest ? (long)total : largest;
}
