/* What a device really did, and when: the time of a launch or a copy itself, not of queueing it.
 *
 * A timed operation is finished before the next one of its stream is issued, by the thread that issued it, so queues
 * still overlap with each other and with the host. An accelerator's times come from the device's own clock. */
#ifndef EXTENSIONS_PROFILE_ACTIVITY_H
#define EXTENSIONS_PROFILE_ACTIVITY_H

#include "accc_prof.h"
#include "runtime/extensions/profile/reports.h"

struct activity {
    enum accc_work kind;
    const struct device *device;
    const struct accc_site *site; /* or null */
    int async;
    int64_t began, ended;
    bool is_drivers_own; /* a slice or a copy that a driver reported */

    /* For copies. */
    const char *name; /* or null */
    size_t bytes;

    /* For launches. */
    const struct accc_kernel *kernel;
    const void *code; /* its CPU code, which is all that a thread of the pool knows of it */
    bool has_counts;
    struct accc_counts counts;
    long first, end, all; /* iterations, as in a slice; `all` is negative if unknown */
};

/* On the thread that asks for the activity. Null unless a tool wants its time. */
struct profile_work *work_create(const struct activity *activity);
/* Around the driver's call, and once it has finished, which frees the work. All on one thread. */
void work_begin(struct profile_work *work);
void work_issued(struct profile_work *work);
void work_finish(struct profile_work *work);

/* The hooks `is_issuing`, `slice`, `copied` and `gangs`. */
bool work_is_issuing(void);
void activity_report_slice(const struct profile_slice *slice);
void activity_report_copy(const struct profile_copy *copy);
void activity_report_gangs(const void *code, int64_t began);

#endif
