/* A slab allocator. A slab is a buffer cut into equal slots whose size is a power of two, and each small allocation
 * takes one slot. The host cannot keep a free list inside device memory, so each slab lists its free slots in host
 * memory. An empty slab gives its buffer back, unless it is the only slab of its size with free slots. */
#include "runtime/libacc/drivers/opencl/memory/allocator.h"

#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    SMALLEST_SLOT = 64,
    CLASS_COUNT = 13,
    LARGEST_SLOT = SMALLEST_SLOT << (CLASS_COUNT - 1),
    SLAB_BYTES = 2 << 20,
};

_Static_assert(SLAB_BYTES / SMALLEST_SLOT <= UINT16_MAX, "a slot's number fits in 16 bits");

struct slab {
    struct slab *prev, *next; /* utlist's names */
    struct buffer *buffer;
    size_t slot_count, free_count;
    uint16_t free_slots[];
};

struct size_class {
    struct slab *with_room, *full;
};

struct allocator {
    struct buffers *buffers;
    size_t largest_shared;
    pthread_mutex_t lock;
    struct size_class classes[CLASS_COUNT];
};

struct allocator *allocator_create(struct buffers *buffers, bool shares_buffers)
{
    struct allocator *allocator = memory_allocate(1, sizeof *allocator);
    allocator->buffers = buffers;
    allocator->largest_shared = shares_buffers ? LARGEST_SLOT : 0;
    pthread_mutex_init(&allocator->lock, NULL);
    return allocator;
}

static void free_slabs(struct slab *slab)
{
    while (slab) {
        struct slab *next = slab->next;
        free(slab);
        slab = next;
    }
}

void allocator_destroy(struct allocator *allocator)
{
    for (int i = 0; i < CLASS_COUNT; i++) {
        free_slabs(allocator->classes[i].with_room);
        free_slabs(allocator->classes[i].full);
    }
    pthread_mutex_destroy(&allocator->lock);
    free(allocator);
}

static int class_of(size_t bytes)
{
    int index = 0;
    while ((size_t)SMALLEST_SLOT << index < bytes)
        index++;
    return index;
}

static void add_slab(struct allocator *allocator, struct size_class *class, size_t slot_bytes)
{
    struct buffer *buffer = buffers_take(allocator->buffers, SLAB_BYTES);
    if (!buffer)
        return;
    size_t count = SLAB_BYTES / slot_bytes;
    struct slab *slab = memory_allocate(1, sizeof *slab + count * sizeof *slab->free_slots);
    slab->buffer = buffer;
    slab->slot_count = slab->free_count = count;
    for (size_t i = 0; i < count; i++)
        slab->free_slots[i] = count - 1 - i;
    buffer->owner = slab;
    DL_PREPEND(class->with_room, slab);
}

static uintptr_t take_slot(struct allocator *allocator, int index)
{
    struct size_class *class = &allocator->classes[index];
    size_t slot_bytes = (size_t)SMALLEST_SLOT << index;
    if (!class->with_room)
        add_slab(allocator, class, slot_bytes);
    struct slab *slab = class->with_room;
    if (!slab)
        return 0;

    size_t slot = slab->free_slots[--slab->free_count];
    if (slab->free_count == 0) {
        DL_DELETE(class->with_room, slab);
        DL_PREPEND(class->full, slab);
    }
    return slab->buffer->address + slot * slot_bytes;
}

static void give_slot(struct allocator *allocator, int index, struct slab *slab, uintptr_t address)
{
    struct size_class *class = &allocator->classes[index];
    if (slab->free_count == 0) {
        DL_DELETE(class->full, slab);
        DL_PREPEND(class->with_room, slab);
    }
    slab->free_slots[slab->free_count++] = (address - slab->buffer->address) / ((size_t)SMALLEST_SLOT << index);
    if (slab->free_count == slab->slot_count && class->with_room->next) {
        DL_DELETE(class->with_room, slab);
        buffers_give(allocator->buffers, slab->buffer);
        free(slab);
    }
}

uintptr_t allocator_take(struct allocator *allocator, size_t bytes)
{
    if (bytes > allocator->largest_shared) {
        const struct buffer *buffer = buffers_take(allocator->buffers, bytes);
        return buffer ? buffer->address + buffer->lead : 0;
    }
    pthread_mutex_lock(&allocator->lock);
    uintptr_t address = take_slot(allocator, class_of(bytes));
    pthread_mutex_unlock(&allocator->lock);
    return address;
}

void allocator_give(struct allocator *allocator, uintptr_t address, size_t bytes)
{
    struct buffer *buffer = buffers_find(allocator->buffers, address);
    if (!buffer)
        error_fatal(NULL, ERROR_INVALID_ARGUMENT, "%p is not allocated device memory", (void *)address);
    if (!buffer->owner) {
        buffers_give(allocator->buffers, buffer);
        return;
    }
    pthread_mutex_lock(&allocator->lock);
    give_slot(allocator, class_of(bytes), buffer->owner, address);
    pthread_mutex_unlock(&allocator->lock);
}
