/* Runs a launch on the side or sides that placement.c has chosen. */
#ifndef EXTENSIONS_SPLIT_WORK_RUN_H
#define EXTENSIONS_SPLIT_WORK_RUN_H

#include "runtime/extensions/split/work/learning.h"
#include "runtime/extensions/split/work/uses.h"

struct run {
    struct split_stream *stream;
    const struct device_launch *launch;
    struct launch_uses uses; /* of the parts that are to run */
    bool waits_for_device;   /* wait for the device even if the pool has no slice */
    unsigned held;           /* the sides that it has from the scheduler, and may give back early */
    struct outcome outcome;
};

void run_on_pool(struct run *run);
void run_on_device(struct run *run);
void run_in_slices(struct run *run);
/* Runs on the device a kernel that may reach any data, such as one with no plan. `history` may be null. */
void run_unbounded(struct run *run, struct history *history);

#endif
