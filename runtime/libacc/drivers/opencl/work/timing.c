/* Keeps each thread's events from a launch until its time is taken. */
#include "runtime/libacc/drivers/opencl/work/timing.h"

#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/hooks.h"

#include <stdlib.h>

static _Thread_local struct pending {
    cl_event *events;
    size_t count, capacity;
    int64_t queued;
} pending;

cl_event *timing_next_event(void)
{
    if (!hooks.is_timing || !hooks.profile->is_issuing())
        return NULL;
    if (pending.count == 0)
        pending.queued = clock_now();
    pending.events = memory_grow(pending.events, pending.count, &pending.capacity, sizeof(cl_event));
    pending.events[pending.count] = NULL;
    return &pending.events[pending.count++];
}

static bool read_time(cl_event event, cl_profiling_info which, cl_ulong *time)
{
    return opencl.GetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* A queue of the user's may keep no times. A driver may compile between two commands, so the gaps do not count. */
struct kernel_time timing_take(void)
{
    struct kernel_time time = {.queued = pending.queued};
    for (size_t i = 0; i < pending.count; i++) {
        cl_ulong start, end;
        bool is_known = time.length >= 0 && read_time(pending.events[i], CL_PROFILING_COMMAND_START, &start) &&
                        read_time(pending.events[i], CL_PROFILING_COMMAND_END, &end);
        time.length = is_known ? time.length + (int64_t)(end - start) : -1;
        opencl.ReleaseEvent(pending.events[i]);
    }
    free(pending.events);
    pending = (struct pending){0};
    return time;
}
