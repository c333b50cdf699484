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

/* Sets the device's copy of `pointer` to `value`. False if it has none. */
bool attach_pointer(struct pointer_writer *writer, void **pointer, void *value);
/* The same for a launch, which will not detach it, since launches on other queues may still need it. An attachment that
 * is there already is not counted again. */
void attach_for_launch(struct pointer_writer *writer, void **pointer, void *value);
void detach_pointer(struct pointer_writer *writer, void **pointer, bool finalize);

/* The index of a mapping's first attachment that ends after an address. */
size_t attach_lower_bound(const struct mapping *mapping, const void *address);

#endif
