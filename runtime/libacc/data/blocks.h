/* The device memory behind mappings. A mapping usually has a block to itself. A kernel reaches an array or a struct
 * through one address, so where that is mapped in parts, the parts move into a joint block that keeps the host's
 * distances between them. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_BLOCKS_H
#define LIBACC_DATA_BLOCKS_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

struct block {
    struct range allocation;
    struct range host; /* the addresses that it stands for, byte for byte */
    size_t references;
    queue_mask users; /* of the mappings that have left it */
    bool is_joint;
    struct block *prev, *next; /* among the table's joint blocks */
};

/* Room for a new mapping, with a reference: in a joint block that spans it, or else in a new block. `base` is the
 * address that a kernel may take to be aligned. `may_be_near` is as for channel_allocate. */
struct block *block_for(struct channel *channel, const char *name, struct range host, const void *base,
                        bool may_be_near);
/* It has no references yet. */
struct block *block_create_joint(struct channel *channel, const char *name, struct range host);
/* Gives up a reference; the last frees the memory. Does nothing for null. */
void block_release(struct channel *channel, struct block *block);

static inline char *block_translate(const struct block *block, const void *host)
{
    return block->allocation.start + ((uintptr_t)host - (uintptr_t)block->host.start);
}

/* Empties the table of a device that is stopping, and leaves the device's memory for its heap to free. */
void blocks_forget_all(struct present_table *table);

#endif
