/* Opens libcuda, and turns its status codes into errors. */
#include "runtime/libacc/drivers/opencl/backends/cuda/loader.h"

#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/teardown.h"

#include <dlfcn.h>

struct cuda_functions cuda;

static const char *start_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return text_format("CUDA's driver cannot be opened (%s)", dlerror());
    const char *missing = NULL;
#define CUDA_BIND(name, suffix, ...)                                      \
    cuda.name = (__typeof__(cuda.name))dlsym(library, "cu" #name suffix); \
    missing = cuda.name ? missing : "cu" #name suffix;
    CUDA_FUNCTIONS(CUDA_BIND)
#undef CUDA_BIND
    if (missing)
        return text_format("CUDA's driver lacks %s; one for CUDA 12.0 or later is needed", missing);
    teardown_postpone(library);
    int status = cuda.Init(0);
    return status == CUDA_SUCCESS ? NULL : text_format("CUDA's driver does not start (%s)", cuda_status_name(status));
}

const char *cuda_open(void)
{
    static bool has_tried;
    static const char *obstacle;
    if (!has_tried)
        obstacle = start_driver();
    has_tried = true;
    return obstacle;
}

const char *cuda_status_name(int status)
{
    const char *name = NULL;
    cuda.GetErrorName(status, &name);
    return name ? name : "an unknown error";
}

void cuda_check(int status, const struct accc_site *site, enum error_code code, const char *action)
{
    if (status != CUDA_SUCCESS)
        error_fatal(site, status == CUDA_OUT_OF_MEMORY ? ERROR_OUT_OF_MEMORY : code, "cannot %s: CUDA reports %s (%d)",
                    action, cuda_status_name(status), status);
}

/* Errors are ignored here. If one of these calls fails, so does the CUDA call that needs the context, and that reports
 * it. */
bool cuda_enter(void *context)
{
    void *current = NULL;
    cuda.CtxGetCurrent(&current);
    if (!current)
        cuda.CtxSetCurrent(context);
    return current && current != context && cuda.CtxPushCurrent(context) == CUDA_SUCCESS;
}

void cuda_leave(const bool *has_pushed)
{
    void *context;
    if (*has_pushed)
        cuda.CtxPopCurrent(&context);
}
