/* Allocates blocks, and counts the mappings in each. */
#include "runtime/libacc/data/blocks.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdalign.h>
#include <stdlib.h>
#include <utlist.h>

static struct block *create(struct channel *channel, const char *name, struct range host, size_t padding, bool may_be_near)
{
    struct block *block = memory_allocate(1, sizeof *block);
    block->host = range_between((uintptr_t)host.start - padding, range_end(host));
    block->allocation =
        (struct range){channel_allocate(channel, name, block->host.bytes, may_be_near), block->host.bytes};
    return block;
}

struct block *block_create_joint(struct channel *channel, const char *name, struct range host)
{
    struct block *block = create(channel, name, host, (uintptr_t)host.start % CACHE_LINE, false);
    block->is_joint = true;
    DL_PREPEND(channel->device->present->joint_blocks, block);
    return block;
}

/* A new block is padded at its start so that the device's copy of `base` is aligned as well as a kernel may assume the
 * host's to be, and to a cache line where possible. Most arrays need no padding and so fill their allocation exactly,
 * which lets AddressSanitizer catch an overrun at either end. */
struct block *block_for(struct channel *channel, const char *name, struct range host, const void *base,
                        bool may_be_near)
{
    struct block *block = channel->device->present->joint_blocks;
    while (block && !range_contains(block->host, host.start, host.bytes))
        block = block->next;
    if (block) {
        /* Other queues may still be working on an earlier mapping that occupied this part of the block. */
        channel_await(&(struct channel){.site = channel->site}, channel->device,
                      block->users & ~queue_bit(channel->queue), true);
        block->users &= queue_bit(channel->queue);
    } else {
        uintptr_t aligned_base = (uintptr_t)base / alignof(max_align_t) * alignof(max_align_t);
        block = create(channel, name, host, ((uintptr_t)host.start - aligned_base) % CACHE_LINE, may_be_near);
    }
    block->references++;
    return block;
}

static void destroy(struct present_table *table, struct block *block)
{
    if (block->is_joint)
        DL_DELETE(table->joint_blocks, block);
    free(block);
}

void block_release(struct channel *channel, struct block *block)
{
    if (!block)
        return;
    if (--block->references > 0) {
        block->users |= queue_bit(channel->queue);
        return;
    }
    if (block->users)
        channel_await(channel, channel->device, block->users, true);
    channel_release(channel, block->allocation.start, block->allocation.bytes);
    destroy(channel->device->present, block);
}

void blocks_forget_all(struct present_table *table)
{
    for (struct mapping *mapping; (mapping = (struct mapping *)range_set_any(&table->by_host));) {
        if (mapping->block && --mapping->block->references == 0)
            destroy(table, mapping->block);
        present_remove(table, mapping);
    }
}
