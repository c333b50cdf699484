/* A device as the runtime sees it: a driver, and the state kept above the driver. Devices last as long as the process;
 * a released part waits to be used for another.
 *
 * Locks are taken in the order of these fields. A queue's thread takes none but the heap's, and the present table's
 * inner one to read, so a thread may wait for a queue while it holds the others. */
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
    /* As in the description, which a released part has lost. */
    acc_device_t type;
    unsigned target;
    bool shares_memory;

    /* The registry's. */
    struct device *_Atomic next;
    int lasting_number; /* by which it is found even if it is in no list */
    bool is_listed;
    atomic_bool is_released;
    struct device *parent; /* null unless it is a part */
    atomic_uint part_count;

    atomic_bool is_started;
    bool is_lost; /* in a child process, with a driver that does not survive fork */
    unsigned shutdown_count;
    struct device_context *context;

    /* Held through each directive's data actions, so that a thread that finds data present finds its transfer done or
     * queued. */
    pthread_mutex_t data_lock;
    struct present_table *present; /* null until it first starts, as `queues` is */
    struct kernel_globals *kernel_globals;
    unsigned kernel_globals_generation;
    bool has_early_upload; /* a directive of `uploader` has returned before its copies to the device were done */
    pthread_t uploader;

    pthread_mutex_t stream_lock;
    struct device_stream *stream; /* for synchronous work */
    atomic_bool is_unfinished;    /* some thread's chain has work in the stream. It is read without the lock */
    struct operation *unretired;  /* the stream's operations that need retiring once it has finished */
    size_t unretired_count, unretired_capacity;

    struct queue_set *_Atomic queues;
    struct heap heap;
};

/* Whether operations are done when they return, and need no stream to themselves. */
static inline bool device_is_immediate(const struct device *device)
{
    return device->driver->is_immediate;
}

/* Whether the device reaches this address through its mirror of managed memory. */
static inline bool device_manages(const struct device *device, const void *address)
{
    return hooks.managed && device->target == ACCC_TARGET_OPENCL && hooks.managed->surrounds(address);
}

/* The same, or it shares all the host's memory: either way, data clauses have nothing to do. */
static inline bool device_is_shared(const struct device *device, const void *address)
{
    return device->shares_memory || device_manages(device, address);
}

/* Whether its kernels may use the host's memory, where no data clause gives them a copy. */
static inline bool device_reaches_host(const struct device *device)
{
    return device->shares_memory ||
           (device->type == acc_device_multicore && (modules_targets().any & ACCC_TARGET_LENIENT));
}

#endif
