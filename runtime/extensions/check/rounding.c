/* Keeps one error estimate for the whole kernel, and not one for each value, because an error can spread to anything
 * that is computed from the value. */
#include "runtime/extensions/check/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Far more than any library function's error, which later arithmetic may magnify. */
static const double single_tolerance = 1e-4, double_tolerance = 1e-9;

static long double magnitude(long double value)
{
    return value < 0 ? -value : value;
}

static long double larger(long double a, long double b)
{
    return a > b ? a : b;
}

bool rounding_knows(size_t bytes)
{
    return bytes == sizeof(float) || bytes == sizeof(double) || bytes == sizeof(long double);
}

long double rounding_read(const void *value, size_t bytes)
{
    union {
        float single;
        double plain;
        long double extended;
    } number;
    memcpy(&number, value, bytes);
    return bytes == sizeof(float) ? number.single : bytes == sizeof(double) ? number.plain : number.extended;
}

static void add_noise(double relative, double scale)
{
    run.relative_noise = (double)larger(run.relative_noise, relative);
    if (isfinite(scale))
        run.absolute_noise = (double)larger(run.absolute_noise, relative * scale);
}

/* In any order, n terms add up to within n * epsilon * (the sum of their magnitudes) of the true result. */
void rounding_accumulate(struct accumulation *accumulation, const void *old, const void *new, size_t bytes)
{
    long double before = rounding_read(old, bytes), after = rounding_read(new, bytes);
    accumulation->steps += bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
    accumulation->magnitude = (double)larger(accumulation->magnitude + magnitude(after - before), magnitude(after));
    /* Whether a sum overflows, and whether that cancels out, depends on the order of its terms. */
    run.is_unordered |= !isfinite(after);
}

void rounding_settle(const struct accumulation *accumulation)
{
    if (accumulation->steps > 0)
        add_noise(2 * accumulation->steps, accumulation->magnitude);
}

void accc_check_inexact(double value, int is_single)
{
    add_noise(is_single ? single_tolerance : double_tolerance, (double)magnitude(value));
}

static long double noise_at(long double size)
{
    return larger(run.absolute_noise, run.relative_noise * size);
}

void accc_check_decide(double left, double right)
{
    if (run.relative_noise > 0 && isfinite(left) && isfinite(right))
        run.is_unordered |= magnitude(left - right) <= noise_at(larger(magnitude(left), magnitude(right)));
}

/* Rounding in any direction can change its result only at a multiple of one half, so test the nearest of those. */
void accc_check_round(double value)
{
    double size = (double)magnitude(value);
    accc_check_decide(size, size < 1e18 ? (double)(long long)(2 * size + 0.5) / 2 : size);
}

long double rounding_tolerance(long double left, long double right, size_t bytes)
{
    const struct check_settings *settings = check_settings();
    long double size = larger(magnitude(left), magnitude(right));
    if (settings->has_tolerance)
        return larger(settings->absolute, settings->relative * size);
    /* A device may flush subnormal numbers to zero. */
    bool is_single = bytes == sizeof(float);
    return larger(noise_at(size), (is_single ? single_tolerance : double_tolerance) * size) +
           (is_single ? FLT_MIN : DBL_MIN);
}
