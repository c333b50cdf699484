/* The run-time checker of -acc=check. It starts when an object file registers with it. docs/checking.md says what it
 * finds.
 *
 * For each launch, the checker first runs the kernel's reference, a sequential version that reports every access
 * (run.h). The reference works on a private copy of the device's memory (shadow.h). Each access (access.c) is tested
 * for dependences between iterations (dependence.h), and for stale or unwritten data (history.h). Then the real kernel
 * runs, and its results are compared with the reference's (compare.h). */
#ifndef EXTENSIONS_CHECK_CHECK_H
#define EXTENSIONS_CHECK_CHECK_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* These implement the check hooks in libacc's base/hooks.h. */
void check_mapping_created(struct channel *channel, struct mapping *mapping, unsigned map_flags);
void check_mapping_copied(struct channel *channel, struct mapping *mapping, struct range host);
bool check_shares(const struct device *device, const void *address);

#endif
