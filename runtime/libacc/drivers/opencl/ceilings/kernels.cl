/* The benchmark kernels that measure an OpenCL device's peak bandwidth and arithmetic. measure.c puts three typedefs
 * before this text: `vector` is the type of loads and stores, and `floats` and `doubles` are the types of arithmetic.
 * All the kernels have the same parameters.
 *
 * The data is divided into blocks of `length` vectors. Each work-group starts on its own block, and moves `hop` blocks
 * on with each repeat. `one` is always 1, which the compiler cannot know. */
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
/* On a GPU, volatile loads bypass the L1 cache. */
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
