/* For mappings that may hold more than a construct uses. The host's bytes are read in a way that cannot fault, and only
 * those that the device has changed are written back, so the rest may be read-only, or in use by other threads. Both
 * functions wait for the channel. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_SNAPSHOT_H
#define LIBACC_DATA_SNAPSHOT_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* Fills a new mapping, and gives it its snapshot. The channel's earlier work must have finished. `is_loose`: the
 * mapping may run past the program's objects. */
void snapshot_copy_in(struct channel *channel, struct mapping *mapping, bool is_loose);
void snapshot_copy_out(struct channel *channel, struct mapping *mapping);

#endif
