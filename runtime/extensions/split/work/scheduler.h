/* Lets the kernels at the heads of async queues take turns on the pool and the device, in the order that a select
 * function chooses. */
#ifndef EXTENSIONS_SPLIT_WORK_SCHEDULER_H
#define EXTENSIONS_SPLIT_WORK_SCHEDULER_H

#include "runtime/extensions/split/settings.h"

#include <pthread.h>
#include <stddef.h>

struct scheduler {
    pthread_mutex_t lock;
    pthread_cond_t chose;
    struct policy policy; /* the policy of the most recent kernel */
    struct accc_task **ready;
    size_t count, capacity;
    unsigned busy; /* ON_POOL and ON_DEVICE bits */
};

void scheduler_init(struct scheduler *scheduler);
void scheduler_destroy(struct scheduler *scheduler);

/* Waits until the policy chooses the task. Returns the sides that the task then holds, as ON_POOL and ON_DEVICE
 * bits. */
unsigned scheduler_admit(struct scheduler *scheduler, struct policy policy, struct accc_task *task);
void scheduler_release(struct scheduler *scheduler, unsigned sides);

#endif
