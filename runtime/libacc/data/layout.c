/* Walks the pointers of a piece, element by element. */
#include "runtime/libacc/data/layout.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>
#include <string.h>

typedef void pointer_visitor(void *context, const struct piece *piece, const struct accc_pointer_run *run,
                             void **pointer);

static void for_each_pointer(const struct piece *piece, pointer_visitor *visit, void *context)
{
    const struct accc_layout *layout = piece->map->layout;
    long size = (long)layout->element_bytes;
    long lead = ((long)((uintptr_t)piece->range.start - (uintptr_t)piece->base) % size + size) % size;
    for (uintptr_t element = (uintptr_t)piece->range.start - (uintptr_t)lead; element < range_end(piece->range);
         element += (uintptr_t)size) {
        for (const struct accc_pointer_run *run = layout->runs; run->count > 0; run++) {
            for (size_t i = 0; i < run->count; i++) {
                void **pointer = (void **)(element + run->offset + i * run->stride);
                if (range_contains(piece->range, pointer, sizeof *pointer))
                    visit(context, piece, run, pointer);
            }
        }
    }
}

/* Loads a pointer that may be unaligned, as a member of a packed struct may be. */
static void *load(const void *pointer)
{
    void *value;
    memcpy(&value, pointer, sizeof value);
    return value;
}

static void attach_if_present(void *context, const struct piece *piece, const struct accc_pointer_run *run,
                              void **pointer)
{
    struct pointer_writer *writer = context;
    struct device *device = writer->channel->device;
    const struct mapping *holder = piece->mapping;
    void *value = load(holder->snapshot ? holder->snapshot + ((char *)pointer - holder->host.start) : (char *)pointer);
    if (!value || attach_is_attached(holder, pointer) || device_manages(device, value))
        return;
    struct mapping *target = present_find_target(device->present, value);
    if (!target)
        return;
    /* A pointer into a section inferred for another pointer is an error, with two exceptions. Elements past the real
     * end of a loose section hold garbage, and a struct may well point into its own array. */
    if (target->origin == MAPPING_INFERRED && target != holder && run->is_followed &&
        !(piece->map->flags & ACCC_MAP_LOOSE))
        present_fail_unbounded(writer->channel->site, "a pointer in ", piece->map->name, target);
    /* The pointer is the base of one mapped section but points into another, and either may be the one that the code
     * uses. So have the launch gather both. */
    struct mapping *around = present_find(device->present, value, 1);
    if (around && around != target && around->origin == MAPPING_EXPLICIT && run->is_followed)
        present_guess_alias(device->present, around, value);
    mapping_note_unnamed_use(target);
    target->users |= queue_bit(writer->channel->queue);
    attach_pointer(writer, pointer, target, value);
}

void layout_attach(struct pointer_writer *writer, const struct piece *piece)
{
    for_each_pointer(piece, attach_if_present, writer);
}

struct returning {
    const struct present_table *table;
    const char *bytes; /* a copy of the piece's bytes on the device */
};

static void return_pointer(void *context, const struct piece *piece, const struct accc_pointer_run *run, void **pointer)
{
    (void)run;
    const struct returning *returning = context;
    void *value = load(returning->bytes + ((char *)pointer - piece->range.start));
    const struct attachment *attachment = attach_is_attached(piece->mapping, pointer);
    const struct mapping *target = present_find_by_device(returning->table, value);
    /* Leave the host's pointer alone if it is attached and unchanged. An unattached one in a table or struct is
     * translated only if it points into an attachment's target; otherwise it comes back like any other bytes. */
    bool is_variable = piece->map->bytes == sizeof(void *);
    if (attachment ? value == attachment->value : !is_variable && !(target && target->is_target))
        return;
    void *host = value ? present_host_address(returning->table, value) : NULL;
    if (attachment || host != value)
        memcpy(pointer, &host, sizeof host);
}

void layout_return(struct channel *channel, const struct piece *piece)
{
    char *bytes = memory_allocate(piece->range.bytes, 1);
    channel_copy_out(channel, bytes, mapping_translate(piece->mapping, piece->range.start), piece->range.bytes);
    channel_close_and_wait(channel);
    for_each_pointer(piece, return_pointer, &(struct returning){channel->device->present, bytes});
    free(bytes);
}
