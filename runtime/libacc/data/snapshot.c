/* Takes snapshots, and compares the device's bytes with them to find what to write back. */
#include "runtime/libacc/data/snapshot.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/readable.h"

#include <stdlib.h>
#include <string.h>

static char *allocate(const struct channel *channel, const struct mapping *mapping)
{
    char *bytes = memory_try_bulk(mapping->host.bytes);
    if (!bytes)
        error_fatal(channel->site, ERROR_OUT_OF_MEMORY,
                    "no host memory is left for a copy of '%s'\n  note: name it in a data clause, which needs none",
                    mapping->name);
    return bytes;
}

void snapshot_copy_in(struct channel *channel, struct mapping *mapping, bool is_loose)
{
    mapping->snapshot = allocate(channel, mapping);
    if (!is_loose)
        memcpy(mapping->snapshot, mapping->host.start, mapping->host.bytes);
    else if (!readable_copy(mapping->snapshot, mapping->host))
        error_fatal(channel->site, ERROR_INVALID_DATA_SECTION,
                    "the section '%s' that was inferred cannot be read\n  note: give its bounds in a data clause",
                    mapping->name);
    channel_copy_in(channel, mapping->device.start, mapping->snapshot, mapping->host.bytes);
    channel_close_and_wait(channel);
    if (check_is_on())
        hooks.check->mapping_copied(channel, mapping, mapping->host);
}

/* Inlined for each size of unit, so that a comparison is one instruction. */
__attribute__((always_inline)) static inline void store_units(struct range host, const char *before, const char *after,
                                                              size_t unit)
{
    for (size_t at = 0; at < host.bytes; at += unit)
        if (memcmp(after + at, before + at, unit) != 0)
            memcpy(host.start + at, after + at, unit);
}

static void store_changes(const struct mapping *mapping, const char *after)
{
    size_t grain = mapping->grain | mapping->host.bytes | (uintptr_t)mapping->host.start;
    if (grain % sizeof(uint64_t) == 0)
        store_units(mapping->host, mapping->snapshot, after, sizeof(uint64_t));
    else if (grain % sizeof(uint32_t) == 0)
        store_units(mapping->host, mapping->snapshot, after, sizeof(uint32_t));
    else
        store_units(mapping->host, mapping->snapshot, after, 1);
}

void snapshot_copy_out(struct channel *channel, struct mapping *mapping)
{
    char *after = allocate(channel, mapping);
    channel_copy_out(channel, after, mapping->device.start, mapping->host.bytes);
    channel_close_and_wait(channel);
    for (size_t i = 0; i < mapping->attachment_count; i++) {
        size_t at = (size_t)((char *)mapping->attachments[i].pointer - mapping->host.start);
        if (mapping->attachments[i].count > 0)
            memcpy(after + at, mapping->snapshot + at, sizeof(void *));
    }
    store_changes(mapping, after);
    free(after);
}
