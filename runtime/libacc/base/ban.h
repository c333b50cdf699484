/* Some of a program's code runs while a device may be waiting for it, such as a queued host function. Its thread is
 * banned from using devices, so that it gets an error in place of a deadlock. */
#ifndef LIBACC_BASE_BAN_H
#define LIBACC_BASE_BAN_H

#include "accc_abi.h"

#include <stdbool.h>

/* What the thread is running, for the message; null without a ban. */
extern _Thread_local const char *ban_code;

/* Null lifts the ban. Returns what was set before. */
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

/* An error if there is a ban. `action` completes "cannot ...". */
void ban_enforce(const struct accc_site *site, const char *action);

#endif
