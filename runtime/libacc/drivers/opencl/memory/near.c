/* The slots are one page of pinned memory, allocated on first use. Bit masks record which are free and which are
 * unwritten. */
#include "runtime/libacc/drivers/opencl/memory/near.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/memory/pinned.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLOT_BYTES = 64, SLOT_COUNT = 64, ALL_BYTES = SLOT_BYTES * SLOT_COUNT };

struct near_memory {
    const struct opencl_context *context;
    atomic_uintptr_t start; /* 0 until there is a page */

    pthread_mutex_t lock;
    struct pinned page;
    uint64_t free_slots, unwritten_slots;
};

/* On NVIDIA, pinned memory has the same address on the host and the device. A CPU device's kernels run in this
 * process. */
static bool reaches_host(const struct opencl_device *device)
{
    return device->has_ptx || (!device->limits.is_gpu && !device->is_simulator);
}

struct near_memory *near_create(const struct opencl_context *context)
{
    struct near_memory *near = memory_allocate(1, sizeof *near);
    near->context = context;
    near->free_slots = reaches_host(context->device) ? UINT64_MAX : 0;
    pthread_mutex_init(&near->lock, NULL);
    return near;
}

void near_destroy(struct near_memory *near)
{
    pinned_free(&near->page, near->context);
    pthread_mutex_destroy(&near->lock);
    free(near);
}

void *near_take(struct near_memory *near, size_t bytes)
{
    char *address = NULL;
    pthread_mutex_lock(&near->lock);
    if (bytes <= SLOT_BYTES && near->free_slots && pinned_reserve(&near->page, near->context, ALL_BYTES)) {
        size_t slot = (size_t)__builtin_ctzll(near->free_slots);
        near->free_slots &= ~(UINT64_C(1) << slot);
        near->unwritten_slots |= UINT64_C(1) << slot;
        atomic_store(&near->start, (uintptr_t)near->page.memory);
        address = near->page.memory + slot * SLOT_BYTES;
    }
    pthread_mutex_unlock(&near->lock);
    return address;
}

static uint64_t slot_bit(const struct near_memory *near, uintptr_t address)
{
    return UINT64_C(1) << (address - atomic_load(&near->start)) / SLOT_BYTES;
}

void near_give(struct near_memory *near, uintptr_t address)
{
    pthread_mutex_lock(&near->lock);
    near->free_slots |= slot_bit(near, address);
    pthread_mutex_unlock(&near->lock);
}

bool near_contains(const struct near_memory *near, uintptr_t address)
{
    uintptr_t start = atomic_load(&near->start);
    return start && address - start < ALL_BYTES;
}

bool near_note_write(struct near_memory *near, uintptr_t address)
{
    pthread_mutex_lock(&near->lock);
    bool is_first = near->unwritten_slots & slot_bit(near, address);
    near->unwritten_slots &= ~slot_bit(near, address);
    pthread_mutex_unlock(&near->lock);
    return is_first;
}
