/* Creates kernel objects and sets their arguments. */
#include "runtime/libacc/drivers/opencl/program/kernel.h"

#include "runtime/libacc/base/memory.h"

#include <stdlib.h>
#include <string.h>

void kernel_open(struct kernel_object *kernel, cl_program program, const char *symbol, unsigned argument_count,
                 const struct opencl_device *device, const struct accc_site *site)
{
    cl_int status;
    kernel->site = site;
    kernel->handle = opencl.CreateKernel(program, symbol, &status);
    loader_check(status, site, ERROR_EXECUTION, "find the kernel in its program");
    loader_check(opencl.GetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                               sizeof kernel->lane_limit, &kernel->lane_limit, NULL),
                 site, ERROR_EXECUTION, "learn the kernel's largest work-group");
    kernel->arguments = memory_allocate(argument_count, sizeof *kernel->arguments);
    kernel->argument_count = argument_count;
}

void kernel_close(struct kernel_object *kernel)
{
    if (!kernel->handle)
        return;
    opencl.ReleaseKernel(kernel->handle);
    for (unsigned i = 0; i < kernel->argument_count; i++)
        free(kernel->arguments[i]);
    free(kernel->arguments);
}

/* Says whether the value differs from the one before. */
static bool remember(struct kernel_object *kernel, unsigned index, const void *value, size_t bytes)
{
    void **last = &kernel->arguments[index];
    if (!*last) {
        *last = memory_copy(value, bytes);
        return true;
    }
    if (memcmp(*last, value, bytes) == 0)
        return false;
    memcpy(*last, value, bytes);
    return true;
}

static void set(const struct kernel_object *kernel, unsigned index, const void *value, size_t bytes)
{
    loader_check(opencl.SetKernelArg(kernel->handle, index, bytes, value), kernel->site, ERROR_EXECUTION,
                 "pass an argument to the kernel");
}

void kernel_set_value(struct kernel_object *kernel, unsigned index, const void *value, size_t bytes)
{
    if (remember(kernel, index, value, bytes))
        set(kernel, index, value, bytes);
}

void kernel_set_buffer(struct kernel_object *kernel, unsigned index, const struct buffer *buffer)
{
    uint64_t serial = buffer ? buffer->serial : 0;
    cl_mem handle = buffer ? buffer->handle : NULL;
    if (remember(kernel, index, &serial, sizeof serial))
        set(kernel, index, &handle, sizeof handle);
}
