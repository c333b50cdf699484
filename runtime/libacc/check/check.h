/* What the rest of libacc tells the checker of -acc=check. docs/checking.md says what it finds.
 *
 * A checked launch first runs the kernel's reference (run.h) on shadows of the device's memory (shadow.h), which tests
 * each access (access.c, dependence.h) against the loops around it and against what has happened to the data
 * (history.h). Then the kernel itself runs, and what the two wrote is compared (compare.h). */
#ifndef LIBACC_CHECK_CHECK_H
#define LIBACC_CHECK_CHECK_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

extern atomic_bool check_has_modules;

/* The functions below are called only if this is true. */
static inline bool check_is_on(void)
{
    /* Relaxed: a module's constructor happens before its regions. */
    return atomic_load_explicit(&check_has_modules, memory_order_relaxed);
}

/* These two are called with the data lock, and wait for the channel. */
void check_mapping_created(struct channel *channel, struct mapping *mapping, unsigned map_flags);
/* After a copy, in either direction, between that range of the host and its place in the mapping. */
void check_mapping_copied(struct channel *channel, struct mapping *mapping, struct range host);

/* In place of managed_launch. A kernel that has a reference has finished when this returns. */
void check_launch(struct channel *channel, struct device_launch *launch);

/* Whether the device's kernels may use the host's memory, where no data clause gives them a copy. */
bool check_reaches_host(const struct device *device);

#endif
