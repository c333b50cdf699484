/* The OpenCL API, called through a table of function pointers that is filled in at run time. A program can therefore
 * start on a machine that has no OpenCL library. */
#ifndef LIBACC_DRIVERS_OPENCL_LOADER_H
#define LIBACC_DRIVERS_OPENCL_LOADER_H

#include "runtime/libacc/base/error.h"

#include <stdbool.h>

/* Target OpenCL 3.0, so that the headers declare the queries for newer devices. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#define OPENCL_FUNCTIONS(X)                   \
    X(BuildProgram)                           \
    X(CreateBuffer)                           \
    X(CreateCommandQueue)                     \
    X(CreateContext)                          \
    X(CreateKernel)                           \
    X(CreateProgramWithBinary)                \
    X(CreateProgramWithSource)                \
    X(CreateSubDevices)                       \
    X(CreateSubBuffer)                        \
    X(EnqueueCopyBuffer)                      \
    X(EnqueueFillBuffer)                      \
    X(EnqueueMapBuffer)                       \
    X(EnqueueMarkerWithWaitList)              \
    X(EnqueueNDRangeKernel)                   \
    X(EnqueueReadBuffer)                      \
    X(EnqueueUnmapMemObject)                  \
    X(EnqueueWriteBuffer)                     \
    X(Finish)                                 \
    X(Flush)                                  \
    X(GetCommandQueueInfo)                    \
    X(GetDeviceIDs)                           \
    X(GetDeviceInfo)                          \
    X(GetEventInfo)                           \
    X(GetEventProfilingInfo)                  \
    X(GetExtensionFunctionAddressForPlatform) \
    X(GetKernelWorkGroupInfo)                 \
    X(GetPlatformIDs)                         \
    X(GetPlatformInfo)                        \
    X(GetProgramBuildInfo)                    \
    X(GetProgramInfo)                         \
    X(ReleaseCommandQueue)                    \
    X(ReleaseContext)                         \
    X(ReleaseDevice)                          \
    X(ReleaseEvent)                           \
    X(ReleaseKernel)                          \
    X(ReleaseMemObject)                       \
    X(ReleaseProgram)                         \
    X(RetainCommandQueue)                     \
    X(SetKernelArg)                           \
    X(WaitForEvents)

/* Functions of OpenCL 2.0, which are null if the loader is older. */
#define OPENCL_LATER_FUNCTIONS(X) \
    X(EnqueueSVMMemFill) X(EnqueueSVMMemcpy) X(SVMAlloc) X(SVMFree) X(SetKernelArgSVMPointer) X(SetKernelExecInfo)

struct opencl_functions {
#define OPENCL_FIELD(name) __typeof__(cl##name) *name;
    OPENCL_FUNCTIONS(OPENCL_FIELD)
    OPENCL_LATER_FUNCTIONS(OPENCL_FIELD)
#undef OPENCL_FIELD
};

/* Valid once loader_open has succeeded. */
extern struct opencl_functions opencl;

/* Called once. Returns null, or why OpenCL cannot be used. */
const char *loader_open(void);

/* Whether this process was forked from one that had opened OpenCL. A driver's threads and device mappings do not
 * survive a fork, so any OpenCL call in this process may hang. */
bool loader_is_forked(void);
void loader_refuse_forked(const struct accc_site *site);

bool loader_is_out_of_memory(cl_int status);
/* Whether the event's command has finished or failed. It does not wait. */
bool loader_has_ended(cl_event event);

/* Reports a failed OpenCL call and ends the process. `action` completes the phrase "cannot ..." in the message. */
_Noreturn void loader_fail(cl_int status, const struct accc_site *site, enum error_code code, const char *action);

static inline void loader_check(cl_int status, const struct accc_site *site, enum error_code code, const char *action)
{
    if (status != CL_SUCCESS)
        loader_fail(status, site, code, action);
}

#endif
