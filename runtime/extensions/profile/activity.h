/* An "activity" records what a device really did and when: the time that a launch or copy took to run, not to be
 * queued.
 *
 * The thread that issues a timed operation waits for it before issuing the next one in the same stream. Each queue has
 * its own thread, so queues still overlap with each other and with the host. An accelerator's times come from the
 * device's own clock. */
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
    const void *code; /* its CPU function, by which the pool's threads identify it */
    bool has_counts;
    struct accc_counts counts;
    long first, end, all; /* iterations, as in a slice; `all` is negative if unknown */
};

/* Called on the thread that requests the operation. Returns null unless a tool wants its time. */
struct profile_work *work_create(const struct activity *activity);
/* Call these before the driver's call, after it, and once the operation has finished, all on one thread. work_finish
 * frees the work. */
void work_begin(struct profile_work *work);
void work_issued(struct profile_work *work);
void work_finish(struct profile_work *work);

/* The hooks `is_issuing`, `slice`, `copied` and `gangs`. */
bool work_is_issuing(void);
void activity_report_slice(const struct profile_slice *slice);
void activity_report_copy(const struct profile_copy *copy);
void activity_report_gangs(const void *code, int64_t began);

#endif
