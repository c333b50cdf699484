/* Turns certain deadlocks into errors. Some of a program's code, such as a queued host function, runs while a device
 * may be waiting for it to return. If that code used a device, each would wait for the other. So libacc sets a "ban" on
 * the thread while it runs such code, and directives and routines that need a device report an error. */
#ifndef LIBACC_BASE_BAN_H
#define LIBACC_BASE_BAN_H

#include "accc_abi.h"

#include <stdbool.h>

/* Describes the code that the thread is running, for the error message. Null if the thread has no ban. */
extern _Thread_local const char *ban_code;

/* Sets the calling thread's ban, or lifts it if `code` is null. Returns the previous value, for the caller to
 * restore. */
static inline const char *ban_set(const char *code)
{
    const char *outer = ban_code;
    ban_code = code;
    return outer;
}

static inline bool ban_is_set(void)
{
    return ban_code;
}

/* Stops with an error if the calling thread has a ban. `action` completes the phrase "cannot ..." in the message. */
void ban_enforce(const struct accc_site *site, const char *action);

#endif
