/* Starts builder processes. The builder's executable is embedded in libacc and is run from a file in memory, so a
 * program that was linked with -static-libacc needs no other file. */
#include "runtime/libacc/drivers/opencl/program/spawn.h"

#include "runtime/builder/protocol.h"
#include "runtime/libacc/base/memory.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "builder_image:\n"
        ".incbin \"" BUILDER_PATH "\"\n"
        "builder_image_end:\n"
        ".popsection");
extern const char builder_image[] __attribute__((visibility("hidden")));
extern const char builder_image_end[] __attribute__((visibility("hidden")));

enum { MOST_LISTED = 256 };

static char **environment;

void spawn_keep_environment(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    environment = memory_allocate(count + 1, sizeof *environment);
    for (size_t i = 0; i < count; i++)
        environment[i] = memory_copy(environ[i], strlen(environ[i]) + 1);
}

struct number {
    char text[24];
};

static struct number number_text(long value)
{
    struct number number;
    (void)snprintf(number.text, sizeof number.text, "%ld", value);
    return number;
}

/* These two give -1 for what OpenCL does not list, such as a part of a device. */
static long platform_number(const struct opencl_device *device)
{
    cl_platform_id platforms[MOST_LISTED] = {0};
    opencl.GetPlatformIDs(MOST_LISTED, platforms, NULL);
    long number = MOST_LISTED - 1;
    while (number >= 0 && platforms[number] != device->platform)
        number--;
    return number;
}

static long device_number(const struct opencl_device *device)
{
    cl_device_id ids[MOST_LISTED] = {0};
    opencl.GetDeviceIDs(device->platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, ids, NULL);
    long number = MOST_LISTED - 1;
    while (number >= 0 && ids[number] != device->id)
        number--;
    return number;
}

/* Keeps a descriptor clear of the standard streams, which the program may have closed. */
static int above_standard(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static bool run(int image, int socket, char *const *arguments)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", image);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    pid_t child;
    bool has_started = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) == 0 &&
                       posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                       posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0 &&
                       posix_spawn(&child, path, &actions, NULL, arguments, environment) == 0;
    posix_spawn_file_actions_destroy(&actions);
    /* The child ends as soon as it has forked the builder. */
    while (has_started && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return has_started;
}

static int start(char *const *arguments)
{
    size_t bytes = (uintptr_t)builder_image_end - (uintptr_t)builder_image;
    int image = above_standard(memfd_create("accc-builder", MFD_CLOEXEC)), ends[2];
    if (image < 0)
        return -1;
    if (write(image, builder_image, bytes) != (ssize_t)bytes ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        close(image);
        return -1;
    }
    int own = above_standard(ends[0]), other = above_standard(ends[1]);
    if (own >= 0 && (other < 0 || !run(image, other, arguments))) {
        close(own);
        own = -1;
    }
    if (other >= 0)
        close(other);
    close(image);
    return own;
}

int spawn_builder(const struct opencl_device *device, const char *options)
{
    Dl_info loader;
    long platform = platform_number(device), number = device_number(device);
    if (getauxval(AT_SECURE) || platform < 0 || number < 0 || !dladdr((void *)opencl.BuildProgram, &loader))
        return -1;
    struct number numbers[] = {number_text(platform), number_text(number), number_text(getpid()),
                               number_text(device->backend == &cuda_backend ? device->cuda_device : -1)};
    const char *arguments[BUILDER_ARGUMENT_COUNT + 1] = {
        "accc-builder",
        [BUILDER_LOADER] = loader.dli_fname,
        [BUILDER_PLATFORM] = numbers[0].text,
        [BUILDER_DEVICE] = numbers[1].text,
        [BUILDER_DEVICE_NAME] = device->name,
        [BUILDER_OPTIONS] = options,
        [BUILDER_CUDA_DEVICE] = numbers[3].text,
        [BUILDER_OWNER] = numbers[2].text,
    };
    return start((char *const *)arguments);
}
