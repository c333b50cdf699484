/* Implements shadow memory: finds which area an address belongs to, and keeps the copies of its chunks. */
#include "runtime/extensions/check/shadow.h"

#include "runtime/extensions/check/history.h"
#include "runtime/extensions/check/peek.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SHIFT = 3 };

/* ---- Areas ---- */

static void free_chunk(struct chunk *chunk, const struct area *area)
{
    if (!chunk)
        return;
    if (!area_is_private(area))
        free(chunk->data);
    free(chunk->before);
    free(chunk->flaws);
    free(chunk->reads);
    free(chunk->writes);
    free(chunk->rivals);
    free(chunk->marks);
    free(chunk);
}

void shadow_remove(struct shadow *shadow, struct area *area)
{
    range_set_remove(&shadow->set, &area->range);
    *area->link = area->next;
    if (area->next)
        area->next->link = area->link;
    for (size_t i = 0; i < area_chunk_count(area); i++)
        free_chunk(area->chunks[i], area);
    if (area->kind == AREA_HEAP)
        free(area->range.start);
    free(area);
    shadow->generation++;
}

struct area *shadow_add(struct shadow *shadow, struct range range, enum area_kind kind)
{
    for (struct range *old; (old = range_set_find(&shadow->set, range.start, range.bytes));)
        shadow_remove(shadow, (struct area *)old);
    struct area *area = memory_allocate(1, sizeof *area + (range.bytes / CHUNK_BYTES + 1) * sizeof(struct chunk *));
    *area = (struct area){.range = range, .kind = kind, .next = shadow->areas, .link = &shadow->areas};
    if (area->next)
        area->next->link = &area->next;
    range_set_add(&shadow->set, &area->range);
    return shadow->areas = area;
}

static struct area *add_device_area(struct shadow *shadow, const void *address)
{
    struct device *device = shadow->device;
    struct range block = heap_find(device, address);
    pthread_mutex_lock(&device->data_lock);
    struct mapping *mapping = present_find_by_device(device->present, address);
    /* In libacc's own allocations, any bytes before a mapping are only alignment padding. An allocation of the user's
     * is valid as a whole, whether or not parts of it are mapped. */
    const struct range *other =
        block.start ? range_set_find(&device->present->by_device, block.start, block.bytes) : NULL;
    bool is_users = block.start && heap_is_users(device, block.start);
    pthread_mutex_unlock(&device->data_lock);
    if (!is_users && !mapping && (!block.start || other))
        return NULL;
    struct area *area = shadow_add(shadow, mapping && !is_users ? mapping->device : block, AREA_DEVICE);
    area->mapping = is_users ? NULL : mapping;
    return area;
}

static struct range find_other(const struct shadow *shadow, uintptr_t start, uintptr_t end)
{
    struct heap *heap = &shadow->device->heap;
    const struct range *other = range_set_find(&shadow->set, (char *)start, end - start);
    pthread_mutex_lock(&heap->lock);
    other = other ? other : range_set_find(&heap->blocks, (char *)start, end - start);
    struct range found = other ? *other : (struct range){0};
    pthread_mutex_unlock(&heap->lock);
    return found;
}

/* Adds an area for the host page that holds the address, less any parts that belong to the device or the reference. */
static struct area *add_host_area(struct shadow *shadow, const char *address)
{
    char byte;
    if (!peek_host(&byte, (struct range){(char *)address, 1}))
        return NULL;
    uintptr_t start = (uintptr_t)address / PAGE_BYTES * PAGE_BYTES, end = start + PAGE_BYTES;
    if (start < (uintptr_t)shadow->stack && (uintptr_t)shadow->stack <= (uintptr_t)address)
        start = (uintptr_t)shadow->stack;
    for (struct range other; (other = find_other(shadow, start, end)).start;) {
        if (range_contains(other, address, 1))
            return NULL;
        if ((uintptr_t)other.start > (uintptr_t)address)
            end = (uintptr_t)other.start;
        else
            start = range_end(other);
    }
    return shadow_add(shadow, (struct range){(char *)start, end - start}, AREA_HOST);
}

struct area *shadow_find_on_device(struct shadow *shadow, const void *address)
{
    struct area *area = (struct area *)range_set_find(&shadow->set, address, 1);
    return !area ? add_device_area(shadow, address) : area->kind == AREA_DEVICE ? area : NULL;
}

struct area *shadow_find(struct shadow *shadow, const void *address)
{
    struct area *area = (struct area *)range_set_find(&shadow->set, address, 1);
    if (area || (area = add_device_area(shadow, address)))
        return area;
    return shadow->reaches_host || device_manages(shadow->device, address) ? add_host_area(shadow, address) : NULL;
}

/* ---- Chunks ---- */

void shadow_fetch(const struct shadow *shadow, const struct area *area, void *to, struct range range)
{
    if (area->kind == AREA_DEVICE)
        peek_device(shadow->device, to, range);
    else
        peek_host(to, range);
}

struct chunk *shadow_chunk(struct shadow *shadow, struct area *area, const void *address)
{
    size_t index = (size_t)((const char *)address - area->range.start) / CHUNK_BYTES;
    if (area->chunks[index])
        return area->chunks[index];
    size_t left = area->range.bytes - index * CHUNK_BYTES;
    struct chunk *chunk = area->chunks[index] = memory_allocate(1, sizeof *chunk);
    chunk->range = (struct range){area->range.start + index * CHUNK_BYTES, left < CHUNK_BYTES ? left : CHUNK_BYTES};
    chunk->shift = LARGEST_SHIFT;
    chunk->data = area_is_private(area) ? chunk->range.start : memory_allocate(chunk->range.bytes, 1);
    if (!area_is_private(area))
        shadow_fetch(shadow, area, chunk->data, chunk->range);
    if (area->mapping && area->mapping->history) {
        pthread_mutex_lock(&shadow->device->data_lock);
        chunk->flaws = history_find_flaws(area->mapping, chunk->range, chunk->data);
        pthread_mutex_unlock(&shadow->device->data_lock);
    }
    return chunk;
}

size_t chunk_cell_count(const struct chunk *chunk)
{
    return (chunk->range.bytes + (1U << chunk->shift) - 1) >> chunk->shift;
}

static uint64_t *split_tags(uint64_t *tags, size_t count, unsigned steps)
{
    if (!tags)
        return NULL;
    uint64_t *split = memory_allocate(count, sizeof *split);
    for (size_t i = 0; i < count; i++)
        split[i] = tags[i >> steps];
    free(tags);
    return split;
}

void chunk_fit(struct chunk *chunk, size_t offset, size_t bytes)
{
    unsigned shift = (unsigned)__builtin_ctzl(offset | bytes);
    if (shift >= chunk->shift)
        return;
    unsigned steps = chunk->shift - shift;
    chunk->shift = shift;
    size_t count = chunk_cell_count(chunk);
    chunk->reads = split_tags(chunk->reads, count, steps);
    chunk->writes = split_tags(chunk->writes, count, steps);
    chunk->rivals = split_tags(chunk->rivals, count, steps);
    if (!chunk->marks)
        return;
    unsigned char *marks = memory_allocate(count, 1);
    for (size_t i = 0; i < count; i++)
        marks[i] = chunk->marks[i >> steps] & (i % (1U << steps) ? ~MARK_FIRST : ~0);
    free(chunk->marks);
    chunk->marks = marks;
}

void chunk_open_for_writing(struct chunk *chunk, const struct area *area)
{
    if (!area_is_private(area))
        chunk->before = memory_copy(chunk->data, chunk->range.bytes);
    chunk->writes = memory_allocate(chunk_cell_count(chunk), sizeof *chunk->writes);
    chunk->marks = memory_allocate(chunk_cell_count(chunk), 1);
}

/* ---- The whole shadow ---- */

void shadow_rewind(struct shadow *shadow)
{
    for (struct area *area = shadow->areas, *next; area; area = next) {
        next = area->next;
        for (size_t i = 0; i < area_chunk_count(area); i++)
            if (area->chunks[i] && area->chunks[i]->before)
                memcpy(area->chunks[i]->data, area->chunks[i]->before, area->chunks[i]->range.bytes);
        if (area_is_private(area))
            shadow_remove(shadow, area);
    }
}

void shadow_clear(struct shadow *shadow)
{
    for (struct area *area = shadow->areas, *next; area; area = next) {
        next = area->next;
        shadow_remove(shadow, area);
    }
}
