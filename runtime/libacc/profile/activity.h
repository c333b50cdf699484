/* What a device really did, and when: the time of a launch or a copy itself, not of queueing it.
 *
 * A timed operation is finished before the next one of its stream is issued, by the thread that issued it, so queues
 * still overlap with each other and with the host. An OpenCL kernel's times come from the device's own clock. */
#ifndef LIBACC_PROFILE_ACTIVITY_H
#define LIBACC_PROFILE_ACTIVITY_H

#include "runtime/libacc/profile/events.h"

enum activity_kind {
    ACTIVITY_LAUNCH,
    ACTIVITY_UPLOAD,
    ACTIVITY_DOWNLOAD,
    ACTIVITY_COPY, /* within a device */
    ACTIVITY_ZERO,
    ACTIVITY_PREPARE /* the host's part of an OpenCL launch, when that is long: mostly building the program */
};

struct activity {
    enum activity_kind kind;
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
    bool has_counts;
    struct accc_counts counts;
    long first, end, all; /* iterations, as in a slice; `all` is negative if unknown */
};

const char *activity_verb(enum activity_kind kind);
int activity_line(const struct activity *activity);

/* Whether the device's driver may run slices of a launch elsewhere. */
bool activity_may_divide(const struct device *device);

/* On the thread that asks for the activity. Null unless a tool wants its time. */
struct profile_work *work_create(const struct activity *activity);
/* Around the driver's call, and once it has finished, which frees the work. All on one thread. */
void work_begin(struct profile_work *work);
void work_issued(struct profile_work *work);
void work_finish(struct profile_work *work);

#endif
