// A loop runs as often as C says, with the same indices, whatever its header: each is compared with the same loop on
// the host. All of these loops are parallel, or -Werror would refuse them.
// REDEFINE: %{flags} = -O2
// RUN: %{run-everywhere}
// RUN: %accc -ta=multicore -O2 -fwrapv -DWRAPV %s -o %t.wrapv && %t.wrapv
// RUN: %accc -ta=opencl -O2 -fwrapv -DWRAPV %s -o %t.wrapv && %t.wrapv
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#pragma GCC diagnostic ignored "-Wsign-compare"

static int failures;

/* Defines a function that runs the loop for given values of `first`, `limit` and `step`. */
#define LOOP(name, index_type, limit_type, step_type, test, advance)                                               \
    static void name(index_type first, limit_type limit, step_type step)                                           \
    {                                                                                                              \
        unsigned long count = 0, sum = 0, wanted_count = 0, wanted_sum = 0;                                        \
        index_type i;                                                                                              \
        (void)step;                                                                                                \
        _Pragma("acc parallel loop reduction(+:count, sum)") for (index_type i = first; test; advance)             \
        {                                                                                                          \
            count++;                                                                                               \
            sum += (unsigned long)i * (unsigned long)i;                                                            \
        }                                                                                                          \
        for (i = first; test; advance) {                                                                           \
            wanted_count++;                                                                                        \
            wanted_sum += (unsigned long)i * (unsigned long)i;                                                     \
        }                                                                                                          \
        if (count != wanted_count || sum != wanted_sum)                                                            \
            failures += printf("%s from %ld: %lu iterations, not %lu\n", #name, (long)first, count, wanted_count); \
    }

#ifdef WRAPV
LOOP(signed_sweep, int, int, int, i > limit, i++)
LOOP(signed_below, long, long, long, i < limit, i += step)

int main(void)
{
    signed_sweep(INT_MAX - 70, 0, 0);
    signed_below(LONG_MIN + 90, 0, -2);
    return failures != 0;
}
#else
LOOP(down_to_max, size_t, size_t, int, i != limit, i--)
LOOP(round_the_ring, unsigned, unsigned, int, i != limit, i++)
LOOP(byte_until, unsigned char, int, int, i != limit, i += step)
LOOP(int_until, int, int, int, i != limit, i += step)
LOOP(mixed_until, int, unsigned, int, i != limit, i++)
LOOP(sweep, size_t, size_t, int, i < limit, i += step)
LOOP(sweep_down, size_t, size_t, int, i < limit, i--)
LOOP(mixed_sweep, int, size_t, int, i < limit, i += step)
LOOP(mixed_descent, short, unsigned long, long, i > limit, i -= step)
LOOP(byte_below, unsigned char, int, int, i < limit, i += step)
LOOP(char_down_to, signed char, int, unsigned, i >= limit, i -= step)
LOOP(short_up_to, short, short, int, i <= limit, i += 1000)
LOOP(short_below_unsigned, short, unsigned, int, i < limit, i++)
LOOP(unsigned_thirds, unsigned, unsigned, int, i < limit, i += 0x55555557)
LOOP(unsigned_step, int, int, unsigned, i > limit, i += step)
LOOP(long_step, int, int, long, i < limit, i = i + step)
LOOP(minus_one_unsigned, int, int, int, i >= limit, i += -1U)
LOOP(up_to_max, unsigned, unsigned long, int, i <= limit, i++)
LOOP(below_float, int, float, int, i < limit, i++)
LOOP(up_to_float, int, float, int, i <= limit, i += 3)
LOOP(above_float, int, float, int, i > limit, i--)
LOOP(down_to_double, long, double, int, i >= limit, i -= step)
LOOP(size_below_double, size_t, double, int, i < limit, i += step)

static void unequal(void)
{
    down_to_max(99, SIZE_MAX, 0);
    down_to_max(SIZE_MAX, SIZE_MAX, 0);
    down_to_max(5, SIZE_MAX - 70, 0);
    round_the_ring(UINT_MAX - 40, 60, 0);
    round_the_ring(3, 90, 0);
    for (int step = -255; step < 256; step += 34)
        byte_until(250, 10, step);
    byte_until(250, 10, 4);
    int_until(50, -1, -1);
    int_until(-30, 60, 3);
    int_until(7, 7, 0);
    mixed_until(-20, 30, 0);
}

static void wrapping(void)
{
    for (int step = -7; step < 8; step += 2) {
        sweep(60, 100, step);
        mixed_sweep(60, 100, step);
        mixed_sweep(-50, SIZE_MAX - 9, 1);
        mixed_descent(-3000, 20, 1001 * step);
        byte_below(3, 250, 15 * step);
        char_down_to(100, -120, 13 * step);
    }
    sweep(100, 100, 0);
    mixed_sweep(60, SIZE_MAX / 2, -1);
    sweep_down(99, 100, 0);
    sweep_down(SIZE_MAX, 0, 0);
    mixed_descent(-32700, 1UL << 40, 1);
    short_up_to(0, 32700, 0);
    short_below_unsigned(32000, 40000, 0);
    unsigned_thirds(0, 0xaaaaab00, 0);
    unsigned_step(90, 3, -2U);
    long_step(0, 90, 0x100000003);
    long_step(INT_MIN + 50, 0, -1);
    minus_one_unsigned(70, 0, 0);
    up_to_max(UINT_MAX - 90, UINT_MAX - 1, 0);
}

static void floating(void)
{
    const float limits[] = {0, 0.5F, -0.5F, 70.25F, -70.75F, 0x1p24F, -0x1p24F, 2e7F, -2e7F, 0x1p30F, 1.1e9F, -1.1e9F};
    for (size_t k = 0; k < sizeof limits / sizeof *limits; k++) {
        below_float((int)limits[k] - 200, limits[k], 0);
        up_to_float((int)limits[k] - 200, limits[k], 0);
        above_float((int)limits[k] + 200, limits[k], 0);
    }
    below_float(0, NAN, 0);
    below_float(0, -INFINITY, 0);
    below_float(INT_MAX - 500, 0x1p31F, 0);
    above_float(0, INFINITY, 0);
    down_to_double((1L << 60) + 900, 0x1p60, 1);
    down_to_double(-(1L << 60) + 900, -0x1p60, 7);
    down_to_double(50, -9.5, 2);
    size_below_double(50, 99.5, -1);
    size_below_double(0, -0.5, 1);
    size_below_double(SIZE_MAX - 5000, 0x1p64, 3);
}

int main(void)
{
    unequal();
    wrapping();
    floating();
    return failures != 0;
}
#endif
