/* The lists of callbacks (section 5.4), for the standard's events and for those of accc_prof.h. */
#ifndef EXTENSIONS_PROFILE_CALLBACKS_H
#define EXTENSIONS_PROFILE_CALLBACKS_H

#include "accc_prof.h"
#include "runtime/libacc/base/hooks.h"

/* A callback's three arguments, and what accc_prof.h's `describe` reaches from the first. */
struct profile_event {
    acc_callback_info info;
    acc_event_info details;
    acc_api_info api;

    const struct accc_site *site;    /* or null */
    const struct device *device;     /* or null */
    int64_t began;                   /* for an end event, the time of its start */
    const struct activity *activity; /* or null */
    struct accc_prof_event described;
};

/* The hook `change`. */
void callbacks_change(const struct accc_site *site, acc_event_t type, acc_callback callback, acc_register_t how,
                      bool is_on);
/* Whether this thread is in the middle of that, and so can run none. */
bool callbacks_are_changing(void);

/* Whether an event on this thread would reach a callback. */
bool callbacks_want(acc_event_t type);
void callbacks_run(struct profile_event *event);

/* Profiling is on from the first of these, so that the next event looks for tools. Once that has been done, it is on
 * only while one listens. After the last, no standard event but an error reaches a callback. */
void callbacks_open(void);
void callbacks_settle(void);
void callbacks_close(void);

#endif
