/* The address kernel, and the test that stored pointers work. */
#include "runtime/libacc/drivers/opencl/backends/opencl/probe.h"

#include "runtime/libacc/drivers/opencl/program/build.h"

/* This runs at every start, so it must be quick to compile. It therefore does not use the device library, and one
 * kernel does both jobs. */
static const char source[] = "__kernel void acc_probe(__global ulong *answer, __global char *buffer, ulong stored)\n"
                             "{\n"
                             "    *answer = stored ? *(__global ulong *)stored : (ulong)buffer;\n"
                             "}\n";

static cl_int run(struct probe *probe, cl_mem buffer, cl_ulong stored, cl_ulong *answer)
{
    const size_t one = 1;
    cl_int status = opencl.SetKernelArg(probe->kernel, 1, sizeof buffer, &buffer);
    if (status == CL_SUCCESS)
        status = opencl.SetKernelArg(probe->kernel, 2, sizeof stored, &stored);
    if (status == CL_SUCCESS)
        status = opencl.EnqueueNDRangeKernel(probe->queue, probe->kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            opencl.EnqueueReadBuffer(probe->queue, probe->answer, CL_TRUE, 0, sizeof *answer, answer, 0, NULL, NULL);
    return status;
}

cl_int probe_address(struct probe *probe, cl_mem buffer, uintptr_t *address)
{
    cl_ulong answer = 0;
    cl_int status = run(probe, buffer, 0, &answer);
    *address = answer;
    return status;
}

static void check(cl_int status)
{
    loader_check(status, NULL, ERROR_DEVICE_INIT, "test the device's addresses");
}

static cl_mem create_cell(const struct opencl_context *context)
{
    cl_int status;
    cl_mem cell = opencl.CreateBuffer(context->handle, CL_MEM_READ_WRITE, sizeof(cl_ulong), NULL, &status);
    check(status);
    return cell;
}

/* Does what real programs do: takes a buffer's address, fills the buffer, and then reads it through that address in a
 * kernel that does not have the buffer as an argument. */
static bool stored_pointers_work(struct probe *probe, const struct opencl_context *context)
{
    const cl_ulong written = 0x0123456789abcdef;
    cl_ulong read = 0;
    uintptr_t address;
    cl_mem cell = create_cell(context);
    check(probe_address(probe, cell, &address));
    check(opencl.EnqueueWriteBuffer(probe->queue, cell, CL_TRUE, 0, sizeof written, &written, 0, NULL, NULL));
    bool works = address != 0 && run(probe, NULL, address, &read) == CL_SUCCESS && read == written;
    opencl.ReleaseMemObject(cell);
    return works;
}

void probe_open(struct probe *probe, const struct opencl_context *context, cl_command_queue queue)
{
    char *log;
    probe->queue = queue;
    probe->program = build_program(context, source, &log);
    if (!probe->program)
        error_fatal(NULL, ERROR_DEVICE_INIT, "the OpenCL compiler for '%s' does not work:\n%s", context->device->name,
                    log);

    cl_int status;
    probe->kernel = opencl.CreateKernel(probe->program, "acc_probe", &status);
    check(status);
    probe->answer = create_cell(context);
    check(opencl.SetKernelArg(probe->kernel, 0, sizeof probe->answer, &probe->answer));
    if (!stored_pointers_work(probe, context))
        error_fatal(NULL, ERROR_DEVICE_INIT,
                    "the OpenCL driver for '%s' does not keep device addresses from one kernel to the next, which "
                    "OpenACC needs; choose another device with ACC_DEVICE_NUM or ACC_DEVICE_TYPE",
                    context->device->name);
}

void probe_close(struct probe *probe)
{
    opencl.ReleaseKernel(probe->kernel);
    opencl.ReleaseProgram(probe->program);
    opencl.ReleaseMemObject(probe->answer);
}
