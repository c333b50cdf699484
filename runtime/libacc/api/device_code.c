/* Functions that generated CPU code calls from inside a kernel: to find its gang and its globals, and in place of
 * abort, exit, stdout and stderr. */
#include "accc_abi.h"
#include "runtime/libacc/data/present.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/pool/kernels/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct accc_gang *accc_gang_self(void)
{
    return cpu_activity.gang ? cpu_activity.gang : &cpu_only_gang;
}

void *accc_global_address(const void *host)
{
    const struct device_launch *launch = cpu_activity.separate;
    if (!launch)
        return (void *)host;
    for (size_t i = 0; i < launch->global_count; i++)
        if (launch->globals[i].host == host)
            return launch->globals[i].address;
    void *address = present_translate((launch->device ? launch->device : registry_multicore())->present, host);
    return address ? address : (void *)host;
}

int accc_on_device(void)
{
    return cpu_activity.is_on_device;
}

void accc_abort(const char *file, int line)
{
    if (cpu_activity.gang)
        stop_by_abort(file, line);
    abort();
}

void accc_exit(const char *file, int line, int status)
{
    if (cpu_activity.gang)
        stop_by_exit(file, line, status);
    exit(status);
}

void *accc_standard_stream(int descriptor)
{
    return descriptor == STDOUT_FILENO ? stdout : stderr;
}
