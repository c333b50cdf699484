/* Records what a driver allocates. */
#include "runtime/libacc/devices/heap.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

struct block {
    struct range range;
    enum heap_owner owner;
};

static void *record(struct heap *heap, void *address, size_t bytes, enum heap_owner owner)
{
    struct block *block = memory_copy(&(struct block){{address, bytes}, owner}, sizeof *block);
    pthread_mutex_lock(&heap->lock);
    range_set_add(&heap->blocks, &block->range);
    pthread_mutex_unlock(&heap->lock);
    atomic_fetch_add(&heap->used_bytes, bytes);
    return address;
}

void *heap_allocate(struct device *device, size_t bytes, enum heap_owner owner)
{
    void *address = device->driver->allocate(device->context, bytes);
    return address ? record(&device->heap, address, bytes, owner) : NULL;
}

void *heap_allocate_near(struct device *device, size_t bytes)
{
    void *address = device->driver->allocate_near ? device->driver->allocate_near(device->context, bytes) : NULL;
    return address ? record(&device->heap, address, bytes, HEAP_RUNTIME) : NULL;
}

void heap_release(struct device *device, void *address)
{
    struct heap *heap = &device->heap;
    pthread_mutex_lock(&heap->lock);
    struct range *range = range_set_find(&heap->blocks, address, 1);
    range_set_remove(&heap->blocks, range);
    pthread_mutex_unlock(&heap->lock);

    device->driver->release(device->context, range->start, range->bytes);
    atomic_fetch_sub(&heap->used_bytes, range->bytes);
    free(range);
}

void heap_release_all(struct device *device)
{
    for (struct range *range; (range = range_set_any(&device->heap.blocks));)
        heap_release(device, range->start);
}

static struct block find_block(struct heap *heap, const void *address)
{
    pthread_mutex_lock(&heap->lock);
    const struct block *found = (const struct block *)range_set_find(&heap->blocks, address, 1);
    struct block block = found ? *found : (struct block){0};
    pthread_mutex_unlock(&heap->lock);
    return block;
}

bool heap_is_users(struct device *device, const void *address)
{
    struct block block = find_block(&device->heap, address);
    return block.owner == HEAP_USER && block.range.start == address;
}

struct range heap_find(struct device *device, const void *address)
{
    return find_block(&device->heap, address).range;
}

void heap_require_room(struct device *device, const struct accc_site *site, const void *address, size_t bytes)
{
    struct range block = heap_find(device, address);
    if (block.start && !range_contains(block, address, bytes))
        error_fatal(site, ERROR_INVALID_ARGUMENT, "the device memory at %s runs past its allocation, %s",
                    range_text((struct range){(char *)address, bytes}).text, range_text(block).text);
}

size_t heap_free_bytes(const struct device *device)
{
    size_t total = device->description->memory_bytes, used = atomic_load(&device->heap.used_bytes);
    return used < total ? total - used : 0;
}
