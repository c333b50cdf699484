/* Moves mappings between blocks. That is rare, so it simply waits until the device is idle. */
#include "runtime/libacc/launch/gather.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/blocks.h"
#include "runtime/libacc/devices/state.h"

#include <sched.h>
#include <stdlib.h>

struct loan {
    struct range host;
    struct block *home; /* the block to return to, which the loan holds a reference on; or null */
    char *home_address;
    uintptr_t displacement;
    bool was_reserved;
};

struct group {
    struct mapping **mappings;
    size_t count, capacity;
};

static void group_add(struct group *group, struct mapping *mapping)
{
    group->mappings = memory_grow(group->mappings, group->count, &group->capacity, sizeof *group->mappings);
    group->mappings[group->count++] = mapping;
}

static bool are_together(const struct mapping *a, const struct mapping *b)
{
    return a->block == b->block && mapping_translate(a, b->host.start) == b->device.start;
}

/* Waits until all launches and queues are done, and returns a synchronous channel for the moves. */
static struct channel wait_until_idle(struct channel *launch)
{
    struct channel channel = {.device = launch->device, .site = launch->site};
    channel_close(launch);
    while (atomic_load(&channel.device->present->launches) > 0)
        sched_yield();
    channel_await(&channel, channel.device, QUEUE_MASK_ALL, true);
    return channel;
}

/* Moves a mapping's data to another block, and updates the pointers that are attached to it. The caller must release
 * the mapping's reference to its old block. */
static void move(struct channel *channel, struct mapping *mapping, struct block *block, char *address)
{
    char *old_start = mapping->device.start;
    channel_copy_within(channel, address, old_start, mapping->device.bytes);
    present_move(channel->device->present, mapping, address);
    mapping->block = block;
    struct pointer_writer writer = {.channel = channel};
    attach_follow(&writer, mapping, old_start);
    pointer_writer_close(&writer);
}

/* Whether a kernel may have stored the mapping's device address in memory, where libacc cannot update it. */
static bool may_be_stored(const struct present_table *table, const struct mapping *mapping)
{
    return mapping->created_turn <= (mapping->is_target ? table->stored_turn : table->addressed_turn);
}

static void move_in(struct gathering *gathering, struct channel *channel, const char *name, struct mapping *mapping,
                    struct block *block)
{
    struct present_table *table = channel->device->present;
    if (may_be_stored(table, mapping) && (gathering->pointer_use & ACCC_LOADS_POINTERS))
        error_fatal(channel->site, ERROR_PARTLY_PRESENT,
                    "'%s' is present in several parts, which cannot be moved together because kernels have stored "
                    "pointers that may lead into them\n"
                    "%s: note: '%s' is one part, mapped here; map all of it in one clause",
                    name, error_site_text(&mapping->site).text, mapping->name);
    char *address = block_translate(block, mapping->host.start);
    struct loan loan = {mapping->host, mapping->block, mapping->device.start,
                        (uintptr_t)address - (uintptr_t)mapping->device.start, mapping->is_reserved};
    block->references++;
    move(channel, mapping, block, address);
    if (loan.home && !mapping->is_exposed && !may_be_stored(table, mapping)) {
        block_release(channel, loan.home);
        return;
    }
    if (!loan.was_reserved)
        present_reserve(table, mapping);
    gathering->loans = memory_grow(gathering->loans, gathering->loan_count, &gathering->loan_capacity, sizeof loan);
    gathering->loans[gathering->loan_count++] = loan;
}

/* Adds every mapping that shares a joint block with one of the group. Some earlier kernel needed those together, so
 * they must move together. */
static void add_companions(const struct present_table *table, struct group *group)
{
    for (size_t i = 0, count = group->count; i < count; i++) {
        const struct block *block = group->mappings[i]->block;
        if (!block || !block->is_joint || (i > 0 && group->mappings[i - 1]->block == block))
            continue;
        FOR_EACH_MAPPING (other, table, block->host)
            if (other->block == block)
                group_add(group, other);
    }
}

static struct block *choose_block(struct channel *channel, const char *name, const struct group *group)
{
    struct range hull = {0};
    for (size_t i = 0; i < group->count; i++)
        hull = range_hull(hull, group->mappings[i]->host);
    for (size_t i = 0; i < group->count; i++) {
        struct block *block = group->mappings[i]->block;
        if (block && block->is_joint && range_contains(block->host, hull.start, hull.bytes))
            return block;
    }
    if (hull.bytes > channel->device->description->memory_bytes)
        error_fatal(channel->site, ERROR_OUT_OF_MEMORY,
                    "'%s' may lead into several mappings, which span %zu bytes and so cannot share a block on the "
                    "device\n  note: name the one section that this construct uses in a present clause",
                    name, hull.bytes);
    return block_create_joint(channel, name, hull);
}

/* Moves a group's mappings into one block, and returns the first. It frees the group, which may list a mapping
 * twice. */
static struct mapping *join(struct gathering *gathering, const char *name, struct group group)
{
    struct mapping *first = group.count ? group.mappings[0] : NULL;
    bool is_together = true;
    for (size_t i = 1; i < group.count; i++)
        is_together &= are_together(first, group.mappings[i]);
    if (!is_together) {
        struct channel channel = wait_until_idle(gathering->channel);
        add_companions(channel.device->present, &group);
        struct block *block = choose_block(&channel, name, &group);
        for (size_t i = 0; i < group.count; i++)
            if (group.mappings[i]->block != block)
                move_in(gathering, &channel, name, group.mappings[i], block);
        channel_close(&channel);
    }
    for (size_t i = 0; i < group.count; i++)
        group.mappings[i]->users |= queue_bit(gathering->channel->queue);
    free(group.mappings);
    return first;
}

struct mapping *gather_range(struct gathering *gathering, const char *name, struct range range)
{
    struct present_table *table = gathering->channel->device->present;
    struct mapping *any = present_find_often(table, range.start, range.bytes);
    if (!any || range_contains(any->host, range.start, range.bytes))
        return any;
    struct group group = {0};
    FOR_EACH_MAPPING (mapping, table, range)
        group_add(&group, mapping);
    return join(gathering, name, group);
}

/* The pointer of a one-based array may point into the array before it, and then either array could be meant. So this
 * gathers both the mappings that have the pointer as an alias and the one that it points into. */
struct mapping *gather_target(struct gathering *gathering, const char *name, const void *pointer)
{
    struct present_table *table = gathering->channel->device->present;
    struct mapping *around = present_find_often(table, pointer, 1);
    const struct alias *aliases = present_find_aliases(table, pointer);
    if (!aliases || (aliases->mapping == around && !aliases->next))
        return around;
    struct group group = {0};
    for (const struct alias *alias = aliases; alias; alias = alias->next)
        group_add(&group, alias->mapping);
    if (around)
        group_add(&group, around);
    return join(gathering, name, group);
}

static void gather_sections(void *context, const void *base)
{
    struct gathering *gathering = context;
    struct group group = {0};
    const struct alias *first = present_find_aliases(gathering->channel->device->present, base);
    const char *name = first->mapping->name;
    for (const struct alias *alias = first; alias; alias = alias->next)
        group_add(&group, alias->mapping);
    struct pointer_writer writer = {.channel = gathering->channel};
    attach_all_to(&writer, join(gathering, name, group), base);
    pointer_writer_close(&writer);
}

void gather_attached(struct gathering *gathering)
{
    if (gathering->pointer_use & ACCC_LOADS_POINTERS)
        present_for_each_divided(gathering->channel->device->present, gather_sections, gathering);
}

void gather_pair(struct gathering *gathering, const char *name, struct mapping *first, struct mapping *second)
{
    struct range hull = range_hull(first->host, second->host);
    if (are_together(first, second) || hull.bytes > gathering->channel->device->description->memory_bytes ||
        !range_is_mapped(hull))
        return;
    struct group group = {0};
    group_add(&group, first);
    group_add(&group, second);
    join(gathering, name, group);
}

uintptr_t gather_displacement(const struct gathering *gathering, const void *address)
{
    uintptr_t total = 0;
    for (const struct loan *loan = gathering->loans; loan < gathering->loans + gathering->loan_count; loan++)
        if (range_contains((struct range){loan->home_address, loan->host.bytes}, (const char *)address + total, 1))
            total += loan->displacement;
    return total;
}

void gather_return(struct gathering *gathering)
{
    struct channel channel = wait_until_idle(gathering->channel);
    struct present_table *table = channel.device->present;
    for (size_t i = gathering->loan_count; i-- > 0;) {
        const struct loan *loan = &gathering->loans[i];
        struct mapping *mapping = present_find(table, loan->host.start, loan->host.bytes);
        /* Another thread's construct may have ended the mapping in the meantime. */
        if (!mapping || !mapping->is_reserved || mapping->host.bytes != loan->host.bytes) {
            block_release(&channel, loan->home);
            continue;
        }
        struct block *borrowed = mapping->block;
        move(&channel, mapping, loan->home, loan->home_address);
        block_release(&channel, borrowed);
        if (!loan->was_reserved)
            present_unreserve(table, mapping);
    }
    channel_close(&channel);
    free(gathering->loans);
}
