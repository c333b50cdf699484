/* Device memory that OpenCL hands out as plain pointers: Intel's unified shared memory (USM), or coarse-grained shared
 * virtual memory (SVM). While a kernel runs, a driver need only keep two things resident: the kernel's arguments, and
 * the memory that was declared to the kernel with clSetKernelExecInfo. A kernel may follow a stored pointer anywhere,
 * so every allocation is declared to every kernel. Any thread may call these functions. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_POINTERS_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_OPENCL_POINTERS_H

#include "runtime/libacc/drivers/opencl/program/kernel.h"

/* The commands for SVM or for USM. The USM functions have the same parameters as these. */
struct pointer_commands {
    __typeof__(clEnqueueSVMMemcpy) *copy;
    __typeof__(clEnqueueSVMMemFill) *fill;
    __typeof__(clSetKernelArgSVMPointer) *set_argument;
};

struct pointers *pointers_create(const struct opencl_context *context);
/* All its allocations must have been freed, and its queues removed. */
void pointers_destroy(struct pointers *pointers);
const struct pointer_commands *pointers_commands(const struct pointers *pointers);

/* Null when memory has run out. */
void *pointers_allocate(struct pointers *pointers, size_t bytes);
/* The memory is really freed only when the kernels that it was declared to have finished. */
void pointers_free(struct pointers *pointers, void *address);

/* Removes `old` from the list of queues and adds `new`; either may be null. Every queue that runs kernels must be in
 * the list. */
void pointers_replace_queue(struct pointers *pointers, cl_command_queue old, cl_command_queue new);

/* Call these before and after queueing a kernel. The first declares all allocations to the kernel, and no allocation
 * can be freed until the second. */
void pointers_begin_launch(struct pointers *pointers, struct kernel_object *kernel);
void pointers_end_launch(struct pointers *pointers);

#endif
