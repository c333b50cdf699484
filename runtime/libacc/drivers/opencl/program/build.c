/* Chooses build options, and builds from a cached binary or else from source. */
#include "runtime/libacc/drivers/opencl/program/build.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/cache.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Nothing here relaxes arithmetic. The host compiler has already given the user's warnings. */
char *build_options(const struct opencl_device *device)
{
    const char *extra = environment_text("ACC_OPENCL_OPTIONS");
    return text_format("-cl-std=%s -w%s%s%s", device->language,
                       device->has_exact_divide ? " -cl-fp32-correctly-rounded-divide-sqrt" : "", extra ? " " : "",
                       extra ? extra : "");
}

char *build_key(const struct opencl_device *device, const char *options, const char *source)
{
    return text_format("%s\n%s\n%s\n%s\n%s\n%s", device->vendor, device->name, device->driver, device->platform_version,
                       options, source);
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

static cl_program build_source(const struct opencl_context *context, const char *source, const char *options,
                               char **log)
{
    cl_int status;
    cl_program program = opencl.CreateProgramWithSource(context->handle, 1, &source, NULL, &status);
    loader_check(status, NULL, ERROR_SYSTEM, "create a program");
    status = opencl.BuildProgram(program, 1, &context->device->id, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;

    *log = read_log(program, context->device->id);
    if (status == CL_INVALID_BUILD_OPTIONS || **log == '\0') {
        char *said = *log;
        *log = text_format("status %d with the options '%s'%s%s", status, options, *said ? "\n" : "", said);
        free(said);
    }
    opencl.ReleaseProgram(program);
    return NULL;
}

cl_program build_binary(const struct opencl_context *context, struct binary binary)
{
    if (!binary.data)
        return NULL;
    const cl_device_id *id = &context->device->id;
    cl_program program = opencl.CreateProgramWithBinary(context->handle, 1, id, &binary.bytes,
                                                        (const unsigned char **)&binary.data, NULL, NULL);
    free(binary.data);
    char *options = build_options(context->device);
    if (program && opencl.BuildProgram(program, 1, id, options, NULL, NULL) != CL_SUCCESS) {
        opencl.ReleaseProgram(program);
        program = NULL;
    }
    free(options);
    return program;
}

static void store(cl_program program, const char *folder, const char *key)
{
    size_t bytes = 0;
    if (opencl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) != CL_SUCCESS || !bytes)
        return;
    unsigned char *binary = memory_allocate(bytes, 1);
    if (opencl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_store(folder, key, binary, bytes);
    free(binary);
}

static cl_program build_through_cache(const struct opencl_context *context, const char *folder, const char *source,
                                      const char *options, char **log)
{
    char *key = build_key(context->device, options, source);
    struct binary cached = {0};
    cached.data = cache_load(folder, key, &cached.bytes);
    cl_program program = build_binary(context, cached);
    if (!program) {
        program = build_source(context, source, options, log);
        if (program)
            store(program, folder, key);
    }
    free(key);
    return program;
}

cl_program build_program(const struct opencl_context *context, const char *source, char **log)
{
    char *options = build_options(context->device);
    char *folder = cache_folder(!context->device->has_own_cache);
    cl_program program = folder ? build_through_cache(context, folder, source, options, log)
                                : build_source(context, source, options, log);
    free(folder);
    free(options);
    return program;
}
