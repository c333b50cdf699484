/* Intercepts the program's own OpenCL calls. A driver's threads must not fault on managed memory, since they would wait
 * for their own device. So a transfer to or from managed memory first brings it back to the host, and is made blocking.
 * These functions have hidden visibility, so that libacc's own calls do not come here. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

enum { ARGUMENT_COUNT = 14, BLOCKING_ARGUMENT = 2, FLAGS_ARGUMENT = 1, USE_HOST_POINTER = 1 << 3 };

#define PARAMETERS                                                                                              \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k, void *l, \
        void *m, void *n
typedef void *opencl_function(PARAMETERS);

static void *forward(opencl_function *next, const char *routine, bool is_transfer, int host, void **at)
{
    if (accc_managed_contains(at[host])) {
        if (is_transfer)
            at[BLOCKING_ARGUMENT] = (void *)1;
        else if ((size_t)at[FLAGS_ARGUMENT] & USE_HOST_POINTER)
            accc_shim_fail(routine, "CL_MEM_USE_HOST_PTR cannot be given managed memory; use CL_MEM_COPY_HOST_PTR");
        accc_managed_bring_all_home();
    }
    return next(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11], at[12], at[13]);
}

/* `host` is the position of the argument that points to the host's memory. */
#define INTERPOSE(name, is_transfer, host)                                                        \
    __attribute__((weak, visibility("hidden"))) opencl_function interposed_##name __asm__(#name); \
    void *interposed_##name(PARAMETERS)                                                           \
    {                                                                                             \
        static _Atomic(void *) next;                                                              \
        void *arguments[ARGUMENT_COUNT] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n};             \
        return forward(next_definition(&next, #name), #name, is_transfer, host, arguments);       \
    }

INTERPOSE(clCreateBuffer, false, 3)
INTERPOSE(clCreateImage, false, 4)
INTERPOSE(clEnqueueReadBuffer, true, 5)
INTERPOSE(clEnqueueWriteBuffer, true, 5)
INTERPOSE(clEnqueueReadBufferRect, true, 10)
INTERPOSE(clEnqueueWriteBufferRect, true, 10)
INTERPOSE(clEnqueueReadImage, true, 7)
INTERPOSE(clEnqueueWriteImage, true, 7)
