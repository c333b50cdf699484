/* The part of CUDA's driver API that libacc calls. It is declared here and reached through a table, so that neither
 * building nor running a program needs CUDA. Handles are `void *`, device addresses `uint64_t`, and each function
 * returns a CUresult. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_LOADER_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_LOADER_H

#include "runtime/libacc/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CUDA_SUCCESS = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_DEINITIALIZED = 4,
    CUDA_INVALID_CONTEXT = 201,
    CUDA_NOT_READY = 600,
    CUDA_CONTEXT_IS_DESTROYED = 709,

    CUDA_ATTRIBUTE_COMPUTE_MODE = 20,
    CUDA_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CUDA_ATTRIBUTE_MEMORY_TYPE = 2,
    CUDA_JIT_ERROR_LOG = 5,
    CUDA_JIT_ERROR_LOG_BYTES = 6,
    CUDA_EVENT_DISABLE_TIMING = 2,
    CUDA_STREAM_PER_THREAD = 2,
    CUDA_UUID_BYTES = 16,
};

/* CUDA_KERNEL_NODE_PARAMS_v2. */
struct cuda_kernel_node {
    void *function;
    unsigned grid[3], block[3], shared_bytes;
    void **arguments, **extra;
    void *kernel, *context;
};

/* Each entry gives a function's name without "cu", the version suffix of its symbol, and its parameters. */
#define CUDA_FUNCTIONS(X)                                                                                      \
    X(CtxGetCurrent, "", void **context)                                                                       \
    X(CtxGetDevice, "", int *device)                                                                           \
    X(CtxGetId, "", void *context, unsigned long long *id)                                                     \
    X(CtxPopCurrent, "_v2", void **context)                                                                    \
    X(CtxPushCurrent, "_v2", void *context)                                                                    \
    X(CtxSetCurrent, "", void *context)                                                                        \
    X(DeviceGet, "", int *device, int ordinal)                                                                 \
    X(DeviceGetAttribute, "", int *value, int attribute, int device)                                           \
    X(DeviceGetUuid, "_v2", void *uuid, int device)                                                            \
    X(DevicePrimaryCtxRelease, "_v2", int device)                                                              \
    X(DevicePrimaryCtxRetain, "", void **context, int device)                                                  \
    X(EventCreate, "", void **event, unsigned flags)                                                           \
    X(EventDestroy, "_v2", void *event)                                                                        \
    X(EventElapsedTime, "", float *milliseconds, void *start, void *end)                                       \
    X(EventRecord, "", void *event, void *stream)                                                              \
    X(EventSynchronize, "", void *event)                                                                       \
    X(FuncGetAttribute, "", int *value, int attribute, void *function)                                         \
    X(GetErrorName, "", int status, const char **name)                                                         \
    X(GraphAddKernelNode, "_v2", void **node, void *graph, void *const *after, size_t count,                   \
      const struct cuda_kernel_node *launch)                                                                   \
    X(GraphCreate, "", void **graph, unsigned flags)                                                           \
    X(GraphDestroy, "", void *graph)                                                                           \
    X(GraphExecDestroy, "", void *executable)                                                                  \
    X(GraphInstantiateWithFlags, "", void **executable, void *graph, unsigned long long flags)                 \
    X(GraphLaunch, "", void *executable, void *stream)                                                         \
    X(Init, "", unsigned flags)                                                                                \
    X(LaunchKernel, "", void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,   \
      unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments, void **extra) \
    X(MemAlloc, "_v2", uint64_t *address, size_t bytes)                                                        \
    X(MemAllocHost, "_v2", void **memory, size_t bytes)                                                        \
    X(MemFree, "_v2", uint64_t address)                                                                        \
    X(MemFreeHost, "", void *memory)                                                                           \
    X(MemGetAddressRange, "_v2", uint64_t *start, size_t *bytes, uint64_t address)                             \
    X(MemcpyDtoDAsync, "_v2", uint64_t to, uint64_t from, size_t bytes, void *stream)                          \
    X(MemcpyDtoHAsync, "_v2", void *to, uint64_t from, size_t bytes, void *stream)                             \
    X(MemcpyHtoDAsync, "_v2", uint64_t to, const void *from, size_t bytes, void *stream)                       \
    X(MemsetD8Async, "", uint64_t to, unsigned char value, size_t bytes, void *stream)                         \
    X(ModuleGetFunction, "", void **function, void *module, const char *name)                                  \
    X(ModuleLoadDataEx, "", void **module, const void *image, unsigned count, int *options, void **values)     \
    X(ModuleUnload, "", void *module)                                                                          \
    X(PointerGetAttribute, "", void *value, int attribute, uint64_t address)                                   \
    X(StreamCreate, "", void **stream, unsigned flags)                                                         \
    X(StreamDestroy, "_v2", void *stream)                                                                      \
    X(StreamGetCtx, "", void *stream, void **context)                                                          \
    X(StreamQuery, "", void *stream)                                                                           \
    X(StreamSynchronize, "", void *stream)

struct cuda_functions {
#define CUDA_FIELD(name, suffix, ...) int (*name)(__VA_ARGS__);
    CUDA_FUNCTIONS(CUDA_FIELD)
#undef CUDA_FIELD
};

/* Valid once cuda_open has succeeded. */
extern struct cuda_functions cuda;

/* Opens and starts the driver. Returns null, or why CUDA cannot be used. One thread calls it. */
const char *cuda_open(void);

const char *cuda_status_name(int status);
/* Ends the process if a CUDA call failed. `action` completes the phrase "cannot ..." in the message. */
void cuda_check(int status, const struct accc_site *site, enum error_code code, const char *action);

/* Makes a context current until the end of the enclosing block. If the thread had another current context, that is then
 * restored. If it had none, this one stays current. */
#define CUDA_ENTER(context) __attribute__((cleanup(cuda_leave), unused)) const bool has_pushed = cuda_enter(context)
bool cuda_enter(void *context);
void cuda_leave(const bool *has_pushed);

#endif
