/* The CUDA backend's table, and its operations on contexts, memory and programs. It works in the device's primary
 * context, which CUDA's runtime and libraries also use, so they and libacc can share memory and streams.
 *
 * Programs are still compiled by OpenCL. NVIDIA's OpenCL binary is PTX text, which CUDA can load. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/commands.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/loader.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/ptx.h"
#include "runtime/libacc/drivers/opencl/backends/opencl/compiler.h"

#include <stdlib.h>

struct cuda_state {
    unsigned long long context_id; /* detects a reset, after which the context has the same handle but a new id */
    pthread_mutex_t compiler_lock; /* held during a build; NVIDIA's driver does only one at a time anyway */
    cl_context compiler;           /* the OpenCL context for compiling; null until a program must be compiled */
};

static struct cuda_state *own_state(const struct opencl_context *context)
{
    return context->state;
}

/* ---- Contexts ---- */

static void *retain_context(const struct opencl_device *device)
{
    void *handle = NULL;
    cuda_check(cuda.DevicePrimaryCtxRetain(&handle, device->cuda_device), NULL, ERROR_DEVICE_INIT, "start the device");
    return handle;
}

static void start(struct opencl_context *context)
{
    struct cuda_state *state = context->state = memory_allocate(1, sizeof *state);
    pthread_mutex_init(&state->compiler_lock, NULL);
    context->handle = retain_context(context->device);
    cuda_check(cuda.CtxGetId(context->handle, &state->context_id), NULL, ERROR_DEVICE_INIT, "start the device");
}

/* Releases the OpenCL context that is used for compiling, which takes some hundreds of megabytes of device memory. */
static bool drop_compiler(const struct opencl_context *context)
{
    struct cuda_state *state = own_state(context);
    pthread_mutex_lock(&state->compiler_lock);
    bool had_one = state->compiler;
    if (had_one)
        opencl.ReleaseContext(state->compiler);
    state->compiler = NULL;
    pthread_mutex_unlock(&state->compiler_lock);
    return had_one;
}

static void stop(struct opencl_context *context)
{
    drop_compiler(context);
    pthread_mutex_destroy(&own_state(context)->compiler_lock);
    free(context->state);
    cuda.DevicePrimaryCtxRelease(context->device->cuda_device);
}

/* Detects only a shutdown or a reset. Any other failure is left for the next command to report. */
static const char *find_loss(const struct opencl_context *context)
{
    unsigned long long id = own_state(context)->context_id;
    int status = cuda.CtxGetId(context->handle, &id);
    if (status == CUDA_DEINITIALIZED)
        return "CUDA's driver has shut down, since the process is exiting\n"
               "  note: call acc_init before the program's first CUDA call";
    if (status == CUDA_CONTEXT_IS_DESTROYED || status == CUDA_INVALID_CONTEXT || id != own_state(context)->context_id)
        return "the program has reset the device through CUDA, which destroyed OpenACC's data and queues\n"
               "  note: call acc_shutdown before cudaDeviceReset";
    return NULL;
}

/* The reference to the context is never released, just as CUDA's runtime never releases its own. The thread may go on
 * using the context after acc_shutdown. */
static void select_device(const struct opencl_device *device)
{
    cuda_check(cuda.CtxSetCurrent(retain_context(device)), NULL, ERROR_DEVICE_INIT, "choose the device");
}

/* ---- Memory ---- */

static bool allocate(const struct opencl_context *context, struct buffer *buffer)
{
    CUDA_ENTER(context->handle);
    int status = cuda.MemAlloc(&buffer->address, buffer->bytes);
    if (status == CUDA_OUT_OF_MEMORY)
        return false;
    cuda_check(status, NULL, ERROR_SYSTEM, "allocate device memory");
    return true;
}

static void release(const struct opencl_context *context, const struct buffer *buffer)
{
    CUDA_ENTER(context->handle);
    cuda.MemFree(buffer->address);
}

static bool is_programs_memory(const struct opencl_context *context, uintptr_t address, size_t bytes)
{
    CUDA_ENTER(context->handle);
    uint64_t start;
    size_t length;
    return cuda.MemGetAddressRange(&start, &length, address) == CUDA_SUCCESS && bytes <= length - (address - start);
}

/* The wait is needed because CUDA may read the source of a small copy at once, even if the default stream has yet to
 * fill it. */
static bool claim_host_memory(const struct opencl_context *context, const void *memory)
{
    CUDA_ENTER(context->handle);
    unsigned type = 0;
    if (cuda.PointerGetAttribute(&type, CUDA_ATTRIBUTE_MEMORY_TYPE, (uintptr_t)memory) != CUDA_SUCCESS || type == 0)
        return false;
    cuda.StreamSynchronize(NULL); /* any failure will be reported by the copy */
    return true;
}

static bool pin(const struct opencl_context *context, struct pinned *pinned)
{
    CUDA_ENTER(context->handle);
    return cuda.MemAllocHost((void **)&pinned->memory, pinned->bytes) == CUDA_SUCCESS;
}

static void unpin(const struct opencl_context *context, const struct pinned *pinned)
{
    CUDA_ENTER(context->handle);
    cuda.MemFreeHost(pinned->memory);
}

/* ---- Programs ---- */

/* Returns null if CUDA cannot run the binary, and puts the reason in *log. */
static void *load_binary(const struct opencl_context *context, struct binary binary, char **log)
{
    char *text = ptx_prepare(binary);
    if (!text) {
        *log =
            text_format("its PTX reads registers that only OpenCL sets; run the program with ACC_DEVICE_TYPE=opencl");
        return NULL;
    }
    CUDA_ENTER(context->handle);
    char said[4096] = "";
    void *module = NULL;
    int status = cuda.ModuleLoadDataEx(&module, text, 2, (int[]){CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_BYTES},
                                       (void *[]){said, (void *)(sizeof said - 1)});
    free(text);
    if (status == CUDA_SUCCESS)
        return module;
    *log = text_format("CUDA does not load its PTX (%s)\n%s", cuda_status_name(status), said);
    return NULL;
}

static void *compile(const struct opencl_context *context, const char *source, const char *options,
                     struct binary *binary, char **log)
{
    struct cuda_state *state = own_state(context);
    pthread_mutex_lock(&state->compiler_lock);
    if (!state->compiler)
        state->compiler = compiler_create_context(context);
    cl_program program = compiler_build(state->compiler, context->device->id, source, options, log);
    struct binary built = {0};
    if (program) {
        built = compiler_take_binary(program);
        opencl.ReleaseProgram(program);
    }
    pthread_mutex_unlock(&state->compiler_lock);

    void *module = program ? load_binary(context, built, log) : NULL;
    if (binary)
        *binary = built;
    else
        free(built.data);
    return module;
}

static void *load(const struct opencl_context *context, struct binary binary, const char *options)
{
    (void)options;
    char *log = NULL;
    void *module = load_binary(context, binary, &log);
    free(log);
    return module;
}

static void unload(const struct opencl_context *context, void *program)
{
    CUDA_ENTER(context->handle);
    cuda.ModuleUnload(program);
}

static void open_kernel(const struct opencl_context *context, struct kernel_object *kernel, void *program,
                        const char *symbol)
{
    CUDA_ENTER(context->handle);
    int limit = 0;
    cuda_check(cuda.ModuleGetFunction(&kernel->handle, program, symbol), kernel->site, ERROR_EXECUTION,
               "find the kernel in its program");
    cuda_check(cuda.FuncGetAttribute(&limit, CUDA_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel->handle), kernel->site,
               ERROR_EXECUTION, "learn the kernel's largest work-group");
    kernel->lane_limit = (size_t)limit;
}

const struct backend cuda_backend = {
    .api = acc_device_api_cuda,
    .start = start,
    .stop = stop,
    .find_loss = find_loss,
    .make_room = drop_compiler,
    .select = select_device,
    .allocate = allocate,
    .release = release,
    .is_programs_memory = is_programs_memory,
    .claim_host_memory = claim_host_memory,
    .pin = pin,
    .unpin = unpin,
    .compile = compile,
    .load = load,
    .unload = unload,
    .open_kernel = open_kernel,
    .open_queue = cuda_open_queue,
    .close_queue = cuda_close_queue,
    .use_queue = cuda_use_queue,
    .write = cuda_write,
    .read = cuda_read,
    .copy = cuda_copy,
    .zero = cuda_zero,
    .launch = cuda_launch,
    .flush = cuda_flush,
    .finish = cuda_finish,
    .is_done = cuda_is_done,
    .await = cuda_await,
    .take_length = cuda_take_length,
};
