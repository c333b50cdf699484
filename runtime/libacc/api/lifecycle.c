/* Starts and stops devices, and handles modules, fork and exit. One lock serialises these rare events. It is taken
 * before any device's locks. */
#include "runtime/libacc/api/lifecycle.h"

#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/data/blocks.h"
#include "runtime/libacc/data/declare.h"
#include "runtime/libacc/data/deep.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/globals.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/pool/kernels/stop.h"
#include "runtime/libacc/pool/pool.h"
#include "runtime/libacc/queue/channel.h"

#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_begun, is_exiting;

/* Waits for a device's queues. It does not when called from a kernel or a queued host function that forks or exits,
 * which would wait for itself. */
static void drain(struct device *device, void *unused)
{
    (void)unused;
    if (atomic_load(&device->is_started) && !cpu_activity.gang && !queue_owns_this_thread() && !ban_is_set())
        queue_wait_all(device);
}

static void settle(struct device *device, void *unused)
{
    drain(device, unused);
    if (atomic_load(&device->is_started) && hooks.managed)
        hooks.managed->leave(device);
}

/* At exit, finishes queued work and moves managed memory back to the host, before the driver's libraries shut down. */
static void drain_at_exit(void)
{
    atomic_store(&is_exiting, true);
    if (!error_is_ending_process() && !stop_has_begun() && !ban_is_set())
        registry_for_each(settle, NULL);
}

/* A driver's compiler may register exit handlers at any time, as it first uses each of its parts. Those would run
 * before drain_at_exit, perhaps while a queue's thread is still compiling. So the queues are also drained from a
 * thread-local destructor, which is the only thing that runs earlier. */
static void drain_before_handlers(void *unused)
{
    if (!error_is_ending_process() && !stop_has_begun())
        registry_for_each(drain, unused);
}

static void watch_for_exit(void)
{
    /* NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's name, for C++'s thread_local */
    extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *inside_library);
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(drain_before_handlers, NULL, &is_exiting);
    /* Exit handlers run in reverse order, so this one runs before those that the driver has just registered. */
    atexit(drain_at_exit);
}

/* ---- Fork ----
 * The child gets finished queues and consistent tables. A driver's threads and handles do not survive, so only the
 * CPU's devices go on there. */

static void lock_device(struct device *device, void *unused)
{
    (void)unused;
    if (!atomic_load(&device->is_started) || !device_is_immediate(device))
        return;
    pthread_mutex_lock(&device->data_lock);
    drain(device, NULL);
    pthread_mutex_lock(&device->queues->lock);
    pthread_mutex_lock(&device->heap.lock);
}

static void unlock_device(struct device *device, void *unused)
{
    (void)unused;
    if (!atomic_load(&device->is_started) || !device_is_immediate(device))
        return;
    pthread_mutex_unlock(&device->heap.lock);
    pthread_mutex_unlock(&device->queues->lock);
    pthread_mutex_unlock(&device->data_lock);
}

/* The value of hooks.managed before the fork. It is guarded by the lock. */
static const struct managed_hooks *forking_managed;

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    registry_for_each(lock_device, NULL);
    if ((forking_managed = hooks.managed))
        forking_managed->before_fork();
    modules_lock();
}

static void after_fork(void)
{
    modules_unlock();
    if (forking_managed)
        forking_managed->after_fork();
    registry_for_each(unlock_device, NULL);
    pthread_mutex_unlock(&lock);
}

static void inherit_device(struct device *device, void *unused)
{
    (void)unused;
    queue_forget_threads(device);
    if (device->present)
        present_forget_threads(device->present);
    if (device->present && device_is_immediate(device))
        FOR_EACH_MAPPING (mapping, device->present, ((struct range){NULL, SIZE_MAX}))
            present_unreserve(device->present, mapping);
    if (!device_is_immediate(device)) {
        device->is_lost = true;
        atomic_store(&device->is_started, false);
    } else if (device->parent && !atomic_load(&device->is_released)) {
        pool_forget_threads(device->description->pool);
    }
}

static void after_fork_in_child(void)
{
    after_fork();
    registry_for_each(inherit_device, NULL);
}

static void end_profiling(void)
{
    if (hooks.profile)
        hooks.profile->end_session();
}

/* Exit handlers run in reverse order, so the profiling session ends after every handler that is registered from now on.
 * A tool therefore sees the work of those handlers and the devices' last work, even if it is loaded late. */
static void watch_process(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    atexit(end_profiling);
    atomic_store(&has_begun, true);
}

bool lifecycle_has_begun(void)
{
    return atomic_load(&has_begun);
}

/* ---- Starting and stopping ---- */

void lifecycle_start(const struct accc_site *site, struct device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    extension_start_if_wanted(EXTENSION_PROFILE);
    if (hooks.profile)
        hooks.profile->prepare(site);
    pthread_once(&once, watch_process);
    pthread_mutex_lock(&lock);
    if (atomic_load(&device->is_released))
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE, "this thread's current device is a part that has been released");
    if (device->is_lost)
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE,
                    "%s cannot be used in this process, which was forked after its parent had opened OpenCL\n"
                    "  note: fork before the first OpenACC directive or call",
                    device->description->name);
    if (!atomic_load(&device->is_started)) {
        if (!device->present) {
            device->present = present_create();
            device->queues = queue_set_create();
        }
        struct profile_scope *scope =
            profile_is_on() ? hooks.profile->begin_device(acc_ev_device_init_start, site, device) : NULL;
        device->context = device->driver->start(device->description);
        device->stream = device->driver->open_stream(device->context);
        declare_apply_all(device);
        if (device->shutdown_count == 0)
            watch_for_exit();
        atomic_store(&device->is_started, true);
        profile_end(scope);
    }
    pthread_mutex_unlock(&lock);
}

void lifecycle_stop(struct device *device)
{
    if (error_is_ending_process())
        return;
    if (hooks.profile)
        hooks.profile->prepare(NULL);
    pthread_mutex_lock(&lock);
    if (atomic_load(&device->is_started)) {
        struct profile_scope *scope =
            profile_is_on() ? hooks.profile->begin_device(acc_ev_device_shutdown_start, NULL, device) : NULL;
        pthread_mutex_lock(&device->data_lock);
        if (hooks.managed)
            hooks.managed->leave(device);
        queue_stop_all(device);
        channel_finish_for_good(device);
        blocks_forget_all(device->present);
        tally_clear(&device->present->empty_sections);
        tally_clear(&device->present->shared_scalars);
        heap_release_all(device);
        device->driver->close_stream(device->stream);
        device->driver->stop(device->context);
        device->shutdown_count++;
        atomic_store(&device->is_started, false);
        pthread_mutex_unlock(&device->data_lock);
        profile_end(scope);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Modules ---- */

static void apply_declaration(struct device *device, void *declaration)
{
    if (atomic_load(&device->is_started))
        declare_apply(device, declaration);
}

static void declare(const struct accc_site *site, const struct accc_map *map)
{
    const struct declaration *declaration = declare_record(site, map);
    if (declaration)
        registry_for_each(apply_declaration, (void *)declaration);
}

/* For a struct with a shape, also declares the data that its initialised pointers lead to. */
static void declare_targets(const struct accc_site *site, const struct accc_map *map)
{
    struct pieces pieces = section_pieces(site, map, 1);
    deep_add_targets(NULL, site, &pieces, DEEP_ENTER);
    for (size_t i = 1; i < pieces.count; i++)
        if (!pieces.items[i].is_row && pieces.items[i].range.bytes > 0)
            declare(site, pieces.items[i].map);
    section_free(pieces);
}

void lifecycle_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < count; i++) {
        declare(site, &maps[i]);
        if (maps[i].deep)
            declare_targets(site, &maps[i]);
    }
    pthread_mutex_unlock(&lock);
}

static void withdraw_module(struct device *device, void *module)
{
    if (!atomic_load(&device->is_started))
        return;
    drain(device, NULL);
    declare_withdraw(device, module);
    pthread_mutex_lock(&device->data_lock);
    globals_withdraw(device, module);
    pthread_mutex_unlock(&device->data_lock);
    if (device->driver->forget)
        device->driver->forget(device->context, module);
}

/* At exit the drivers may already have shut down, so the devices are left alone then. */
void lifecycle_unload(struct accc_module *module)
{
    if (error_is_ending_process())
        return;
    pthread_mutex_lock(&lock);
    if (!atomic_load(&is_exiting))
        registry_for_each(withdraw_module, module);
    declare_forget(module);
    modules_remove(module);
    pthread_mutex_unlock(&lock);
}
