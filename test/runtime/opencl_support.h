/* What the tests of the OpenCL driver share: a started device, kernels written by hand to docs/abi.md, and a way to
 * watch a fatal error. They use the first OpenCL device, and depend on nothing in the device library. */
#ifndef TEST_RUNTIME_OPENCL_SUPPORT_H
#define TEST_RUNTIME_OPENCL_SUPPORT_H

#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/drivers/driver.h"
#include "runtime/libacc/drivers/opencl/devices.h"
#include "runtime/libacc/drivers/opencl/driver.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* OpenCL C for a module's declarations, and for the parameter lists of its kernels. */
#define DECLARATIONS                                                                                             \
    "#ifndef TEST_LAUNCH\n#define TEST_LAUNCH\n"                                                                 \
    "typedef struct { ulong gangs[3], partial_bytes, gang_bytes, lane_bytes, heap, heap_bytes; } test_launch;\n" \
    "#define AT(type, name) ((__global type *)(name + name##_offset))\n#endif\n"
#define POINTER(name) "__global char *" #name ", long " #name "_offset, "
#define TRAILER "__global char *scratch, test_launch shape, acc_globals addresses"

/* Every test kernel takes the first one to three of these. */
struct arguments {
    struct accc_pointer a;
    long n;
    struct accc_pointer b;
};

static const struct accc_parameter parameters[] = {
    {"a", ACCC_PARAMETER_MAPPED, offsetof(struct arguments, a), .bytes = sizeof(struct accc_pointer)},
    {"n", ACCC_PARAMETER_VALUE, offsetof(struct arguments, n), .bytes = sizeof(long)},
    {"b", ACCC_PARAMETER_MAPPED, offsetof(struct arguments, b), .bytes = sizeof(struct accc_pointer)},
};

#define KERNEL_OF(module, at, name, count)                                                                      \
    .site = &(const struct accc_site){&(module), #module ".c", "main", .line = (at)}, .parameters = parameters, \
    .parameter_count = (count), .argument_bytes = sizeof(struct arguments), .symbol = #name

#define MODULE_OF(name, list)                                                                                     \
    .version = ACCC_ABI_VERSION, .targets = ACCC_TARGET_OPENCL, .file = #name ".c", .declarations = DECLARATIONS, \
    .kernels = (list), .kernel_count = COUNT(list)

/* For what a test cannot go on without. Unlike CMocka's checks, it is known not to return null. */
static inline void *require(void *pointer)
{
    if (!pointer) {
        perror("the test cannot be set up");
        abort();
    }
    return pointer;
}

struct bench {
    struct opencl_device device; /* a copy, which a test may change before it starts the device */
    struct device_context *context;
    struct device_stream *stream;
};

static inline struct opencl_device first_device(void)
{
    static const struct device_description *devices;
    const char *reason = NULL;
    if (!devices && opencl_driver.discover(&devices, &reason) == 0) {
        (void)fprintf(stderr, "%s\n", reason);
        exit(2);
    }
    return *(const struct opencl_device *)devices[0].handle;
}

static inline struct bench *bench_start(struct opencl_device device)
{
    struct bench *bench = require(malloc(sizeof *bench));
    bench->device = device;
    bench->context = opencl_driver.start(&(struct device_description){.handle = &bench->device});
    bench->stream = opencl_driver.open_stream(bench->context);
    return bench;
}

static inline void bench_stop(struct bench *bench)
{
    opencl_driver.close_stream(bench->stream);
    opencl_driver.stop(bench->context);
    free(bench);
}

static inline int set_up(void **state)
{
    *state = bench_start(first_device());
    return 0;
}

static inline int tear_down(void **state)
{
    bench_stop(*state);
    return 0;
}

static inline char *allocate_zeroed(const struct bench *bench, size_t bytes)
{
    char *address = opencl_driver.allocate(bench->context, bytes);
    assert_non_null(address);
    opencl_driver.zero(bench->stream, NULL, address, bytes);
    return address;
}

static inline void put(const struct bench *bench, void *to, const void *from, size_t bytes)
{
    opencl_driver.copy_in(bench->stream, NULL, to, from, bytes);
    opencl_driver.finish(bench->stream);
}

static inline void get(const struct bench *bench, void *to, const void *from, size_t bytes)
{
    opencl_driver.copy_out(bench->stream, NULL, to, from, bytes);
    opencl_driver.finish(bench->stream);
}

static inline long get_long(const struct bench *bench, const void *from)
{
    long value;
    get(bench, &value, from, sizeof value);
    return value;
}

static inline struct accc_pointer at(void *address)
{
    return (struct accc_pointer){address, address, 0};
}

static inline void launch(const struct bench *bench, struct accc_kernel *kernel, struct arguments arguments,
                          struct accc_shape shape)
{
    opencl_driver.launch(bench->stream, &(struct device_launch){kernel, &arguments, .shape = shape});
}

static inline void launch_one_gang(const struct bench *bench, struct accc_kernel *kernel, struct arguments arguments)
{
    launch(bench, kernel, arguments, (struct accc_shape){.gangs = {1}, .vector_length = 1});
}

/* ---- Scenes: functions that run in a fresh process, since a forked one cannot use OpenCL ---- */

struct scene {
    const char *name;
    void (*play)(void);
};

/* For main: if the command line names a scene, plays it and exits. */
static inline void play_named_scene(int argc, char **argv, const struct scene *scenes, size_t count)
{
    for (size_t i = 0; argc == 2 && i < count; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            exit(0);
        }
    }
}

/* Checks the scene's exit status, and that its output holds `expected`. `prefix` is shell text before the command. */
static inline void expect_scene(const char *prefix, const char *name, int status, const char *expected)
{
    char command[1024], output[8192];
    (void)snprintf(command, sizeof command, "%s /proc/%d/exe %s 2>&1", prefix, (int)getpid(), name);
    FILE *pipe = require(popen(command, "r"));
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int ending = pclose(pipe);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status || !strstr(output, expected))
        fail_msg("%s should exit with %d and print '%s', but ended with %#x and printed:\n%s", name, status, expected,
                 ending, output);
}

#endif
