/* Keeps every buffer in an array sorted by address, and the idle ones in a list from oldest to newest. */
#include "runtime/libacc/drivers/opencl/memory/buffers.h"

#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { IDLE_COUNT_LIMIT = 256, GRANULE = 64 << 10, SHARED_GRANULE = 512 };

struct entry {
    struct buffer buffer;
    bool is_idle;
};

struct buffers {
    const struct opencl_context *context;
    size_t idle_byte_limit;

    /* Creating a buffer can take milliseconds, so it holds this lock instead of `lock`, and look-ups can go on
     * meanwhile. Take this one before `lock`. */
    pthread_mutex_t creation_lock;

    uint64_t last_serial;

    pthread_mutex_t lock;
    struct entry **sorted;
    size_t count, capacity, bytes;
    struct entry *idle[IDLE_COUNT_LIMIT];
    size_t idle_count, idle_bytes;
};

struct buffers *buffers_create(const struct opencl_context *context)
{
    const struct opencl_device *device = context->device;
    struct buffers *buffers = memory_allocate(1, sizeof *buffers);
    buffers->context = context;
    /* A simulator can only report a use after free if the buffer is gone. */
    buffers->idle_byte_limit = device->is_simulator ? 0 : device->memory_bytes / (device->has_own_memory ? 4 : 16);
    pthread_mutex_init(&buffers->creation_lock, NULL);
    pthread_mutex_init(&buffers->lock, NULL);

    return buffers;
}

void buffers_destroy(struct buffers *buffers)
{

    for (size_t i = 0; i < buffers->count; i++) {
        buffers->context->backend->release(buffers->context, &buffers->sorted[i]->buffer);
        free(buffers->sorted[i]);
    }
    free(buffers->sorted);
    pthread_mutex_destroy(&buffers->creation_lock);
    pthread_mutex_destroy(&buffers->lock);
    free(buffers);
}

/* ---- With `lock` held ---- */

/* How many buffers start at or before the address. */
static size_t count_up_to(const struct buffers *buffers, uintptr_t address)
{
    size_t low = 0, high = buffers->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (buffers->sorted[middle]->buffer.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct buffers *buffers, struct entry *entry)
{
    const struct buffer *added = &entry->buffer;
    size_t place = count_up_to(buffers, added->address + added->bytes - 1);
    /* A driver that is short of memory may evict buffers to the host and reuse their addresses, which would leave
     * stored pointers dangling. An overlap shows that this has happened. */
    const struct buffer *before = place > 0 ? &buffers->sorted[place - 1]->buffer : NULL;
    if (before && before->address + before->bytes > added->address)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY,
                    "the device has no room for %zu more bytes: its driver moved data that is in use to make some",
                    added->bytes);

    buffers->sorted = memory_grow(buffers->sorted, buffers->count, &buffers->capacity, sizeof *buffers->sorted);
    memmove(buffers->sorted + place + 1, buffers->sorted + place, (buffers->count - place) * sizeof *buffers->sorted);
    buffers->sorted[place] = entry;
    buffers->count++;
    buffers->bytes += added->bytes - added->lead;
}

static void discard(struct buffers *buffers, struct entry *entry)
{
    size_t after = count_up_to(buffers, entry->buffer.address);
    memmove(buffers->sorted + after - 1, buffers->sorted + after, (buffers->count - after) * sizeof *buffers->sorted);
    buffers->count--;
    buffers->bytes -= entry->buffer.bytes - entry->buffer.lead;
    buffers->context->backend->release(buffers->context, &entry->buffer);
    free(entry);
}

static struct entry *remove_idle(struct buffers *buffers, size_t index)
{
    struct entry *entry = buffers->idle[index];
    buffers->idle_count--;
    memmove(buffers->idle + index, buffers->idle + index + 1, (buffers->idle_count - index) * sizeof *buffers->idle);
    buffers->idle_bytes -= entry->buffer.bytes;
    entry->is_idle = false;
    return entry;
}

/* ---- Taking and giving ---- */

/* Takes the smallest idle buffer that is large enough, and at most a quarter too large. Among equals, it takes the most
 * recently used. */
static struct entry *reuse(struct buffers *buffers, size_t bytes)
{
    size_t best = IDLE_COUNT_LIMIT, best_bytes = bytes + bytes / 4;
    pthread_mutex_lock(&buffers->lock);
    for (size_t i = 0; i < buffers->idle_count; i++) {
        size_t size = buffers->idle[i]->buffer.bytes - buffers->idle[i]->buffer.lead;
        if (size >= bytes && size <= best_bytes) {
            best = i;
            best_bytes = size;
        }
    }
    struct entry *entry = best < IDLE_COUNT_LIMIT ? remove_idle(buffers, best) : NULL;
    pthread_mutex_unlock(&buffers->lock);
    return entry;
}

/* Frees idle buffers until `bytes` more fit on the device, and returns whether they do. libacc counts the memory
 * itself, because drivers will grant more than the device has. */
static bool make_room(struct buffers *buffers, size_t bytes)
{
    size_t allowed = buffers->context->device->memory_bytes - bytes;
    pthread_mutex_lock(&buffers->lock);
    while (buffers->bytes > allowed && buffers->idle_count > 0)
        discard(buffers, remove_idle(buffers, 0));
    bool fits = buffers->bytes <= allowed;
    pthread_mutex_unlock(&buffers->lock);
    return fits;
}

/* Returns whether there were any idle buffers. */
static bool discard_all_idle(struct buffers *buffers)
{
    pthread_mutex_lock(&buffers->lock);
    bool had_any = buffers->idle_count > 0;
    while (buffers->idle_count > 0)
        discard(buffers, remove_idle(buffers, buffers->idle_count - 1));
    pthread_mutex_unlock(&buffers->lock);
    return had_any;
}

/* Chooses padding that staggers arrays. A CPU driver starts all large buffers at the same offset in a page. The same
 * element of different arrays would then compete for one set of the L1 cache, and loads would wait for stores to other
 * arrays (4K aliasing). */
static size_t choose_lead(const struct buffers *buffers, size_t bytes)
{
    enum { PAGE_BYTES = 4096, STAGGER_BYTES = 9 * 128 };
    const struct opencl_device *device = buffers->context->device;
    /* OpenCL guarantees only a quarter of the memory in one buffer, so a larger one gets no padding. */
    bool is_staggered =
        !device->limits.is_gpu && !device->is_simulator && !device->is_shared && bytes < device->memory_bytes / 4;
    return is_staggered ? buffers->last_serial * STAGGER_BYTES % PAGE_BYTES : 0;
}

static struct entry *create(struct buffers *buffers, size_t bytes)
{
    size_t lead = choose_lead(buffers, bytes);
    bytes += lead;
    struct entry entry = {.buffer = {.bytes = bytes, .lead = lead, .serial = ++buffers->last_serial}};
    if (!buffers->context->backend->allocate(buffers->context, &entry.buffer))
        return NULL;

    struct entry *kept = memory_copy(&entry, sizeof entry);
    pthread_mutex_lock(&buffers->lock);
    insert(buffers, kept);
    pthread_mutex_unlock(&buffers->lock);
    return kept;
}

struct buffer *buffers_take(struct buffers *buffers, size_t bytes)
{
    const struct opencl_device *device = buffers->context->device;
    if (bytes > device->memory_bytes - GRANULE)
        return NULL;
    if (!device->is_simulator)
        bytes = memory_round_up(bytes, device->is_shared && bytes < GRANULE ? SHARED_GRANULE : GRANULE);

    struct entry *entry = reuse(buffers, bytes);
    if (entry)
        return &entry->buffer;

    pthread_mutex_lock(&buffers->creation_lock);
    if (make_room(buffers, bytes)) {
        entry = create(buffers, bytes);
        if (!entry && discard_all_idle(buffers))
            entry = create(buffers, bytes);
    }
    pthread_mutex_unlock(&buffers->creation_lock);
    return entry ? &entry->buffer : NULL;
}

void buffers_give(struct buffers *buffers, struct buffer *buffer)
{
    struct entry *entry = (struct entry *)buffer;
    buffer->owner = NULL;
    pthread_mutex_lock(&buffers->lock);
    if (buffer->bytes > buffers->idle_byte_limit) {
        discard(buffers, entry);
    } else {
        while (buffers->idle_count == IDLE_COUNT_LIMIT ||
               buffers->idle_bytes + buffer->bytes > buffers->idle_byte_limit)
            discard(buffers, remove_idle(buffers, 0));
        entry->is_idle = true;
        buffers->idle[buffers->idle_count++] = entry;
        buffers->idle_bytes += buffer->bytes;
    }
    pthread_mutex_unlock(&buffers->lock);
}

struct buffer *buffers_find(struct buffers *buffers, uintptr_t address)
{
    struct buffer *found = NULL;
    pthread_mutex_lock(&buffers->lock);
    /* The loop may need a second step, since an idle buffer may start exactly where a taken one ends. */
    for (size_t place = count_up_to(buffers, address); place > 0 && !found; place--) {
        struct entry *entry = buffers->sorted[place - 1];
        if (address - entry->buffer.address > entry->buffer.bytes)
            break;
        if (!entry->is_idle)
            found = &entry->buffer;
    }
    pthread_mutex_unlock(&buffers->lock);
    return found;
}
