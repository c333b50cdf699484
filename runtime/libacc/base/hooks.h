/* The table of function pointers through which libacc calls its extensions (extensions.h), and they call each other.
 * Each extension has a section of the table, which is null until that extension starts and then never changes. So in a
 * program that uses no extension, each hook costs only a load and a branch. */
#ifndef LIBACC_BASE_HOOKS_H
#define LIBACC_BASE_HOOKS_H

#include "acc_prof.h"
#include "accc.h"
#include "accc_abi.h"
#include "runtime/libacc/base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct channel;
struct cpu_batch;
struct cpu_requests;
struct device;
struct device_context;
struct device_driver;
struct device_launch;
struct directive;
struct mapping;
struct operation;
struct profile_copy;
struct profile_scope;
struct profile_slice;
struct profile_work;
struct queue;
struct range;
struct split_plan;

/* ---- The profiling interface ---- */

struct profile_hooks {
    /* `change` implements acc_callback_register and acc_callback_unregister, and `look_up` implements
     * acc_prof_lookup. */
    void (*change)(const struct accc_site *site, acc_event_t type, acc_callback callback, acc_register_t how,
                   bool is_on);
    acc_query_fn (*look_up)(const char *name);
    /* Before a device is started or stopped, with no lock held. */
    void (*prepare)(const struct accc_site *site);
    /* is_in_action tells whether this thread is in a tool's callback for an allocation, a transfer or an implicit wait.
     * The thread may then hold a device's data lock or stream lock. refuse_in_action stops with an error in that
     * case. */
    bool (*is_in_action)(void);
    void (*refuse_in_action)(const struct accc_site *site);
    /* Before and after an error's message is printed. */
    void (*error)(const struct accc_site *site, acc_error_t code, const char *message);
    void (*after_error)(void);
    /* At exit, once the devices have finished their work. */
    void (*end_session)(void);

    /* The rest are called only if profile_is_on(). Each begin_ hook raises a start event, and returns a scope to pass
     * to profile_end, which raises the end event. A directive's `device` is null if `if` or `self` keeps it on the
     * host. `construct` is acc_construct_parallel for any compute construct. */
    struct profile_scope *(*begin_device)(acc_event_t type, const struct accc_site *site, const struct device *device);
    struct profile_scope *(*begin_construct)(const struct directive *construct, const struct accc_site *site);
    struct profile_scope *(*begin_directive)(acc_event_t type, const struct directive *directive,
                                             acc_construct_t construct);
    struct profile_scope *(*begin_launch)(const struct directive *construct, const struct accc_kernel *kernel,
                                          const struct accc_shape *shape);
    struct profile_scope *(*begin_copy)(const struct channel *channel, struct operation *copy, const void *source);
    struct profile_scope *(*begin_wait)(const struct accc_site *site, const struct device *device,
                                        const struct queue *queue, bool is_implicit);
    void (*end)(struct profile_scope *scope);
    /* `mapping` raises acc_ev_create or acc_ev_delete. `memory` raises acc_ev_alloc or acc_ev_free, and its `name` may
     * be null. */
    void (*mapping)(acc_event_t type, const struct channel *channel, const struct mapping *mapping);
    void (*memory)(acc_event_t type, const struct channel *channel, const char *name, const void *address,
                   size_t bytes);

    /* These time an operation through its `timed` field. begin_copy sets that field for a copy, and take_launch returns
     * its value for the launch in progress. The other three are called on one thread: before the driver's call, after
     * it, and once the operation has finished. */
    struct profile_work *(*take_launch)(void);
    void (*work_begins)(struct profile_work *work);
    void (*work_is_issued)(struct profile_work *work);
    void (*work_is_finished)(struct profile_work *work);
    /* For a driver: whether this thread is issuing a timed operation. */
    bool (*is_issuing)(void);
    /* For the extensions that divide launches, or make copies that the program did not ask for: see
     * profile/reports.h. */
    void (*slice)(const struct profile_slice *slice);
    void (*copied)(const struct profile_copy *copy);
    /* Called if `traces_gangs` is set. It reports that this thread has been running gangs of the kernel whose CPU
     * function is `code` since the time `began`. */
    void (*gangs)(const void *code, int64_t began);

    /* Called if accc_wants_counts is set. They implement the functions of the same names in accc_abi.h. */
    __typeof__(accc_count_launch) *count_launch;
    __typeof__(accc_peek_begin) *peek_begin;
    __typeof__(accc_peek) *peek;
    __typeof__(accc_peek_real) *peek_real;
    __typeof__(accc_peek_global) *peek_global;
    __typeof__(accc_sample_count) *sample_count;
    __typeof__(accc_sample_place) *sample_place;
};

/* ---- The checker of -acc=check ---- */

struct check_hooks {
    /* These two are called with the data lock held, and wait for the channel. mapping_copied follows a copy, in either
     * direction, between the range `host` and its place in the mapping. */
    void (*mapping_created)(struct channel *channel, struct mapping *mapping, unsigned map_flags);
    void (*mapping_copied)(struct channel *channel, struct mapping *mapping, struct range host);
    /* Called instead of launch_unchecked. If the kernel is checked against a reference run, it has finished when this
     * returns. */
    void (*launch)(struct channel *channel, struct device_launch *launch);
    /* Whether the device is the multicore one, and treats this address as a GPU treats managed memory. */
    bool (*shares)(const struct device *device, const void *address);
};

/* ---- Managed memory ---- */

struct managed_hooks {
    /* `contains` tests whether an address is in the managed heap. `surrounds` also accepts addresses near the heap,
     * which may be offsets from a block, such as `block - first`. */
    bool (*contains)(const void *address);
    bool (*surrounds)(const void *address);
    bool (*has_heap)(void);
    /* Whether a device has ever held any of the heap. */
    bool (*has_moved)(void);
    /* The start of the block that holds an address, or null. */
    const void *(*find_block)(const void *address);
    /* Whether a global is a "landmark", such as accc_managed_heap. These hold no data, and only tell device code where
     * the heap and the device's copy of it are. */
    bool (*is_landmark)(const void *host);

    /* `copy` is called instead of channel_submit when either side of a copy is managed. `launch` is called instead of
     * channel_launch for every launch. */
    void (*copy)(struct channel *channel, const struct operation *copy);
    void (*launch)(struct channel *channel, struct device_launch *launch);
    /* Stops with an error if the kernel might follow a pointer that could not be attached because it lies in managed
     * memory. Called with the data lock held. */
    void (*refuse_stranded)(const struct channel *channel, const struct device_launch *launch);
    /* Brings some bytes back to the host now, so that it can read them without a fault. */
    void (*bring_home)(const void *start, size_t bytes);
    /* Reads bytes within one page, from the host or the device, without moving the page. */
    void (*peek)(struct device *device, const struct accc_site *site, void *to, struct range from);

    /* These bring all managed memory back to the host: `leave` when a device stops and at exit, and before_fork before
     * a fork. */
    void (*leave)(struct device *device);
    void (*before_fork)(void);
    void (*after_fork)(void);
};

/* ---- Co-scheduling ---- */

struct split_hooks {
    /* The routines of accc.h with the same names. */
    void (*set_split)(const struct accc_site *site, int tenths);
    void (*set_select)(const struct accc_site *site, accc_select_function *select, void *context);
    accc_select_function *select_baseline, *select_lookahead, *select_adbias;

    /* Called once, after `driver` has found its devices. Returns the driver to use for them: `driver` itself, or the
     * co-scheduling driver that wraps it. */
    const struct device_driver *(*choose_driver)(const struct device_driver *driver, unsigned targets);
    /* Called for the default device if the user did not choose its type. It warns if co-scheduling was asked for but is
     * not possible. */
    void (*check_default)(const struct device_driver *chosen, unsigned targets);

    /* The rest are for a device whose driver `splits`. These three are described in split/work/shortcut.h. */
    bool (*shortcut_is_open)(struct device_context *context, const struct accc_map *maps, unsigned count);
    bool (*shortcut_run)(struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                         const struct accc_shape *shape);
    void (*shortcut_note_late_data)(struct device_context *context);
    /* Takes the host code's answer to a question about a slice (see accc_launch_slice). Returns null if `slice` now
     * holds another question. Otherwise it returns the shape of the whole loop on the device, and the slice's `state`
     * is the launch's plan. */
    const struct accc_shape *(*take_answer)(const struct accc_kernel *kernel, const void *arguments,
                                            const struct accc_shape *shape, struct accc_slice *slice);
    __typeof__(accc_reach) *reach;
};

/* ---- Sub-devices ---- */

struct parts_hooks {
    /* The routines of accc.h with the same names. */
    int (*get_num_units)(const struct accc_site *site, int device, acc_device_t type);
    int (*get_processor)(const struct accc_site *site, int device, acc_device_t type, int unit);
    int (*get_parent)(const struct accc_site *site, int device, acc_device_t type);
    int (*can_partition)(const struct accc_site *site, int device, acc_device_t type, const char *partition);
    int (*partition)(const struct accc_site *site, int device, acc_device_t type, const char *partition, int *numbers,
                     int room);
    void (*release_part)(const struct accc_site *site, int device, acc_device_t type);
    void (*bind_queue)(const struct accc_site *site, int async, int part);

    /* Divides a device as ACC_PARTITION says, and returns the number of parts. The caller frees the array `*parts`. */
    size_t (*divide_default)(struct device *whole, struct device ***parts);
};

/* ---- Two-way queues ---- */

struct packets_hooks {
    /* The routines of accc.h with the same names. */
    void (*queue_host_function)(const struct accc_site *site, accc_host_function *function, const void *payload,
                                size_t bytes, int async);
    int (*register_host_function)(const struct accc_site *site, accc_host_function *function);
    void (*post)(const struct accc_site *site, int function, const void *payload, size_t bytes);
    void (*spawn)(const struct accc_site *site, accc_device_function *function, long count, const void *payload,
                  size_t bytes);

    /* Whether any host function has been registered or queued. */
    bool (*has_host_functions)(void);
    /* Runs an OPERATION_HOST. */
    void (*run)(const struct operation *operation);
    /* post_call is accc_post, but reports any error at `site`. await_posts waits for all the calls posted so far. */
    void (*post_call)(const struct accc_site *site, int number, const void *payload, size_t bytes);
    void (*await_posts)(void);
    /* Takes the work that a kernel has requested with accc_spawn, packaged as another kernel; null if there is none. */
    struct cpu_batch *(*take_spawned)(struct cpu_requests *requests);
    void (*free_spawned)(struct cpu_batch *batch);
};

/* ---- The table ---- */

/* Every thread of the pool reads this table, so it is aligned to keep other data out of its cache line. */
extern struct hooks {
    alignas(CACHE_LINE) const struct profile_hooks *_Atomic profile;
    const struct check_hooks *_Atomic check;
    const struct managed_hooks *_Atomic managed;
    const struct split_hooks *_Atomic split;
    const struct parts_hooks *_Atomic parts;
    const struct packets_hooks *_Atomic packets;
    /* Whether some tool is listening for events, wants the times of operations, and wants the times of gangs. If any is
     * set, `profile` is not null. */
    atomic_bool is_profiling, is_timing, traces_gangs;
} hooks;

static inline bool profile_is_on(void)
{
    return __builtin_expect(hooks.is_profiling, false);
}

/* Ends a scope, which may be null. A scope must be ended even if profiling has been turned off since it began. */
static inline void profile_end(struct profile_scope *scope)
{
    if (__builtin_expect(scope != NULL, false))
        hooks.profile->end(scope);
}

static inline bool profile_is_in_action(void)
{
    return hooks.profile && hooks.profile->is_in_action();
}

static inline void profile_refuse_in_action(const struct accc_site *site)
{
    if (hooks.profile)
        hooks.profile->refuse_in_action(site);
}

static inline bool check_is_on(void)
{
    return __builtin_expect(hooks.check != NULL, false);
}

static inline bool managed_contains(const void *address)
{
    return hooks.managed && hooks.managed->contains(address);
}

#endif
