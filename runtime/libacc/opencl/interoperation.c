/* The routines of OpenACC 3.3, section A.2.2, which let a program mix its own OpenCL calls with directives. */
#include "runtime/libacc/opencl/work/stream.h"

static const struct opencl_context *current_context(void)
{
    return (const struct opencl_context *)device_current_context(&opencl_driver);
}

void *acc_get_current_opencl_device(void)
{
    const struct opencl_context *context = current_context();
    return context ? context->device->id : NULL;
}

void *acc_get_current_opencl_context(void)
{
    const struct opencl_context *context = current_context();
    return context ? context->handle : NULL;
}

cl_command_queue acc_get_opencl_queue(int async)
{
    ROUTINE_SITE(site);
    struct device_stream *stream = device_expose_stream(&opencl_driver, async);
    return stream ? stream_expose(stream, &site) : NULL;
}

static void check_queue(const struct accc_site *site, cl_command_queue queue, const struct opencl_context *context)
{
    if (!queue)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the command queue is null");

    cl_context owner;
    cl_command_queue_properties properties;
    loader_check(opencl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL), site,
                 ERROR_INVALID_ARGUMENT, "use the command queue");
    loader_check(opencl.GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL), site,
                 ERROR_INVALID_ARGUMENT, "use the command queue");
    if (owner != context->handle)
        error_fatal(site, ERROR_INVALID_ARGUMENT,
                    "the command queue belongs to another context; create it in acc_get_current_opencl_context()");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "the command queue is out of order, and OpenACC queues are in order");
}

void acc_set_opencl_queue(int async, cl_command_queue queue)
{
    ROUTINE_SITE(site);
    const struct opencl_context *context = current_context();
    if (!context)
        error_fatal(&site, ERROR_WRONG_DEVICE_TYPE, "the current device is not an OpenCL device");
    check_queue(&site, queue, context);
    stream_adopt(device_expose_stream(&opencl_driver, async), &site, queue);
}
