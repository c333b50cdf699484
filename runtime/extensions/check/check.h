/* The checker of -acc=check, which starts when an object registers with it. docs/checking.md says what it finds.
 *
 * A checked launch first runs the kernel's reference (run.h) on shadows of the device's memory (shadow.h), which tests
 * each access (access.c, dependence.h) against the loops around it and against what has happened to the data
 * (history.h). Then the kernel itself runs, and what the two wrote is compared (compare.h). */
#ifndef EXTENSIONS_CHECK_CHECK_H
#define EXTENSIONS_CHECK_CHECK_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* The hooks of the same names. */
void check_mapping_created(struct channel *channel, struct mapping *mapping, unsigned map_flags);
void check_mapping_copied(struct channel *channel, struct mapping *mapping, struct range host);
bool check_shares(const struct device *device, const void *address);

#endif
