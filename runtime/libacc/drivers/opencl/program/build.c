/* Chooses build options, and builds from a cached binary or else from source. */
#include "runtime/libacc/drivers/opencl/program/build.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/cache.h"

#include <stdlib.h>

/* No option here relaxes floating-point arithmetic. Warnings are off, since the host compiler has already given them.
 * Intel's compiler must be told to use full addresses, or it assumes that offsets in a buffer fit in 32 bits. */
char *build_options(const struct opencl_device *device)
{
    const char *extra = environment_text("ACC_OPENCL_OPTIONS");
    return text_format("-cl-std=%s -w%s%s%s%s", device->language,
                       device->has_exact_divide ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                       device->is_intel_gpu ? " -cl-intel-greater-than-4GB-buffer-required" : "", extra ? " " : "",
                       extra ? extra : "");
}

char *build_key(const struct opencl_device *device, const char *options, const char *source)
{
    return text_format("%s\n%s\n%s\n%s\n%s\n%s", device->vendor, device->name, device->driver, device->platform_version,
                       options, source);
}

void *build_binary(const struct opencl_context *context, struct binary binary)
{
    if (!binary.data)
        return NULL;
    char *options = build_options(context->device);
    void *program = context->backend->load(context, binary, options);
    free(options);
    free(binary.data);
    return program;
}

static void *build_through_cache(const struct opencl_context *context, const char *folder, const char *source,
                                 const char *options, char **log)
{
    char *key = build_key(context->device, options, source);
    struct binary cached = {0}, built = {0};
    cached.data = cache_load(folder, key, &cached.bytes);
    void *program = build_binary(context, cached);
    if (!program)
        program = context->backend->compile(context, source, options, &built, log);
    if (program && built.data)
        cache_store(folder, key, built.data, built.bytes);
    free(built.data);
    free(key);
    return program;
}

void *build_program(const struct opencl_context *context, const char *source, char **log)
{
    char *options = build_options(context->device);
    char *folder = cache_folder(!context->device->has_own_cache);
    void *program = folder ? build_through_cache(context, folder, source, options, log)
                           : context->backend->compile(context, source, options, NULL, log);
    free(folder);
    free(options);
    return program;
}
