/* Builds source text, and fetches the log or the binary. */
#include "runtime/libacc/drivers/opencl/backends/opencl/compiler.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/program/programs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A GPU in exclusive mode admits only one process, and one of libacc's builder processes may have got there first. So
 * on failure this stops the builders and retries for a while, since the GPU becomes free shortly after they end. */
cl_context compiler_create_context(const struct opencl_context *context)
{
    enum { RETRIES = 20, PAUSE_MICROSECONDS = 100000 };
    const struct opencl_device *device = context->device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    cl_int status;
    cl_context handle = opencl.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    for (int left = !handle && programs_make_room(context->programs) ? RETRIES : 0; !handle && left > 0; left--) {
        usleep(PAUSE_MICROSECONDS);
        handle = opencl.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    }
    loader_check(status, NULL, ERROR_DEVICE_INIT, "start the device");
    return handle;
}

static char *read_log(cl_program program, cl_device_id id)
{
    size_t bytes = 0;
    opencl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = memory_allocate(bytes + 1, 1);
    opencl.GetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    for (size_t end = strlen(log); end > 0 && isspace((unsigned char)log[end - 1]); end--)
        log[end - 1] = '\0';
    return log;
}

cl_program compiler_build(cl_context context, cl_device_id id, const char *source, const char *options, char **log)
{
    cl_int status;
    cl_program program = opencl.CreateProgramWithSource(context, 1, &source, NULL, &status);
    loader_check(status, NULL, ERROR_SYSTEM, "create a program");
    status = opencl.BuildProgram(program, 1, &id, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;

    *log = read_log(program, id);
    if (status == CL_INVALID_BUILD_OPTIONS || **log == '\0') {
        char *said = *log;
        *log = text_format("status %d with the options '%s'%s%s", status, options, *said ? "\n" : "", said);
        free(said);
    }
    opencl.ReleaseProgram(program);
    return NULL;
}

struct binary compiler_take_binary(cl_program program)
{
    size_t bytes = 0;
    if (opencl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) != CL_SUCCESS || !bytes)
        return (struct binary){0};
    unsigned char *data = memory_allocate(bytes, 1);
    if (opencl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL) == CL_SUCCESS)
        return (struct binary){data, bytes};
    free(data);
    return (struct binary){0};
}
