// Data stays on the device while only regions touch it. The host gets back what it touches, and little more.
// RUN: %accc -ta=tesla:managed -D_GNU_SOURCE %s -o %t && %t
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COUNT = 1 << 20 };

/* The C library's own `syscall` fails where the host would fault, and moves nothing. */
static bool host_has(const void *address)
{
    long (*unmanaged_syscall)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return unmanaged_syscall(SYS_faccessat, -1, address, F_OK) == 0 || errno != EFAULT;
}

static void step(int *values)
{
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++)
        values[i]++;
}

int main(void)
{
    int *values = calloc(COUNT, sizeof *values), *unrelated = calloc(COUNT, sizeof *unrelated);
    for (int i = 0; i < 3; i++) {
        step(values);
        assert(!host_has(values) && !host_has(values + COUNT - 1) && host_has(unrelated));
    }
    assert(((volatile int *)values)[COUNT / 2] == 3);
    assert(host_has(values + COUNT / 2) && !host_has(values) && !host_has(values + COUNT - 1));
    free(unrelated);
    free(values);
    return 0;
}
