/* The lists of callbacks (section 5.4), for the standard's events and for those of accc_prof.h. */
#ifndef EXTENSIONS_PROFILE_CALLBACKS_H
#define EXTENSIONS_PROFILE_CALLBACKS_H

#include "accc_prof.h"
#include "runtime/libacc/base/hooks.h"

/* A callback's three arguments, followed by extra data that accc_prof.h's `describe` finds from the address of the
 * first. */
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

/* Registers, unregisters or toggles a callback. This is the hook `change` of base/hooks.h. */
void callbacks_change(const struct accc_site *site, acc_event_t type, acc_callback callback, acc_register_t how,
                      bool is_on);
/* Whether this thread is in the middle of changing the lists, and so cannot run callbacks. */
bool callbacks_are_changing(void);

/* Whether an event on this thread would reach a callback. */
bool callbacks_want(acc_event_t type);
void callbacks_run(struct profile_event *event);

/* The three stages of profiling. callbacks_open turns it on, so that the next event looks for tools. callbacks_settle
 * follows that search, and from then on profiling is on only while some tool is listening. After callbacks_close, the
 * only standard event that reaches a callback is acc_ev_error. */
void callbacks_open(void);
void callbacks_settle(void);
void callbacks_close(void);

#endif
