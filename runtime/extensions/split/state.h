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
    bool lends_host_memory;    /* the pool may work on mapped data where the host keeps it */
    atomic_bool is_exposed;    /* all data is on the device for good, and operations go straight there */
    pthread_rwlock_t exposure; /* an operation reads that under it, and holds it until it has acted on the answer */

    pthread_mutex_t lock; /* for the rest, and for opening streams; never held while waiting for the device */
    pthread_cond_t changed;
    struct range_set replicas;
    uintptr_t lowest, highest; /* of all the addresses that those have had */
    atomic_size_t away_count;  /* those whose data is not, or has not always been, at home alone */
    uint64_t shortcuts;        /* counts kernels that have written to homes without saying where */
    struct replica *unsettled; /* a list of those of which the pool may have a current part */
    struct turn *turns;        /* those in progress */

    /* Kernels that may write anywhere. It changes only during a turn that has everything. */
    struct mark wild_writes;
    struct stream_set streams;
    struct scheduler scheduler;
};

#endif
