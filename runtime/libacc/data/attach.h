/* Attach and detach actions (section 2.7.2). Attaching a pointer makes its copy on the device point to the device's
 * copy of its target. The "holder" is the mapping that contains the pointer itself. Callers hold the device's data
 * lock. */
#ifndef LIBACC_DATA_ATTACH_H
#define LIBACC_DATA_ATTACH_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* Collects writes to adjacent pointers on the device, so that a whole table of rows takes one transfer. Initialise it
 * as {channel}. */
struct pointer_writer {
    struct channel *channel;
    char *start;
    void **values;
    size_t count, capacity;
};

void pointer_writer_close(struct pointer_writer *writer);

/* Sets the device's copy of `pointer` to the device address of `base`, translated through the mapping `target`. `base`
 * may lie outside that mapping. If `target` is null, the copy is set to `base` unchanged. Returns false if the pointer
 * itself is not present. */
bool attach_pointer(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base);
/* Attaches a pointer for a launch. The launch never detaches it, since launches on other queues may still need it. So
 * an attachment that already exists is not counted again. */
void attach_for_launch(struct pointer_writer *writer, void **pointer, struct mapping *target, void *base);
/* Updates the pointers that are attached to a mapping, after its device memory has moved from `old_start`. */
void attach_follow(struct pointer_writer *writer, const struct mapping *target, const char *old_start);
/* Translates through `target` every attached pointer whose host value is `base`, whichever section of the array it was
 * first attached to. */
void attach_all_to(struct pointer_writer *writer, const struct mapping *target, const void *base);
void detach_pointer(struct pointer_writer *writer, void **pointer, bool finalize);

/* The attachment of a pointer inside `holder`, or null if the pointer is not attached. */
const struct attachment *attach_is_attached(const struct mapping *holder, void **pointer);

/* The index of a mapping's first attachment that ends after an address. */
size_t attach_lower_bound(const struct mapping *mapping, const void *address);

#endif
