/* The one table through which libacc reaches the libraries beside it (extensions.h). Each library has a section, which
 * is null until that library starts and then never changes. A program that uses none pays a load and a branch. */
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
    /* acc_callback_register and _unregister, and acc_prof_lookup. */
    void (*change)(const struct accc_site *site, acc_event_t type, acc_callback callback, acc_register_t how,
                   bool is_on);
    acc_query_fn (*look_up)(const char *name);
    /* Before a device is started or stopped, with no lock held. */
    void (*prepare)(const struct accc_site *site);
    /* Whether this thread is in a callback for an allocation, a transfer or an implicit wait, and so may hold a
     * device's data lock or its stream. If it is, the second makes that an error. */
    bool (*is_in_action)(void);
    void (*refuse_in_action)(const struct accc_site *site);
    /* Before and after an error's message is printed. */
    void (*error)(const struct accc_site *site, acc_error_t code, const char *message);
    void (*after_error)(void);
    /* At exit, once the devices have finished their work. */
    void (*end_session)(void);

    /* The rest are called only if profile_is_on(). These raise a start event, and their result is for profile_end. A
     * directive's device is null if it is local. `construct` is acc_construct_parallel for any compute construct. */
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
    /* acc_ev_create or _delete; and acc_ev_alloc or _free, whose `name` may be null. */
    void (*mapping)(acc_event_t type, const struct channel *channel, const struct mapping *mapping);
    void (*memory)(acc_event_t type, const struct channel *channel, const char *name, const void *address,
                   size_t bytes);

    /* An operation's `timed`: begin_copy sets it, and this gives it for the launch in progress. The other three come
     * around the driver's call and once the operation has finished, all on one thread. */
    struct profile_work *(*take_launch)(void);
    void (*work_begins)(struct profile_work *work);
    void (*work_is_issued)(struct profile_work *work);
    void (*work_is_finished)(struct profile_work *work);
    /* For a driver: whether this thread is issuing such an operation. */
    bool (*is_issuing)(void);
    /* For the libraries that divide launches or copy data of their own accord: see profile/reports.h. */
    void (*slice)(const struct profile_slice *slice);
    void (*copied)(const struct profile_copy *copy);
    /* If `traces_gangs`: the calling thread has run gangs of the kernel with that code since `began`. */
    void (*gangs)(const void *code, int64_t began);

    /* If accc_wants_counts: the functions of accc_abi.h with the same names. */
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
    /* These two are called with the data lock, and wait for the channel. The second follows a copy, in either
     * direction, between that range of the host and its place in the mapping. */
    void (*mapping_created)(struct channel *channel, struct mapping *mapping, unsigned map_flags);
    void (*mapping_copied)(struct channel *channel, struct mapping *mapping, struct range host);
    /* In place of launch_unchecked. A kernel that has a reference has finished when this returns. */
    void (*launch)(struct channel *channel, struct device_launch *launch);
};

/* ---- Managed memory ---- */

struct managed_hooks {
    /* Whether an address is in the heap; and whether it is there or may be counted from a block, as `block - first` is.
     */
    bool (*contains)(const void *address);
    bool (*surrounds)(const void *address);
    bool (*has_heap)(void);
    /* Whether a device has ever held any of it. */
    bool (*has_moved)(void);
    /* The start of the block that holds an address, or null. */
    const void *(*find_block)(const void *address);
    /* Whether a global is one of those that only tell device code where the heap and its mirror are. */
    bool (*is_landmark)(const void *host);

    /* In place of channel_submit, for a copy of which a side is managed; and of channel_launch, for any launch. */
    void (*copy)(struct channel *channel, const struct operation *copy);
    void (*launch)(struct channel *channel, struct device_launch *launch);
    /* With the data lock: an error if the kernel might follow a pointer that could not be attached. */
    void (*refuse_stranded)(const struct channel *channel, const struct device_launch *launch);
    /* Gives the host some bytes to read now, so that it need not fault. */
    void (*bring_home)(const void *start, size_t bytes);
    /* Reads bytes of one page from wherever they are, and leaves them there. */
    void (*peek)(struct device *device, const struct accc_site *site, void *to, struct range from);

    /* The host gets everything back when the device stops, at exit, and before a fork. */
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

    /* Called once. The driver for the devices that `driver` has found: itself, or one that stands in front of it. */
    const struct device_driver *(*choose_driver)(const struct device_driver *driver, unsigned targets);
    /* For the default device, when the user did not choose its type: warns if co-scheduling is wanted in vain. */
    void (*check_default)(const struct device_driver *chosen, unsigned targets);

    /* The rest are for a device whose driver `splits`. These three are described in split/work/shortcut.h. */
    bool (*shortcut_is_open)(struct device_context *context, const struct accc_map *maps, unsigned count);
    bool (*shortcut_run)(struct device_context *context, const struct accc_kernel *kernel, const void *arguments,
                         const struct accc_shape *shape);
    void (*shortcut_note_late_data)(struct device_context *context);
    /* Takes the host code's answer. Returns null if `slice` now holds another question, and else the shape of the
     * whole loop on the device. The slice's `state` is then the launch's plan. */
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

    /* Divides a device as ACC_PARTITION says. Returns how many parts there are, in an array that is to be freed. */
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
    /* As accc_post, with any error at `site`; and a wait for all that has been posted so far. */
    void (*post_call)(const struct accc_site *site, int number, const void *payload, size_t bytes);
    void (*await_posts)(void);
    /* Takes what a kernel has spawned, as another kernel; null if there is nothing. */
    struct cpu_batch *(*take_spawned)(struct cpu_requests *requests);
    void (*free_spawned)(struct cpu_batch *batch);
};

/* ---- The table ---- */

/* Every thread of the pool reads it, so it has a cache line that nothing else writes to. */
extern struct hooks {
    alignas(CACHE_LINE) const struct profile_hooks *_Atomic profile;
    const struct check_hooks *_Atomic check;
    const struct managed_hooks *_Atomic managed;
    const struct split_hooks *_Atomic split;
    const struct parts_hooks *_Atomic parts;
    const struct packets_hooks *_Atomic packets;
    /* Each implies `profile`: some tool listens; one has asked for the times of work; and for those of gangs. */
    atomic_bool is_profiling, is_timing, traces_gangs;
} hooks;

static inline bool profile_is_on(void)
{
    return __builtin_expect(hooks.is_profiling, false);
}

/* A scope may be null, and must otherwise be ended even if profiling is off by then. */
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
