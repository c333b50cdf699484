/* A device as the runtime sees it: its driver, and the state that libacc keeps for it above the driver. A "part" is a
 * sub-device, made by dividing another device. These structs are never freed; that of a released part is reused for a
 * later part.
 *
 * Locks must be taken in the order in which they appear in this struct. A queue's thread takes only the heap's lock,
 * and the present table's shape_lock for reading. So another thread may safely wait for a queue while it holds any of
 * the other locks. */
#ifndef LIBACC_DEVICES_STATE_H
#define LIBACC_DEVICES_STATE_H

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/modules.h"
#include "runtime/libacc/devices/heap.h"
#include "runtime/libacc/drivers/driver.h"

#include <pthread.h>

struct device {
    const struct device_driver *driver;
    const struct device_description *description;
    /* Copied from the description, since a released part no longer has one. */
    acc_device_t type;
    unsigned target;
    bool shares_memory;

    /* These fields belong to registry.c. */
    struct device *_Atomic next;
    int lasting_number; /* the number that finds it even if it is in no list */
    bool is_listed;
    atomic_bool is_released;
    struct device *parent; /* null unless it is a part */
    atomic_uint part_count;

    atomic_bool is_started;
    bool is_lost; /* set in a child process if the driver does not survive fork */
    unsigned shutdown_count;
    struct device_context *context;

    /* Held during all of a directive's data actions. So if a thread finds data present, the data's transfer has already
     * been done or queued. */
    pthread_mutex_t data_lock;
    struct present_table *present; /* null until the device first starts, and so is `queues` */
    struct kernel_globals *kernel_globals;
    unsigned kernel_globals_generation;
    bool has_early_upload; /* a directive on thread `uploader` returned before its copies to the device had finished */
    pthread_t uploader;

    pthread_mutex_t stream_lock;
    struct device_stream *stream; /* for synchronous work */
    atomic_bool is_unfinished;    /* some thread's chain has work in the stream. It is read without the lock */
    struct operation *unretired;  /* the stream's operations that need retiring once it has finished */
    size_t unretired_count, unretired_capacity;

    struct queue_set *_Atomic queues;
    struct heap heap;
};

/* Whether the driver finishes each operation before returning. Threads then need not lock the stream. */
static inline bool device_is_immediate(const struct device *device)
{
    return device->driver->is_immediate;
}

/* Whether the address is in managed memory, and the device reaches it through its own copy of the managed heap. */
static inline bool device_mirrors(const struct device *device, const void *address)
{
    return hooks.managed && device->target == ACCC_TARGET_OPENCL && hooks.managed->surrounds(address);
}

/* Whether the address is managed memory for this device. Under -acc=check the multicore device follows a GPU's rules,
 * though it needs no mirror. */
static inline bool device_manages(const struct device *device, const void *address)
{
    return device_mirrors(device, address) || (check_is_on() && hooks.check->shares(device, address));
}

/* Whether data clauses have nothing to do for this address: it is managed memory, or the device shares all the host's
 * memory. */
static inline bool device_is_shared(const struct device *device, const void *address)
{
    return device->shares_memory || device_manages(device, address);
}

/* Whether the device's kernels may use host memory directly when no data clause has given them a copy. */
static inline bool device_reaches_host(const struct device *device)
{
    return device->shares_memory ||
           (device->type == acc_device_multicore && (modules_targets().any & ACCC_TARGET_LENIENT));
}

#endif
