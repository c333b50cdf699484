/* The tests' shared functions. */
#include "checks.h"

#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

const struct accc_site first_site = {.file = "user.c", .function = "main", .line = 10};
const struct accc_site second_site = {.file = "user.c", .function = "main", .line = 20};

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    REQUIRE(memory);
    return memory;
}

void await_count(atomic_int *counter, int count)
{
    while (atomic_load(counter) < count)
        sched_yield();
}

void requirement_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: '%s' does not hold\n", file, line, condition);
    _exit(2);
}

void check_child(void (*body)(void), int status, const char *const *texts)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    fflush(NULL);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        body();
        _exit(0);
    }
    close(ends[1]);

    static char output[1 << 16];
    size_t length = 0;
    for (ssize_t got; (got = read(ends[0], output + length, sizeof output - 1 - length)) > 0;)
        length += (size_t)got;
    output[length] = '\0';
    close(ends[0]);

    int result;
    REQUIRE(waitpid(child, &result, 0) == child);
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status)
        fail_msg("the child ended with wait status %#x, and printed:\n%s", result, output);
    for (const char *rest = output; rest && *texts; texts++)
        if (!(rest = strstr(rest, *texts)))
            fail_msg("'%s' is missing from:\n%s", *texts, output);
}

int device_int(const int *host)
{
    int value;
    acc_memcpy_from_device(&value, acc_deviceptr((void *)host), sizeof value);
    return value;
}

void set_device_int(int *host, int value)
{
    acc_memcpy_to_device(acc_deviceptr(host), &value, sizeof value);
}

void *device_pointer(void *host)
{
    void *value;
    acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
    return value;
}

size_t device_bytes_used(void)
{
    return acc_get_property(0, acc_device_current, acc_property_memory) -
           acc_get_property(0, acc_device_current, acc_property_free_memory);
}

void run_region(struct accc_kernel *kernel, void *arguments, struct accc_shape shape, int async)
{
    struct accc_region region;
    accc_region_begin(&region, kernel->site, ACCC_REGION_COMPUTE, async, NULL, 0);
    accc_launch(&region, kernel, arguments, &shape);
    accc_region_end(&region);
}

struct call {
    void (*function)(void *context);
    void *context;
};

static void make_call(const void *arguments, const struct accc_gang *gang)
{
    const struct call *call = arguments;
    (void)gang;
    call->function(call->context);
}

void run_function(void (*function)(void *context), void *context, int async)
{
    static struct accc_kernel kernel = {.site = &first_site, .argument_bytes = sizeof(struct call), .run = make_call};
    run_region(&kernel, &(struct call){function, context}, (struct accc_shape){.gangs = {1}}, async);
}
