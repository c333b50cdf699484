/* The lists of callbacks (section 5.4). libacc's own tools are on them like any other, and also listen to two events
 * that the standard lacks, since its events only tell when work is queued. */
#ifndef LIBACC_PROFILE_CALLBACKS_H
#define LIBACC_PROFILE_CALLBACKS_H

#include "runtime/libacc/profile/events.h"

/* A device has finished an activity. */
#define PROFILE_EV_FINISHED ((acc_event_t)(acc_ev_last + 1))
/* The same, for an activity that no standard event could describe beforehand. */
#define PROFILE_EV_UNFORESEEN ((acc_event_t)(acc_ev_last + 2))

/* A callback's three arguments, and what libacc's own tools can reach from the first. */
struct profile_event {
    acc_callback_info info;
    acc_event_info details;
    acc_api_info api;

    const struct accc_site *site;    /* or null */
    const struct device *device;     /* or null */
    int64_t began;                   /* for an end event, the time of its start */
    const struct activity *activity; /* for launches and the two events above */
};

static inline const struct profile_event *profile_event_of(const acc_callback_info *info)
{
    return (const struct profile_event *)info;
}

/* Whether an event on this thread would reach a callback. */
bool callbacks_want(acc_event_t type);
void callbacks_run(struct profile_event *event);

/* The tools have been looked for, so profiling is on only while one listens. */
void callbacks_settle(void);
/* No event but an error reaches a callback any more. */
void callbacks_close(void);

/* Guards the lists, and all that libacc's tools share. No other lock is taken under it. */
void profile_lock(void);
void profile_unlock(void);
bool profile_has_lock(void);

#endif
