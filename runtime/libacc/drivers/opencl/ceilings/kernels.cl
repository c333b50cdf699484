/* The kernels that find an OpenCL device's limits. They follow definitions of `vector`, the unit of loads and stores,
 * and of `floats` and `doubles`, the units of arithmetic. All have the same parameters.
 *
 * Memory is a row of blocks of `length` vectors. Each work-group passes over its own block, and then hops on to another
 * if `hop` is not 0. `one` is 1. */
#define PARAMETERS __global vector *data, uint repeats, uint length, uint hop, uint mask, float one
#define BLOCK(repeat) (data + (size_t)(((uint)get_group_id(0) + (repeat) * hop) & mask) * length)

#define SUM(name, qualifier)                                             \
    __kernel void name(PARAMETERS)                                       \
    {                                                                    \
        uint lanes = get_local_size(0);                                  \
        vector a = 0, b = 0, c = 0, d = 0;                               \
        for (uint repeat = 0; repeat < repeats; repeat++) {              \
            __global qualifier vector *block = BLOCK(repeat);            \
            for (uint i = get_local_id(0); i < length; i += 4 * lanes) { \
                a += block[i];                                           \
                b += block[i + lanes];                                   \
                c += block[i + 2 * lanes];                               \
                d += block[i + 3 * lanes];                               \
            }                                                            \
        }                                                                \
        if (any(a + b + c + d == -one))                                  \
            data[0] = a;                                                 \
    }

SUM(sum, const)
/* A GPU's volatile loads go past its L1 cache. */
SUM(sum_past_l1, volatile)

__kernel void scale(PARAMETERS)
{
    for (uint repeat = 0; repeat < repeats; repeat++) {
        __global vector *block = BLOCK(repeat);
        for (uint i = get_local_id(0); i < length; i += get_local_size(0))
            block[i] *= one;
    }
}

__kernel void triad(PARAMETERS)
{
    uint third = length / 3;
    for (uint repeat = 0; repeat < repeats; repeat++) {
        __global vector *block = BLOCK(repeat);
        for (uint i = get_local_id(0); i < third; i += get_local_size(0))
            block[i] = block[third + i] + one * block[2 * third + i];
    }
}

/* Each repeat is 4 multiplications and additions on each of 12 values. */
#define EACH(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10) step(11)
#define START(k) number x##k = one * (get_local_id(0) + k);
#define STEP(k) x##k = x##k * half_one + half_one;
#define ADD(k) +x##k
#define CHAINS(name, type)                                      \
    __kernel void name(PARAMETERS)                              \
    {                                                           \
        typedef type number;                                    \
        number half_one = one / 2;                              \
        EACH(START)                                             \
        for (uint repeat = 0; repeat < repeats; repeat++) {     \
            EACH(STEP) EACH(STEP) EACH(STEP) EACH(STEP)         \
        }                                                       \
        ((__global number *)data)[get_local_id(0)] = EACH(ADD); \
    }

CHAINS(double_chains, doubles)
CHAINS(single_chains, floats)
