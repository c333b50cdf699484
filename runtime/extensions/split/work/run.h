/* Runs a launch where it has been decided that it should. */
#ifndef EXTENSIONS_SPLIT_WORK_RUN_H
#define EXTENSIONS_SPLIT_WORK_RUN_H

#include "runtime/extensions/split/work/learning.h"
#include "runtime/extensions/split/work/uses.h"

struct run {
    struct split_stream *stream;
    const struct device_launch *launch;
    struct launch_uses uses; /* of the parts that are to run */
    bool waits_for_device;   /* though it has no slice for the pool */
    unsigned held;           /* the sides that it has from the scheduler, and may give back early */
    struct outcome outcome;
};

void run_on_pool(struct run *run);
void run_on_device(struct run *run);
void run_in_slices(struct run *run);
/* For a kernel with no plan, which may reach anything. `history` may be null. */
void run_unbounded(struct run *run, struct history *history);

#endif
