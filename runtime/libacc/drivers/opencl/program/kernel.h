/* A kernel of a built program, with the arguments for its next launch. One thread at a time uses it. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_KERNEL_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_KERNEL_H

#include "runtime/libacc/drivers/opencl/memory/buffers.h"

struct kernel_argument {
    void *value; /* null until it is set. That of a buffer is a struct kernel_buffer */
    size_t bytes;
    bool is_buffer;
    bool has_changed; /* set when the value changes; the backend clears it */
};

/* All zero for a null buffer. */
struct kernel_buffer {
    uintptr_t address;
    void *handle;
    uint64_t serial;
};

struct kernel_object {
    void *handle;    /* the backend's; null until opened */
    uint64_t serial; /* a unique number; unlike a handle, it is never reused */
    const struct accc_site *site;
    size_t lane_limit; /* the most work-items in a work-group */
    struct kernel_argument *arguments;
    unsigned argument_count; /* one more than the highest index that has been set */
    uint64_t declared;       /* for the backend: the state of the device's memory that the kernel was last told of */
};

void kernel_open(struct kernel_object *kernel, const struct opencl_context *context, void *program, const char *symbol,
                 unsigned most_arguments, const struct accc_site *site);
/* Does nothing if it was never opened. */
void kernel_close(struct kernel_object *kernel, const struct opencl_context *context);

/* An argument has the same size every time. `buffer` may be null. */
void kernel_set_value(struct kernel_object *kernel, unsigned index, const void *value, size_t bytes);
void kernel_set_buffer(struct kernel_object *kernel, unsigned index, const struct buffer *buffer);

#endif
