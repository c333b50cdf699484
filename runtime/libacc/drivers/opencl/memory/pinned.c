/* OpenCL has no call for pinned memory. Drivers give it as the mapping of a CL_MEM_ALLOC_HOST_PTR buffer. */
#include "runtime/libacc/drivers/opencl/memory/pinned.h"

bool pinned_reserve(struct pinned *pinned, const struct opencl_context *context, size_t bytes)
{
    if (pinned->bytes >= bytes)
        return true;
    pinned_free(pinned, context);

    cl_mem handle = opencl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
    if (!handle)
        return false;
    char *memory = opencl.EnqueueMapBuffer(context->service_queue, handle, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                           bytes, 0, NULL, NULL, NULL);
    if (!memory) {
        opencl.ReleaseMemObject(handle);
        return false;
    }
    *pinned = (struct pinned){handle, memory, bytes};
    return true;
}

void pinned_free(struct pinned *pinned, const struct opencl_context *context)
{
    if (!pinned->handle)
        return;
    opencl.EnqueueUnmapMemObject(context->service_queue, pinned->handle, pinned->memory, 0, NULL, NULL);
    opencl.Finish(context->service_queue);
    opencl.ReleaseMemObject(pinned->handle);
    *pinned = (struct pinned){0};
}
