/* Opens the OpenCL ICD loader, and turns its status codes into errors. */
#include "runtime/libacc/drivers/opencl/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

struct opencl_functions opencl;

/* Defined by runtime/shims/static_program.c. */
extern const char accc_program_is_static __attribute__((weak));

/* Written only in a new child, which has one thread. */
static bool is_forked;

static void note_fork(void)
{
    is_forked = true;
}

/* Returns the name of a function that the library lacks, or null. */
static const char *bind_functions(void *library)
{
    const char *missing = NULL;
#define OPENCL_BIND(name)                                              \
    opencl.name = (__typeof__(opencl.name))dlsym(library, "cl" #name); \
    missing = opencl.name ? missing : "cl" #name;
    OPENCL_LATER_FUNCTIONS(OPENCL_BIND)
    missing = NULL;
    OPENCL_FUNCTIONS(OPENCL_BIND)
#undef OPENCL_BIND
    return missing;
}

const char *loader_open(void)
{
    static char reason[512];
    if (&accc_program_is_static)
        return "the program was linked with -static, and cannot load an OpenCL driver; use -static-libacc instead";

    /* Prefer OpenCL functions that the process has already loaded. The program's own calls go to those, and a tool such
     * as Oclgrind works by preloading them. */
    if (bind_functions(RTLD_DEFAULT)) {
        void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
        if (!library) {
            (void)snprintf(reason, sizeof reason, "the OpenCL loader cannot be opened (%s)", dlerror());
            return reason;
        }
        const char *missing = bind_functions(library);
        if (missing) {
            (void)snprintf(reason, sizeof reason, "the OpenCL loader lacks %s; OpenCL 1.2 is needed", missing);
            return reason;
        }
    }
    pthread_atfork(NULL, NULL, note_fork);
    return NULL;
}

bool loader_is_forked(void)
{
    return is_forked;
}

void loader_refuse_forked(const struct accc_site *site)
{
    if (is_forked)
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE,
                    "OpenCL cannot be used in a child forked after its parent used OpenCL; fork before the first "
                    "OpenACC directive or routine");
}

bool loader_is_out_of_memory(cl_int status)
{
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
}

bool loader_has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    opencl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static const char *status_name(cl_int status)
{
#define STATUS(name) {name, #name}
    static const struct {
        cl_int status;
        const char *name;
    } names[] = {
        STATUS(CL_DEVICE_NOT_AVAILABLE),
        STATUS(CL_COMPILER_NOT_AVAILABLE),
        STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        STATUS(CL_OUT_OF_RESOURCES),
        STATUS(CL_OUT_OF_HOST_MEMORY),
        STATUS(CL_MEM_COPY_OVERLAP),
        STATUS(CL_BUILD_PROGRAM_FAILURE),
        STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        STATUS(CL_INVALID_VALUE),
        STATUS(CL_INVALID_DEVICE),
        STATUS(CL_INVALID_CONTEXT),
        STATUS(CL_INVALID_COMMAND_QUEUE),
        STATUS(CL_INVALID_MEM_OBJECT),
        STATUS(CL_INVALID_BUILD_OPTIONS),
        STATUS(CL_INVALID_KERNEL_NAME),
        STATUS(CL_INVALID_ARG_INDEX),
        STATUS(CL_INVALID_ARG_VALUE),
        STATUS(CL_INVALID_ARG_SIZE),
        STATUS(CL_INVALID_KERNEL_ARGS),
        STATUS(CL_INVALID_WORK_GROUP_SIZE),
        STATUS(CL_INVALID_WORK_ITEM_SIZE),
        STATUS(CL_INVALID_OPERATION),
        STATUS(CL_INVALID_BUFFER_SIZE),
        STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
    };
#undef STATUS
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].status == status)
            return names[i].name;
    return "an error";
}

void loader_fail(cl_int status, const struct accc_site *site, enum error_code code, const char *action)
{
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
        code = ERROR_OUT_OF_MEMORY;
    error_fatal(site, code, "cannot %s: OpenCL reports %s (%d)", action, status_name(status), status);
}
