/* A CPU device: the handle of its description, its context, and each of its streams. */
#ifndef LIBACC_CPU_CONTEXT_H
#define LIBACC_CPU_CONTEXT_H

#include "runtime/libacc/cpu/driver.h"

struct cpu_context {
    struct device_description description;
    enum cpu_device kind;
    struct pool *part_pool; /* null unless it is a part */
};

static inline const struct cpu_context *cpu_context_of(const void *handle)
{
    return handle;
}

/* ---- parts.c: the driver's operations of the same names ---- */

struct partition_offer cpu_offer(const struct device_description *device);
size_t cpu_divide(const struct device_description *device, const struct partition *partition,
                  const struct device_description **parts, struct partition_text *reason);
void cpu_release_part(const struct device_description *part);

#endif
