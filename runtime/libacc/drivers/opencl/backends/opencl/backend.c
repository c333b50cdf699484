/* The OpenCL backend's table, with its contexts, memory and programs. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/commands.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/compiler.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/state.h"

#include <stdlib.h>

static void start(struct opencl_context *context)
{
    struct opencl_state *state = context->state = memory_allocate(1, sizeof *state);
    context->handle = compiler_create_context(context);
    state->service_queue = opencl_create_queue(context, context->device);
    if (context->device->addressing == ADDRESSING_BUFFERS)
        probe_open(&state->probe, context, state->service_queue);
    else
        state->pointers = pointers_create(context);
}

static void stop(struct opencl_context *context)
{
    struct opencl_state *state = state_of(context);
    if (state->pointers)
        pointers_destroy(state->pointers);
    else
        probe_close(&state->probe);
    opencl.ReleaseCommandQueue(state->service_queue);
    opencl.ReleaseContext(context->handle);
    free(state);
}

/* ---- Memory ---- */

static bool allocate(const struct opencl_context *context, struct buffer *buffer)
{
    struct opencl_state *state = state_of(context);
    if (state->pointers) {
        buffer->address = (uintptr_t)pointers_allocate(state->pointers, buffer->bytes);
        return buffer->address;
    }
    cl_int status;
    buffer->handle = opencl.CreateBuffer(context->handle, CL_MEM_READ_WRITE, buffer->bytes, NULL, &status);
    if (status == CL_SUCCESS) {
        status = probe_address(&state->probe, buffer->handle, &buffer->address);
        if (status != CL_SUCCESS)
            opencl.ReleaseMemObject(buffer->handle);
    }
    if (loader_is_out_of_memory(status))
        return false;
    loader_check(status, NULL, ERROR_SYSTEM, "allocate device memory");
    return true;
}

static void release(const struct opencl_context *context, const struct buffer *buffer)
{
    if (state_of(context)->pointers)
        pointers_free(state_of(context)->pointers, (void *)buffer->address);
    else
        opencl.ReleaseMemObject(buffer->handle);
}

/* OpenCL has no call that allocates pinned memory. Drivers provide it when a CL_MEM_ALLOC_HOST_PTR buffer is mapped. */
static bool pin(const struct opencl_context *context, struct pinned *pinned)
{
    pinned->handle =
        opencl.CreateBuffer(context->handle, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, pinned->bytes, NULL, NULL);
    if (!pinned->handle)
        return false;
    pinned->memory = opencl.EnqueueMapBuffer(state_of(context)->service_queue, pinned->handle, CL_TRUE,
                                             CL_MAP_WRITE_INVALIDATE_REGION, 0, pinned->bytes, 0, NULL, NULL, NULL);
    if (!pinned->memory)
        opencl.ReleaseMemObject(pinned->handle);
    return pinned->memory;
}

static void unpin(const struct opencl_context *context, const struct pinned *pinned)
{
    cl_command_queue queue = state_of(context)->service_queue;
    opencl.EnqueueUnmapMemObject(queue, pinned->handle, pinned->memory, 0, NULL, NULL);
    opencl.Finish(queue);
    opencl.ReleaseMemObject(pinned->handle);
}

/* ---- Programs ---- */

static void *compile(const struct opencl_context *context, const char *source, const char *options,
                     struct binary *binary, char **log)
{
    cl_program program = compiler_build(context->handle, context->device->id, source, options, log);
    if (program && binary)
        *binary = compiler_take_binary(program);
    return program;
}

static void *load(const struct opencl_context *context, struct binary binary, const char *options)
{
    const cl_device_id *id = &context->device->id;
    cl_program program = opencl.CreateProgramWithBinary(context->handle, 1, id, &binary.bytes,
                                                        (const unsigned char **)&binary.data, NULL, NULL);
    if (!program || opencl.BuildProgram(program, 1, id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    opencl.ReleaseProgram(program);
    return NULL;
}

static void unload(const struct opencl_context *context, void *program)
{
    (void)context;
    opencl.ReleaseProgram(program);
}

static void open_kernel(const struct opencl_context *context, struct kernel_object *kernel, void *program,
                        const char *symbol)
{
    cl_int status;
    kernel->handle = opencl.CreateKernel(program, symbol, &status);
    loader_check(status, kernel->site, ERROR_EXECUTION, "find the kernel in its program");
    loader_check(opencl.GetKernelWorkGroupInfo(kernel->handle, context->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                               sizeof kernel->lane_limit, &kernel->lane_limit, NULL),
                 kernel->site, ERROR_EXECUTION, "learn the kernel's largest work-group");
}

static void close_kernel(const struct kernel_object *kernel)
{
    opencl.ReleaseKernel(kernel->handle);
}

const struct backend opencl_backend = {
    .api = acc_device_api_opencl,
    .start = start,
    .stop = stop,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .compile = compile,
    .load = load,
    .unload = unload,
    .open_kernel = open_kernel,
    .close_kernel = close_kernel,
    .open_queue = opencl_open_queue,
    .close_queue = opencl_close_queue,
    .use_queue = opencl_use_queue,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .zero = opencl_zero,
    .launch = opencl_launch,
    .flush = opencl_flush,
    .finish = opencl_finish,
    .is_done = opencl_is_done,
    .await = opencl_await,
    .take_length = opencl_take_length,
};
