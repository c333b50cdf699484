/* Blocks are the allocations of device memory that hold mappings. Usually each mapping has a block to itself. But a
 * kernel reaches a whole array or struct through one address. So if an object is mapped in several parts, the parts are
 * moved into one "joint" block, in which they are as far apart as they are on the host. Callers hold the device's data
 * lock. */
#ifndef LIBACC_DATA_BLOCKS_H
#define LIBACC_DATA_BLOCKS_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

struct block {
    struct range allocation;
    struct range host; /* the host addresses that correspond to `allocation`, byte for byte */
    size_t references;
    queue_mask users; /* queues that may still use mappings that have left this block */
    bool is_joint;
    struct block *prev, *next; /* in the present table's list of joint blocks */
};

/* Finds room for a new mapping, and adds a reference to the block. It uses a joint block that already covers `host`, or
 * else allocates a new block. `base` is the host address that a kernel may assume to be aligned. For `may_be_near`, see
 * channel_allocate. */
struct block *block_for(struct channel *channel, const char *name, struct range host, const void *base,
                        bool may_be_near);
/* Allocates a joint block that covers `host`. The block has no references yet. */
struct block *block_create_joint(struct channel *channel, const char *name, struct range host);
/* Gives up a reference; the last frees the memory. Does nothing for null. */
void block_release(struct channel *channel, struct block *block);

static inline char *block_translate(const struct block *block, const void *host)
{
    return block->allocation.start + ((uintptr_t)host - (uintptr_t)block->host.start);
}

/* Removes all mappings of a device that is stopping. It does not free their device memory, which heap_release_all
 * does. */
void blocks_forget_all(struct present_table *table);

#endif
