/* The scheduler has no thread of its own. The select function is called by whichever queue's thread adds a kernel or
 * frees a side. */
#include "runtime/extensions/split/work/scheduler.h"

#include "runtime/extensions/split/memory/validity.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

void scheduler_init(struct scheduler *scheduler)
{
    pthread_mutex_init(&scheduler->lock, NULL);
    pthread_cond_init(&scheduler->chose, NULL);
}

void scheduler_destroy(struct scheduler *scheduler)
{
    pthread_cond_destroy(&scheduler->chose);
    pthread_mutex_destroy(&scheduler->lock);
    free((void *)scheduler->ready);
}

static _Noreturn void fail_choice(const struct accc_task *task, const char *problem)
{
    error_fatal(&(struct accc_site){.file = task->file, .function = task->function, .line = task->line},
                ERROR_INVALID_ARGUMENT, "the function given to accc_set_select %s", problem);
}

static unsigned sides_of(const struct accc_task *task)
{
    switch (task->choice) {
    case ACCC_KEEP_WAITING:
        return 0;
    case ACCC_RUN_ON_POOL:
        return ON_POOL;
    case ACCC_RUN_ON_OPENCL:
        return ON_DEVICE;
    case ACCC_RUN_SPLIT:
        return (task->tenths < ALL_TENTHS ? ON_POOL : 0) | (task->tenths > 0 ? ON_DEVICE : 0);
    }
    fail_choice(task, "made a choice for this kernel that is not an accc_choice");
}

/* Calls the select function once, and returns whether it started any kernel. */
static bool select_once(struct scheduler *scheduler)
{
    size_t count = scheduler->count;
    scheduler->policy.select(scheduler->ready, (int)count, !(scheduler->busy & ON_POOL), !(scheduler->busy & ON_DEVICE),
                             scheduler->policy.context);
    scheduler->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct accc_task *task = scheduler->ready[i];
        unsigned sides = sides_of(task);
        if (sides & scheduler->busy)
            fail_choice(task, "put this kernel on a device that is not free");
        if ((sides & ON_POOL) && task->needs_opencl)
            fail_choice(task, "put this kernel on the pool, but its needs_opencl is set");
        scheduler->busy |= sides;
        if (!sides)
            scheduler->ready[scheduler->count++] = task;
    }
    if (!scheduler->busy)
        fail_choice(scheduler->ready[0], "left this kernel waiting with both devices free");
    return scheduler->count < count;
}

static void dispatch(struct scheduler *scheduler)
{
    while (scheduler->count > 0 && scheduler->busy != (ON_POOL | ON_DEVICE) && select_once(scheduler))
        pthread_cond_broadcast(&scheduler->chose);
}

unsigned scheduler_admit(struct scheduler *scheduler, struct policy policy, struct accc_task *task)
{
    pthread_mutex_lock(&scheduler->lock);
    scheduler->policy = policy;
    scheduler->ready = (struct accc_task **)memory_grow((void *)scheduler->ready, scheduler->count,
                                                        &scheduler->capacity, sizeof *scheduler->ready);
    scheduler->ready[scheduler->count++] = task;
    dispatch(scheduler);
    while (task->choice == ACCC_KEEP_WAITING)
        pthread_cond_wait(&scheduler->chose, &scheduler->lock);
    pthread_mutex_unlock(&scheduler->lock);
    return sides_of(task);
}

void scheduler_release(struct scheduler *scheduler, unsigned sides)
{
    pthread_mutex_lock(&scheduler->lock);
    scheduler->busy &= ~sides;
    dispatch(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
}
