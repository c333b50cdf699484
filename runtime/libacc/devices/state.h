/* A device as the runtime sees it: a driver, and the state kept above the driver. Devices last as long as the process;
 * a released part waits to be used for another.
 *
 * Locks are taken in the order of these fields. A queue's thread takes none but the heap's, and the present table's
 * inner one to read, so a thread may wait for a queue while it holds the others. */
#ifndef LIBACC_DEVICES_STATE_H
#define LIBACC_DEVICES_STATE_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/tally.h"
#include "runtime/libacc/device.h"
#include "runtime/libacc/devices/heap.h"
#include "runtime/libacc/queue/queue.h"

#include <pthread.h>
#include <stdatomic.h>

struct device {
    const struct device_driver *driver;
    const struct device_description *description;
    acc_device_t type; /* host, multicore or opencl */
    unsigned target;   /* the same as an ACCC_TARGET */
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
    struct present_table present;
    struct tally empty_sections; /* the bases of sections of length 0, which kernels may be given but cannot use */
    struct tally shared_scalars; /* in shared memory, those that directives have made present */
    struct kernel_globals *kernel_globals;
    unsigned kernel_globals_generation;
    bool has_early_upload; /* a directive of `uploader` has returned before its copies to the device were done */
    pthread_t uploader;

    pthread_mutex_t stream_lock;
    struct device_stream *stream; /* for synchronous work */
    atomic_bool is_unfinished;    /* some thread's chain has work in the stream. It is read without the lock */
    struct operation *unretired;  /* the stream's operations that need retiring once it has finished */
    size_t unretired_count, unretired_capacity;

    struct queue_set queues;
    struct heap heap;
};

/* Whether operations are done when they return, and need no stream to themselves. */
static inline bool device_is_immediate(const struct device *device)
{
    return device->driver == &cpu_driver;
}

/* Whether every host address is its own device address. Shared memory has mappings only for acc_map_data and the
 * `capture` modifier. */
static inline bool device_is_transparent(const struct device *device)
{
    return device->shares_memory && present_is_empty(&device->present);
}

#endif
