/* An OpenCL kernel object that remembers its arguments, so that a launch sets only those that changed. One thread at a
 * time uses it. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_KERNEL_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_KERNEL_H

#include "runtime/libacc/drivers/opencl/memory/buffers.h"

struct kernel_object {
    cl_kernel handle; /* null until opened */
    const struct accc_site *site;
    size_t lane_limit; /* the most work-items in a work-group */
    void **arguments;  /* a copy of each as last set, or null */
    unsigned argument_count;
};

void kernel_open(struct kernel_object *kernel, cl_program program, const char *symbol, unsigned argument_count,
                 const struct opencl_device *device, const struct accc_site *site);
/* Does nothing if it was never opened. */
void kernel_close(struct kernel_object *kernel);

/* An argument has the same size every time. `buffer` may be null. */
void kernel_set_value(struct kernel_object *kernel, unsigned index, const void *value, size_t bytes);
void kernel_set_buffer(struct kernel_object *kernel, unsigned index, const struct buffer *buffer);

#endif
