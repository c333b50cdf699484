/* Compiles the benchmark loops for each vector width, and picks one at run time. libacc is built for the baseline of
 * its architecture, but a user's kernels may use all of this processor's instructions. This file is optimised even in a
 * debug build. */
#include "runtime/libacc/drivers/cpu/ceilings/loops.h"

#define PASTE(name, bytes) name##_##bytes
#define JOIN(name, bytes) PASTE(name, bytes)
/* A fully unrolled loop, so that the arrays that it indexes can live in registers. */
#define FOR_EACH(index, count) _Pragma("GCC unroll 16") for (int index = 0; (index) < (count); (index)++)
/* Forces the compiler to compute the whole vector. */
#define KEEP(vector)                        \
    do {                                    \
        __typeof__(vector) kept = (vector); \
        __asm__ volatile("" ::"m"(kept));   \
    } while (0)

enum { UNROLLED = 8 };

static const volatile double one = 1;

/* Keeps the compiler from merging one pass over the data with the next. */
static inline void keep_memory(void)
{
    __asm__ volatile("" ::: "memory");
}

#define BYTES 16
#define TARGET
#include "runtime/libacc/drivers/cpu/ceilings/loops_of_width.h"

#ifdef __x86_64__
#define BYTES 32
#define TARGET __attribute__((target("avx2,fma")))
#include "runtime/libacc/drivers/cpu/ceilings/loops_of_width.h"

#define BYTES 64
#define TARGET __attribute__((target("avx512f,fma")))
#include "runtime/libacc/drivers/cpu/ceilings/loops_of_width.h"
#endif

const struct loops *loops_for_this_processor(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return &loops_64;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &loops_32;
#endif
    return &loops_16;
}
