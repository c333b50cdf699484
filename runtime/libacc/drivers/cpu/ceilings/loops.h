/* The benchmark loops that measure one core's peak bandwidth and arithmetic, using the widest vectors that it has. */
#ifndef LIBACC_DRIVERS_CPU_CEILINGS_LOOPS_H
#define LIBACC_DRIVERS_CPU_CEILINGS_LOOPS_H

#include "runtime/libacc/drivers/ceilings/measure.h"

enum { LOOP_GRAIN = 3 * 8 * 64, LOOP_CHAINS = 12 };

struct loops {
    size_t vector_bytes;
    /* `data` holds doubles, is aligned to a cache line, and has a multiple of LOOP_GRAIN bytes. */
    void (*pass)(enum pattern pattern, void *data, size_t bytes, size_t repeats);
    /* Each repeat is a multiplication and an addition on each of LOOP_CHAINS vectors. */
    void (*double_chains)(size_t repeats);
    void (*single_chains)(size_t repeats);
};

const struct loops *loops_for_this_processor(void);

#endif
