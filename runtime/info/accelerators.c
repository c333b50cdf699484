/* Reports on each accelerator. Some faults show only when a device is started, and libacc or the driver then ends the
 * process. So each device is described and started in a child process, and if that fails, its error message serves as
 * the reason. */
#include "runtime/extensions/parts/partition.h"
#include "runtime/info/report.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/drivers/driver.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void describe(const struct device_driver *driver, const struct device_description *device, size_t number)
{
    struct partition_offer offer = driver->offer(device);
    printf("\n%s device %zu: %s\n", driver->name, number, device->name);
    report_field("Kind", "%s", device->is_gpu ? "GPU" : "CPU");
    report_field("Vendor", "%s", device->vendor);
    report_field("Driver", "%s, %s", device->driver, device->platform);
    report_field("Interface", "%s", device->api == acc_device_api_cuda ? "CUDA" : "OpenCL");
    report_field("Units", "%u", offer.units);
    report_field("Memory", "%s", report_size(device->memory_bytes).text);
    report_field("Cache", "%s", report_size(device->cache_bytes).text);
    report_field("Local memory", "%s", report_size(device->local_bytes).text);
    report_field("Partitions", "%s", partition_describe(offer).text);
}

static void report_unusable(const struct device_driver *driver, size_t usable_count, const char *reason)
{
    const char *const *refusals;
    size_t count = driver->refusals(&refusals);
    if (count == 0 && usable_count > 0)
        return;
    printf("\n%s\n", driver->name);
    for (size_t i = 0; i < count; i++)
        report_field("Unusable", "%s", refusals[i]);
    if (count == 0)
        report_field("Unusable", "%s", reason);
}

/* Runs in the child. It sets `*has_device`, which the parent shares, as soon as it knows whether there is a device with
 * that number. */
static void report_device(const struct device_driver *driver, size_t number, volatile bool *has_device)
{
    const struct device_description *devices;
    const char *reason;
    size_t count = driver->discover(&devices, &reason);
    *has_device = number < count;
    if (number >= count) {
        report_unusable(driver, count, reason);
        return;
    }
    describe(driver, &devices[number], number);
    (void)fflush(stdout);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    driver->stop(driver->start(&devices[number]));
    report_field("Status", "usable");
}

static void run_child(const struct device_driver *driver, size_t number, volatile bool *has_device)
{
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        report_device(driver, number, has_device);
        (void)fflush(stdout);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        error_fatal(NULL, ERROR_SYSTEM, "cannot run a process to try the %s devices: %m", driver->name);
    if (status != 0 && !*has_device)
        printf("\n%s\n", driver->name);
    if (WIFSIGNALED(status))
        report_field("Status", "unusable: the driver crashes (%s)", strsignal(WTERMSIG(status)));
    else if (status != 0)
        report_field("Status", "unusable: it fails with the error above");
}

void report_accelerators(void)
{
    volatile bool *has_device = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (has_device == MAP_FAILED)
        error_fatal(NULL, ERROR_OUT_OF_MEMORY, "the host is out of memory");
    for (const struct device_driver *const *driver = drivers; *driver; driver++) {
        *has_device = !(*driver)->is_immediate;
        for (size_t number = 0; *has_device; number++) {
            *has_device = false;
            run_child(*driver, number, has_device);
        }
    }
}
