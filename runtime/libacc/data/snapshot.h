/* Copies for mappings that may cover more memory than a construct uses. The extra bytes may be read-only, or in use by
 * other threads, so they must not be written back. libacc therefore keeps a "snapshot" of the bytes that it copied in,
 * and at the end writes back only those that the device has changed. Both functions wait for the channel. Callers hold
 * the device's data lock. */
#ifndef LIBACC_DATA_SNAPSHOT_H
#define LIBACC_DATA_SNAPSHOT_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* Takes the snapshot of a new mapping and copies it to the device. The channel's earlier work must have finished.
 * `is_loose` means that the mapping may run past the program's objects, so the host's bytes are read in a way that
 * cannot fault. */
void snapshot_copy_in(struct channel *channel, struct mapping *mapping, bool is_loose);
void snapshot_copy_out(struct channel *channel, struct mapping *mapping);

#endif
