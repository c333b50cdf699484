/* Some faults show only when a device is started, and libacc or the driver then ends the process. So each device is
 * described and started by a child, whose last words are the reason. */
#include "runtime/info/report.h"
#include "runtime/libacc/opencl/devices.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void describe(const struct device_description *description, size_t number)
{
    const struct opencl_device *device = description->handle;
    cl_ulong cache = 0, local = 0;
    opencl.GetDeviceInfo(device->id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache, &cache, NULL);
    opencl.GetDeviceInfo(device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    printf("\nOpenCL device %zu: %s\n", number, device->name);
    report_field("Kind", "%s", description->is_gpu ? "GPU" : "CPU");
    report_field("Vendor", "%s", device->vendor);
    report_field("Driver", "%s, %s", device->driver, device->platform_version);
    report_field("Units", "%zu", device->limits.compute_units);
    report_field("Memory", "%s", report_size(device->memory_bytes).text);
    report_field("Cache", "%s", report_size(cache).text);
    report_field("Local memory", "%s", report_size(local).text);
    report_field("Partitions", "%s", partition_describe(opencl_driver.offer(description)).text);
}

static void report_unusable(size_t usable_count, const char *reason)
{
    const char *const *refusals;
    size_t count = devices_refusals(&refusals);
    if (count == 0 && usable_count > 0)
        return;
    printf("\nOpenCL\n");
    for (size_t i = 0; i < count; i++)
        report_field("Unusable", "%s", refusals[i]);
    if (count == 0)
        report_field("Unusable", "%s", reason);
}

/* In the child. `has_device` is set as soon as that is known. */
static void report_device(size_t number, volatile bool *has_device)
{
    const struct device_description *devices;
    const char *reason;
    size_t count = opencl_driver.discover(&devices, &reason);
    *has_device = number < count;
    if (number >= count) {
        report_unusable(count, reason);
        return;
    }
    describe(&devices[number], number);
    (void)fflush(stdout);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    opencl_driver.stop(opencl_driver.start(&devices[number]));
    report_field("Status", "usable");
}

static void run_child(size_t number, volatile bool *has_device)
{
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        report_device(number, has_device);
        (void)fflush(stdout);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        error_fatal(NULL, ERROR_SYSTEM, "cannot run a process to try the OpenCL devices: %m");
    if (status != 0 && !*has_device)
        printf("\nOpenCL\n");
    if (WIFSIGNALED(status))
        report_field("Status", "unusable: the driver crashes (%s)", strsignal(WTERMSIG(status)));
    else if (status != 0)
        report_field("Status", "unusable: it fails with the error above");
}

void report_opencl(void)
{
    volatile bool *has_device = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (has_device == MAP_FAILED)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    size_t number = 0;
    do {
        *has_device = false;
        run_child(number++, has_device);
    } while (*has_device);
}
