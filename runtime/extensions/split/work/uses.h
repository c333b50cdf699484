/* Lists the ranges of replicas that each part of a launch reads and writes. */
#ifndef EXTENSIONS_SPLIT_WORK_USES_H
#define EXTENSIONS_SPLIT_WORK_USES_H

#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/work/plan.h"

struct launch_uses {
    const struct device_launch *launch;
    struct replica **replicas; /* for each parameter; null where it points into none */
    bool has_foreign_pointer;  /* a device pointer is in no replica, as one into the kernels' heap is */
    struct use *items;
    size_t count;
};

/* Finds the replica of each parameter. The list of uses starts empty. */
struct launch_uses uses_create(struct split_device *device, const struct device_launch *launch);
void uses_destroy(struct launch_uses *uses);

/* Adds what one part of the plan reaches, on that side. */
void uses_add_part(struct launch_uses *uses, struct split_device *device, enum part part, unsigned side);
double uses_bytes(const struct launch_uses *uses);
/* Whether the two sides' writes have no byte in common. */
bool uses_are_apart(const struct launch_uses *uses);

#endif
