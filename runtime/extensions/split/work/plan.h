/* A plan records the ways in which one launch could run: whole on either side, or in two slices. The generated host
 * code supplies the arguments and memory ranges for each way. They must be saved, because the choice is made when the
 * launch reaches the head of its queue, long after that code has returned. */
#ifndef EXTENSIONS_SPLIT_WORK_PLAN_H
#define EXTENSIONS_SPLIT_WORK_PLAN_H

#include "accc_abi.h"
#include "runtime/extensions/split/settings.h"

#include <stddef.h>

/* The host code is asked about the parts in this order. Its arguments are left as they are for the last. */
enum part { POOL_WHOLE, DEVICE_SLICE, POOL_SLICE, DEVICE_WHOLE, PART_COUNT };

struct reach {
    enum part part; /* POOL_WHOLE also stands for DEVICE_WHOLE */
    unsigned parameter, flags;
    long begin, end;
};

struct split_plan {
    unsigned freedom;
    long iterations;
    struct policy policy;
    struct history *history; /* null unless its class is being learnt */
    double work;             /* a measure of its size */
    int tenths;              /* its class when it was planned */
    long device_iterations;  /* 0 unless it has slices */

    enum part asked;
    struct {
        struct accc_shape shape;
        void *arguments; /* untranslated; the parts differ only in their value parameters */
    } parts[PART_COUNT];
    struct reach *reaches;
    size_t reach_count, reach_capacity;
};

/* The hooks `reach` and `take_answer`. */
void plan_add_reach(struct accc_slice *slice, unsigned parameter, unsigned flags, long begin, long end);
const struct accc_shape *plan_take_answer(const struct accc_kernel *kernel, const void *arguments,
                                          const struct accc_shape *shape, struct accc_slice *slice);
void plan_destroy(struct split_plan *plan);

#endif
