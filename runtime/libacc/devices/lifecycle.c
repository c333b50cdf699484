/* One lock orders these rare events, and comes before any device's locks. */
#include "runtime/libacc/devices/lifecycle.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/cpu/driver.h"
#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/data/blocks.h"
#include "runtime/libacc/data/declare.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/devices/stop.h"
#include "runtime/libacc/launch/globals.h"
#include "runtime/libacc/managed/coherence.h"
#include "runtime/libacc/modules.h"
#include "runtime/libacc/pool/pool.h"
#include "runtime/libacc/profile/events.h"
#include "runtime/libacc/queue/channel.h"

#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_exiting;

/* A kernel or host function that forks or exits would wait for itself. */
static void drain(struct device *device, void *unused)
{
    (void)unused;
    if (atomic_load(&device->is_started) && !cpu_activity.gang && !queue_owns_this_thread() && !current_is_forbidden())
        queue_wait_all(device);
}

static void settle(struct device *device, void *unused)
{
    drain(device, unused);
    if (atomic_load(&device->is_started))
        coherence_leave(device);
}

/* Queued work finishes, and managed memory comes back, while the libraries that they use are whole. */
static void drain_at_exit(void)
{
    atomic_store(&is_exiting, true);
    if (!error_is_ending_process() && !stop_has_begun() && !current_is_forbidden())
        registry_for_each(settle, NULL);
}

/* A driver's compiler registers exit handlers whenever it first does something, and those run before drain_at_exit,
 * perhaps while a queue's thread is still compiling. Only the exiting thread's own destructors run earlier still. */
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
    /* Handlers run last to first, so this one precedes those that the driver has just registered. */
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
    pthread_mutex_lock(&device->queues.lock);
    pthread_mutex_lock(&device->heap.lock);
}

static void unlock_device(struct device *device, void *unused)
{
    (void)unused;
    if (!atomic_load(&device->is_started) || !device_is_immediate(device))
        return;
    pthread_mutex_unlock(&device->heap.lock);
    pthread_mutex_unlock(&device->queues.lock);
    pthread_mutex_unlock(&device->data_lock);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    registry_for_each(lock_device, NULL);
    coherence_before_fork();
    modules_lock();
}

static void after_fork(void)
{
    modules_unlock();
    coherence_after_fork();
    registry_for_each(unlock_device, NULL);
    pthread_mutex_unlock(&lock);
}

static void inherit_device(struct device *device, void *unused)
{
    (void)unused;
    queue_forget_threads(device);
    pthread_rwlock_init(&device->present.shape_lock, NULL);
    pthread_cond_init(&device->present.is_unreserved, NULL);
    /* The threads that had these are gone. */
    atomic_store(&device->present.launches, 0);
    if (device_is_immediate(device))
        FOR_EACH_MAPPING (mapping, &device->present, ((struct range){NULL, SIZE_MAX}))
            present_unreserve(&device->present, mapping);
    if (!device_is_immediate(device)) {
        device->is_lost = true;
        atomic_store(&device->is_started, false);
    } else if (device->parent && !atomic_load(&device->is_released)) {
        pool_forget_threads(cpu_pool_of(device->description));
    }
}

static void after_fork_in_child(void)
{
    after_fork();
    registry_for_each(inherit_device, NULL);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

/* ---- Starting and stopping ---- */

void lifecycle_start(const struct accc_site *site, struct device *device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    profile_prepare(site);
    pthread_mutex_lock(&lock);
    if (atomic_load(&device->is_released))
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE, "this thread's current device is a part that has been released");
    if (device->is_lost)
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE,
                    "%s cannot be used in this process, which was forked after its parent had opened OpenCL\n"
                    "  note: fork before the first OpenACC directive or call",
                    device->description->name);
    if (!atomic_load(&device->is_started)) {
        void *tool_info = profile_device_event(acc_ev_device_init_start, site, device, NULL);
        device->context = device->driver->start(device->description);
        device->stream = device->driver->open_stream(device->context);
        declare_apply_all(device);
        if (device->shutdown_count == 0)
            watch_for_exit();
        atomic_store(&device->is_started, true);
        profile_device_event(acc_ev_device_init_end, site, device, tool_info);
    }
    pthread_mutex_unlock(&lock);
}

void lifecycle_stop(struct device *device)
{
    if (error_is_ending_process())
        return;
    profile_prepare(NULL);
    pthread_mutex_lock(&lock);
    if (atomic_load(&device->is_started)) {
        void *tool_info = profile_device_event(acc_ev_device_shutdown_start, NULL, device, NULL);
        pthread_mutex_lock(&device->data_lock);
        coherence_leave(device);
        queue_stop_all(device);
        channel_finish_for_good(device);
        blocks_forget_all(&device->present);
        tally_clear(&device->empty_sections);
        tally_clear(&device->shared_scalars);
        heap_release_all(device);
        device->driver->close_stream(device->stream);
        device->driver->stop(device->context);
        device->shutdown_count++;
        atomic_store(&device->is_started, false);
        pthread_mutex_unlock(&device->data_lock);
        profile_device_event(acc_ev_device_shutdown_end, NULL, device, tool_info);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Modules ---- */

static void apply_declaration(struct device *device, void *declaration)
{
    if (atomic_load(&device->is_started))
        declare_apply(device, declaration);
}

void lifecycle_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < count; i++) {
        const struct declaration *declaration = declare_record(site, &maps[i]);
        if (declaration)
            registry_for_each(apply_declaration, (void *)declaration);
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

/* At exit the drivers may be gone, and devices are left as they are. */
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
