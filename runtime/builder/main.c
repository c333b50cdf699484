/* A builder is a helper process that compiles OpenCL C into binaries for a running program, ahead of the launches that
 * need them. This executable is embedded in libacc. A builder never reports an error: if anything goes wrong it just
 * exits, and libacc compiles the OpenCL program itself. */
#include "runtime/builder/protocol.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LISTED = 256, OWNER_CHECK_MS = 200, NICENESS = 10 };

static void *loader;
#define CALL(name, ...) ((__typeof__(name) *)find_function(#name))(__VA_ARGS__)

static void require(bool condition)
{
    if (!condition)
        _exit(1);
}

static void *find_function(const char *name)
{
    void *function = dlsym(loader, name);
    require(function);
    return function;
}

/* Forks, and ends the process that libacc started. The builder is then no longer a child of the user's program, whose
 * calls of wait() cannot find it. */
static void detach(void)
{
    pid_t child = fork();
    if (child != 0)
        _exit(child < 0);
    if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) != 0)
        for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++)
            close(descriptor);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
}

/* Exits when the socket closes or the owner process has gone. Watching the socket is not enough, since a child of the
 * owner may keep it open. */
static void *watch(void *argument)
{
    pid_t owner = (pid_t)strtol(argument, NULL, 10);
    struct pollfd socket = {STDIN_FILENO, POLLRDHUP, 0};
    while (poll(&socket, 1, OWNER_CHECK_MS) <= 0 && kill(owner, 0) == 0)
        continue;
    _exit(0);
}

static cl_device_id find_device(char **arguments, cl_platform_id *platform)
{
    cl_platform_id platforms[MOST_LISTED] = {0};
    cl_device_id devices[MOST_LISTED] = {0};
    char name[1024] = "";
    CALL(clGetPlatformIDs, MOST_LISTED, platforms, NULL);
    *platform = platforms[strtoul(arguments[BUILDER_PLATFORM], NULL, 10) % MOST_LISTED];
    require(*platform);
    CALL(clGetDeviceIDs, *platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, devices, NULL);
    cl_device_id device = devices[strtoul(arguments[BUILDER_DEVICE], NULL, 10) % MOST_LISTED];
    require(device);
    /* Check that this is the same device. The program may have opened OpenCL itself under other settings, and got a
     * different list. */
    CALL(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    require(strcmp(name, arguments[BUILDER_DEVICE_NAME]) == 0);
    return device;
}

/* Loading PTX compiles it again, to machine code, which takes a third as long as the build. Do that here too. CUDA
 * keeps the result in its own cache, where the program then finds it. */
static void load_ahead(const unsigned char *text, int device)
{
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW), *context, *module;
    if (!cuda)
        return;
    int (*init)(unsigned) = dlsym(cuda, "cuInit");
    int (*retain)(void **, int) = dlsym(cuda, "cuDevicePrimaryCtxRetain");
    int (*set_current)(void *) = dlsym(cuda, "cuCtxSetCurrent");
    int (*load)(void **, const void *, unsigned, int *, void **) = dlsym(cuda, "cuModuleLoadDataEx");
    if (init(0) == 0 && retain(&context, device) == 0 && set_current(context) == 0)
        load(&module, text, 0, NULL, NULL);
}

static void answer(cl_context context, cl_device_id device, const char *source, char **arguments)
{
    cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
    require(program);
    size_t bytes = 0;
    if (CALL(clBuildProgram, program, 1, &device, arguments[BUILDER_OPTIONS], NULL, NULL) == CL_SUCCESS)
        CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    unsigned char *binary = bytes ? calloc(bytes + 1, 1) : NULL;
    if (!binary || CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) != CL_SUCCESS)
        bytes = 0;
    int cuda_device = (int)strtol(arguments[BUILDER_CUDA_DEVICE], NULL, 10);
    if (bytes && cuda_device >= 0)
        load_ahead(binary, cuda_device);
    require(message_send(STDIN_FILENO, binary, bytes));
    free(binary);
    CALL(clReleaseProgram, program);
}

int main(int count, char **arguments)
{
    require(count == BUILDER_ARGUMENT_COUNT);
    detach();
    pthread_t watcher;
    require(pthread_create(&watcher, NULL, watch, arguments[BUILDER_OWNER]) == 0);
    loader = dlopen(arguments[BUILDER_LOADER], RTLD_NOW);
    require(loader);

    cl_platform_id platform;
    cl_device_id device = find_device(arguments, &platform);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context context = CALL(clCreateContext, properties, 1, &device, NULL, NULL, NULL);
    require(context && message_send(STDIN_FILENO, NULL, 0));
    uint64_t bytes;
    for (char *source; (source = message_receive(STDIN_FILENO, &bytes)); free(source))
        answer(context, device, source, arguments);
    _exit(0);
}
