/* Attach and detach actions (section 2.7.2). Callers hold the device's data lock. */
#ifndef LIBACC_DATA_ATTACH_H
#define LIBACC_DATA_ATTACH_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* Gathers writes to consecutive device pointers, so that a table of rows takes one transfer. Starts as {channel}. */
struct pointer_writer {
    struct channel *channel;
    char *start;
    void **values;
    size_t count, capacity;
};

void pointer_writer_close(struct pointer_writer *writer);

/* Makes the device's copy of `pointer` lead to `base`, as it lies in or beside `target`. Without a target, it gets
 * `base` itself. False if the pointer has no copy. */
bool attach_pointer(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base);
/* The same for a launch, which will not detach it, since launches on other queues may still need it. An attachment that
 * is there already is not counted again. */
void attach_for_launch(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base);
/* Redirects the pointers that are attached to a mapping which has moved from `old_start`. */
void attach_follow(struct pointer_writer *writer, const struct mapping *target, const char *old_start);
/* Redirects all that are attached to `base`, whichever of its sections they went by. */
void attach_all_to(struct pointer_writer *writer, const struct mapping *target, const void *base);
void detach_pointer(struct pointer_writer *writer, void **pointer, bool finalize);

/* The attachment of a pointer in that mapping, or null. */
const struct attachment *attach_is_attached(const struct mapping *holder, void **pointer);

/* The index of a mapping's first attachment that ends after an address. */
size_t attach_lower_bound(const struct mapping *mapping, const void *address);

#endif
