/* What a launch's parts do with replicas. */
#ifndef EXTENSIONS_SPLIT_WORK_USES_H
#define EXTENSIONS_SPLIT_WORK_USES_H

#include "runtime/extensions/split/memory/turn.h"
#include "runtime/extensions/split/work/plan.h"

struct launch_uses {
    const struct device_launch *launch;
    struct replica **replicas; /* for each parameter; null where it points into none */
    bool has_foreign_pointer;  /* into device memory that is no allocation, such as the kernels' heap */
    struct use *items;
    size_t count;
};

/* Finds the replicas. The list starts empty. */
struct launch_uses uses_create(struct split_device *device, const struct device_launch *launch);
void uses_destroy(struct launch_uses *uses);

/* Adds what one part of the plan reaches, on that side. */
void uses_add_part(struct launch_uses *uses, struct split_device *device, enum part part, unsigned side);
double uses_bytes(const struct launch_uses *uses);
/* Whether the two sides' writes have no byte in common. */
bool uses_are_apart(const struct launch_uses *uses);

#endif
