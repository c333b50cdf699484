/* The checker's entry points. This file pairs each kernel with its reference, runs the two in turn at each launch, and
 * prints the summary at exit. */
#include "runtime/extensions/check/check.h"

#include "runtime/extensions/check/absent.h"
#include "runtime/extensions/check/bounds.h"
#include "runtime/extensions/check/compare.h"
#include "runtime/extensions/check/history.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/launch.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct pairing {
    const struct accc_kernel *kernel;
    const struct accc_check_kernel *checked;
    UT_hash_handle hh;
};

static void check_launch(struct channel *channel, struct device_launch *launch);
static const struct check_hooks own_hooks = {check_mapping_created, check_mapping_copied, check_launch, check_shares};

/* The checker's lock. It is taken before any of libacc's other locks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t pairings_lock = PTHREAD_MUTEX_INITIALIZER;
static struct pairing *pairings;
static bool is_child;

/* ---- Modules ---- */

/* Another thread may have been in the middle of a run at the fork. That is harmless, since each run starts afresh. */
static void after_fork_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_mutex_init(&pairings_lock, NULL);
    report_forget_errors();
    is_child = true;
}

void accc_check_register(const struct accc_check_kernel *kernels, unsigned count)
{
    check_settings();
    pthread_mutex_lock(&pairings_lock);
    if (!check_is_on()) {
        absent_start();
        pthread_atfork(NULL, NULL, after_fork_in_child);
        hooks.check = &own_hooks;
    }
    for (unsigned i = 0; i < count; i++) {
        struct pairing *pairing = memory_allocate(1, sizeof *pairing);
        pairing->kernel = kernels[i].kernel;
        pairing->checked = &kernels[i];
        HASH_ADD_PTR(pairings, kernel, pairing);
    }
    pthread_mutex_unlock(&pairings_lock);
}

static struct pairing *find_pairing(const struct accc_kernel *kernel)
{
    struct pairing *pairing;
    HASH_FIND_PTR(pairings, &kernel, pairing);
    return pairing;
}

void accc_check_unregister(const struct accc_check_kernel *kernels, unsigned count)
{
    pthread_mutex_lock(&pairings_lock);
    for (unsigned i = 0; i < count; i++) {
        struct pairing *pairing = find_pairing(kernels[i].kernel);
        HASH_DEL(pairings, pairing);
        free(pairing);
    }
    pthread_mutex_unlock(&pairings_lock);
}

/* ---- Launches ---- */

static void forgive(struct device *device, const void *address)
{
    struct mapping *mapping = present_find_by_device(device->present, address);
    if (mapping && mapping->history)
        history_forgive(mapping);
}

static void forgive_reachable(struct channel *channel, struct device_launch *launch)
{
    const struct accc_kernel *kernel = launch->kernel;
    pthread_mutex_lock(&channel->device->data_lock);
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind != ACCC_PARAMETER_VALUE)
            forgive(channel->device, parameter_pointer(&kernel->parameters[i], launch->arguments)->inside);
    for (size_t i = 0; i < launch->global_count; i++)
        forgive(channel->device, launch->globals[i].address);
    pthread_mutex_unlock(&channel->device->data_lock);
}

/* The driver takes ownership of the launch, but a replay of the reference needs it afterwards. */
static struct device_launch copy_launch(const struct device_launch *launch)
{
    struct device_launch copy = *launch;
    copy.arguments = memory_copy(launch->arguments, launch->kernel->argument_bytes);
    copy.globals = memory_copy(launch->globals, launch->global_count * sizeof *launch->globals);
    return copy;
}

/* Returns false if the reference did not finish, and the kernel has yet to be launched. */
static bool run_both(const struct accc_check_kernel *kernel, struct channel *channel, struct device_launch *launch)
{
    struct device_launch copy = copy_launch(launch);
    queue_wait_all(channel->device);
    pthread_mutex_lock(&lock);
    int saved_errno = errno;
    enum run_end end = run_reference(kernel, channel->device, &copy);
    if (end != RUN_OUTSIDE)
        absent_test_arguments();
    dependence_report();
    errno = saved_errno;
    if (end == RUN_OUTSIDE)
        bounds_fail();
    if (end == RUN_FINISHED) {
        launch_unchecked(channel, launch);
        channel_close_and_wait(channel);
        compare_results();
    }
    run_clear();
    pthread_mutex_unlock(&lock);
    free(copy.arguments);
    free((void *)copy.globals);
    return end == RUN_FINISHED;
}

static void check_launch(struct channel *channel, struct device_launch *launch)
{
    channel_close(channel);
    pthread_mutex_lock(&pairings_lock);
    const struct pairing *pairing = find_pairing(launch->kernel);
    pthread_mutex_unlock(&pairings_lock);
    if (pairing && run_both(pairing->checked, channel, launch))
        return;
    forgive_reachable(channel, launch);
    launch_unchecked(channel, launch);
}

/* ---- Exit ---- */

static void report_mapping(const void *node, VISIT visit, void *context)
{
    const struct mapping *mapping = *(const struct mapping *const *)node;
    const struct device *device = context;
    const struct accc_site *site = &mapping->site;
    const char *place = site->file ? site->file : site->function;
    if ((visit == postorder || visit == leaf) && mapping->counts[COUNTER_DYNAMIC] > 0 &&
        report_is_due(MISTAKE_MAPPED, place, site->line, mapping->name))
        report_warning(MISTAKE_MAPPED, place, site->line,
                       "'%s' (%zu bytes) is still mapped on %s at exit\n"
                       "  note: its dynamic reference count is %zu; 'exit data', acc_delete and acc_copyout lower that",
                       mapping->name, mapping->host.bytes, device->description->name, mapping->counts[COUNTER_DYNAMIC]);
}

static void report_mappings(struct device *device, void *unused)
{
    (void)unused;
    if (!device->present || pthread_mutex_trylock(&device->data_lock) != 0)
        return;
    twalk_r(device->present->by_host.root, report_mapping, device);
    pthread_mutex_unlock(&device->data_lock);
}

/* Runs after the program's own exit handlers and destructors, which may still unmap data. Data that is still mapped is
 * not reported in a forked child, where it belongs to the parent. Nor is it if the program exits in the middle of a
 * directive, as from an error callback, and so had no chance to unmap it. */
__attribute__((destructor(101))) static void sum_up(void)
{
    if (check_is_on() && !is_child && pthread_mutex_trylock(&lock) == 0) {
        registry_for_each(report_mappings, NULL);
        pthread_mutex_unlock(&lock);
    }
    report_fail_if_any();
}
