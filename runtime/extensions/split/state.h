/* What co-scheduling keeps for one OpenCL device. */
#ifndef EXTENSIONS_SPLIT_STATE_H
#define EXTENSIONS_SPLIT_STATE_H

#include "runtime/extensions/split/streams.h"
#include "runtime/extensions/split/work/scheduler.h"
#include "runtime/libacc/base/ranges.h"

#include <pthread.h>

struct split_device {
    struct device_context *inner;
    bool is_gpu;
    bool lends_host_memory; /* the pool may work on mapped data where the host keeps it */
    /* Co-scheduling has ended: all data is on the device, and operations go straight there. */
    atomic_bool is_exposed;
    pthread_rwlock_t exposure; /* an operation holds this from reading is_exposed until it has acted on the value */

    pthread_mutex_t lock; /* for the fields below and for opening streams; never held while waiting for the device */
    pthread_cond_t changed;
    struct range_set replicas;
    uintptr_t lowest, highest; /* bounds on all the addresses that replicas have ever had */
    atomic_size_t away_count;  /* how many replicas have, or once had, data outside their home */
    uint64_t shortcuts;        /* counts shortcut kernels (work/shortcut.h), whose writes to homes are not tracked */
    struct replica *unsettled; /* a list of the replicas for which the pool may hold current data */
    struct turn *turns;        /* a list of the turns in progress */

    /* Marks the kernels that may write anywhere. It is changed only by a turn with `has_everything`. */
    struct mark wild_writes;
    struct stream_set streams;
    struct scheduler scheduler;
};

#endif
