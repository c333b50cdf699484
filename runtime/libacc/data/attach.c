/* Implements attaching and detaching. Each pointer's attachment counter is kept in the mapping that contains the
 * pointer. */
#include "runtime/libacc/data/attach.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>
#include <string.h>

static void flush(struct pointer_writer *writer)
{
    channel_write(writer->channel, writer->start, writer->values, writer->count * sizeof(void *));
    writer->count = 0;
}

void pointer_writer_close(struct pointer_writer *writer)
{
    flush(writer);
    free(writer->values);
}

static void write_pointer(struct pointer_writer *writer, struct mapping *holder, void **pointer, void *value)
{
    char *address = mapping_translate(holder, pointer);
    /* Always start a new transfer at a mapping's first byte: the previous pointer may be adjacent, yet in a different
     * allocation. */
    if (writer->count == 0 || address != writer->start + writer->count * sizeof(void *) ||
        address == holder->device.start) {
        flush(writer);
        writer->start = address;
    }
    writer->values = memory_grow(writer->values, writer->count, &writer->capacity, sizeof(void *));
    writer->values[writer->count++] = value;
    holder->users |= queue_bit(writer->channel->queue);
}

size_t attach_lower_bound(const struct mapping *mapping, const void *address)
{
    size_t low = 0, high = mapping->attachment_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)mapping->attachments[middle].pointer + sizeof(void *) <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct mapping *find_holder(const struct pointer_writer *writer, void **pointer)
{
    struct mapping *holder = present_find(writer->channel->device->present, pointer, sizeof *pointer);
    return holder && range_contains(holder->host, pointer, sizeof *pointer) ? holder : NULL;
}

static bool is_at(const struct mapping *holder, size_t index, void **pointer)
{
    return index < holder->attachment_count && holder->attachments[index].pointer == pointer;
}

static struct attachment *find_or_add(struct mapping *holder, void **pointer)
{
    size_t index = attach_lower_bound(holder, pointer);
    if (!is_at(holder, index, pointer)) {
        holder->attachments = memory_grow(holder->attachments, holder->attachment_count, &holder->attachment_capacity,
                                          sizeof *holder->attachments);
        memmove(&holder->attachments[index + 1], &holder->attachments[index],
                (holder->attachment_count++ - index) * sizeof *holder->attachments);
        holder->attachments[index] = (struct attachment){.pointer = pointer};
    }
    return &holder->attachments[index];
}

const struct attachment *attach_is_attached(const struct mapping *holder, void **pointer)
{
    size_t index = attach_lower_bound(holder, pointer);
    return is_at(holder, index, pointer) && holder->attachments[index].count > 0 ? &holder->attachments[index] : NULL;
}

/* Returns false, and changes nothing, if the pointer is already attached to this address or to another section of the
 * same array. */
static bool attach(struct pointer_writer *writer, struct mapping *holder, struct attachment *attachment,
                   struct mapping *target, void *base)
{
    void *value = target ? mapping_translate(target, base) : base;
    if (target)
        target->is_target = true;
    bool is_divided = target && present_note_attached(writer->channel->device->present, base);
    if (attachment->count > 0 && (attachment->value == value || (is_divided && attachment->base == base)))
        return false;
    *attachment = (struct attachment){attachment->pointer, base, value, target ? target->device.start : NULL, 1};
    write_pointer(writer, holder, attachment->pointer, value);
    return true;
}

bool attach_pointer(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base)
{
    struct mapping *holder = find_holder(writer, pointer);
    if (!holder)
        return false;
    struct attachment *attachment = find_or_add(holder, pointer);
    if (!attach(writer, holder, attachment, target, base))
        attachment->count++;
    return true;
}

/* A queued launch writes the pointer even if it is already attached, since the first write may still be waiting in
 * another queue. */
void attach_for_launch(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base)
{
    struct mapping *holder = find_holder(writer, pointer);
    if (!holder)
        return;
    struct attachment *attachment = find_or_add(holder, pointer);
    if (!attach(writer, holder, attachment, target, base) && writer->channel->queue && !mapping_is_implicit(holder))
        write_pointer(writer, holder, pointer, attachment->value);
}

/* Translates through `target` each attached pointer whose host value is `base`, or whose target mapping started at
 * `old_start`. Either may be null. */
static void redirect(struct pointer_writer *writer, const struct mapping *target, const void *base,
                     const char *old_start)
{
    FOR_EACH_MAPPING (holder, writer->channel->device->present, ((struct range){NULL, SIZE_MAX})) {
        for (size_t i = 0; i < holder->attachment_count; i++) {
            struct attachment *attachment = &holder->attachments[i];
            if (attachment->count == 0 || !attachment->target ||
                (attachment->target != old_start && attachment->base != base))
                continue;
            void *value = mapping_translate(target, attachment->base);
            if (value != attachment->value)
                write_pointer(writer, holder, attachment->pointer, value);
            attachment->target = target->device.start;
            attachment->value = value;
        }
    }
}

void attach_follow(struct pointer_writer *writer, const struct mapping *target, const char *old_start)
{
    redirect(writer, target, NULL, old_start);
}

void attach_all_to(struct pointer_writer *writer, const struct mapping *target, const void *base)
{
    redirect(writer, target, base, NULL);
}

/* If the holder is being removed, its attachments are left in place, so that its copy back to the host skips those
 * pointers. */
void detach_pointer(struct pointer_writer *writer, void **pointer, bool finalize)
{
    struct mapping *holder = find_holder(writer, pointer);
    if (!holder || holder->is_ending)
        return;
    size_t index = attach_lower_bound(holder, pointer);
    if (!is_at(holder, index, pointer) || holder->attachments[index].count == 0)
        return;
    struct attachment *attachment = &holder->attachments[index];
    attachment->count = finalize ? 0 : attachment->count - 1;
    if (attachment->count == 0) {
        void *value;
        memcpy(&value, pointer, sizeof value);
        write_pointer(writer, holder, pointer, value);
    }
}
