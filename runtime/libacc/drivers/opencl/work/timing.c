/* Keeps each thread's timers from a launch until its time is taken. */
#include "runtime/libacc/drivers/opencl/work/timing.h"

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"

#include <stdlib.h>

static _Thread_local struct pending {
    const struct opencl_context *context;
    void **timers;
    size_t count, capacity;
    int64_t queued;
} pending;

void **timing_next_timer(const struct opencl_context *context)
{
    if (!hooks.is_timing || !hooks.profile->is_issuing())
        return NULL;
    if (pending.count == 0)
        pending.queued = clock_now();
    pending.context = context;
    pending.timers = memory_grow(pending.timers, pending.count, &pending.capacity, sizeof *pending.timers);
    return &pending.timers[pending.count++];
}

/* Adds up the commands' own times. The gaps between them are left out, since a driver may compile code there. */
struct kernel_time timing_take(void)
{
    struct kernel_time time = {.queued = pending.queued};
    for (size_t i = 0; i < pending.count; i++) {
        int64_t length = pending.context->backend->take_length(pending.context, pending.timers[i]);
        time.length = time.length >= 0 && length >= 0 ? time.length + length : -1;
    }
    free(pending.timers);
    pending = (struct pending){0};
    return time;
}
