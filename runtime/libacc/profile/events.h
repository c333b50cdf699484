/* How the rest of libacc tells the profiling interface what it does. Unless a function says otherwise, call it only if
 * profile_is_on(), which is all that profiling costs while nobody listens. Times are those of clock_now. */
#ifndef LIBACC_PROFILE_EVENTS_H
#define LIBACC_PROFILE_EVENTS_H

#include "acc_prof.h"
#include "accc_abi.h"
#include "runtime/libacc/base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct channel;
struct device;
struct directive;
struct queue;

/* Every thread of the pool reads these, so they have a cache line that nothing else writes to. */
extern struct profile_switches {
    alignas(CACHE_LINE) atomic_bool is_on; /* also until the tools have been looked for */
    bool is_timing;                        /* set before any device starts, as the next is */
    bool is_tracing;
} profile_switches;

static inline bool profile_is_on(void)
{
    /* Relaxed: the lists of callbacks are read under a lock. */
    return __builtin_expect(atomic_load_explicit(&profile_switches.is_on, memory_order_relaxed), false);
}

/* ---- Devices ---- */

/* Before a device is started or stopped, with no lock held, whether or not profiling is on. */
void profile_prepare(const struct accc_site *site);

/* One of the four acc_ev_device_ events, whether or not profiling is on. A start's result is for its end. */
void *profile_device_event(acc_event_t type, const struct accc_site *site, struct device *device, void *tool_info);

/* ---- Compute constructs. A directive's device is null if the construct is local ---- */

/* Each function named _begin raises a start event. Its result may be null, and otherwise must be given to profile_end,
 * even if profiling is off by then. */
struct profile_scope *profile_construct_begin(const struct directive *construct, const struct accc_site *site);
struct profile_scope *profile_launch_begin(const struct directive *construct, const struct accc_kernel *kernel,
                                           const struct accc_shape *shape);
void profile_close_scope(struct profile_scope *scope);

static inline void profile_end(struct profile_scope *scope)
{
    if (__builtin_expect(scope != NULL, false))
        profile_close_scope(scope);
}

/* For the channel that gets the launch in progress: what times it, or null. */
struct profile_work *profile_take_launch(void);

/* If profile_switches.is_tracing: the calling thread has run gangs of the kernel with that code since `begin`. */
void profile_gangs(void (*run)(const void *, const struct accc_gang *), int64_t begin);

/* ---- Data and waits ---- */

/* `construct` serves for a module too old to tell. It is acc_construct_parallel for any compute construct's data. */
struct profile_scope *profile_directive_begin(acc_event_t type, const struct directive *directive,
                                              acc_construct_t construct);

struct profile_data {
    const char *name; /* or null */
    bool is_implicit;
    const void *host, *device;
    size_t bytes;
};

/* acc_ev_create, _delete, _alloc or _free. */
void profile_data_event(acc_event_t type, const struct channel *channel, const struct profile_data *data);
struct profile_scope *profile_transfer_begin(acc_event_t type, const struct channel *channel,
                                             const struct profile_data *data);
struct profile_scope *profile_wait_begin(const struct accc_site *site, const struct device *device,
                                         const struct queue *queue, bool is_implicit);

/* Whether this thread is in a callback for one of those three, and so may hold a device's data lock or its stream. */
bool profile_is_in_action(void);
/* If it is, an error in place of a deadlock. */
void profile_refuse_in_action(const struct accc_site *site);

/* ---- Errors, whether or not profiling is on ---- */

void profile_error(const struct accc_site *site, acc_error_t code, const char *message);

/* ---- For a driver that divides launches between devices, or copies data of its own accord ---- */

struct profile_slice {
    acc_device_t type;    /* acc_device_multicore for the pool; else the launch's own device */
    long first, end, all; /* it ran the iterations from `first` to before `end`, out of `all` */
    double fraction;      /* of the launch's operations and bytes */
    int64_t began, ended;
};

/* From the thread that is in the driver's `launch`, before that returns. Slices take the place of the launch in what
 * the tools show. A launch that reports none is shown whole, on its own device. */
void profile_report_slice(const struct profile_slice *slice);

struct profile_copy {
    const struct device *device;  /* or null, inside an operation, for that operation's */
    const struct accc_site *site; /* likewise; it may also stay unknown */
    const char *name;             /* or null */
    bool is_to_device;
    size_t bytes;
    int64_t began, ended;
};

/* A finished copy that no channel asked for. From any thread, with any lock held. */
void profile_report_copy(const struct profile_copy *copy);

/* ---- For the OpenCL driver ---- */

/* Where to put the cl_event of a kernel that is about to be queued, or null. Whether or not profiling is on. The queue
 * must have profiling enabled if profile_switches.is_timing. */
struct _cl_event **profile_kernel_event(void);

#endif
