/* Holds each thread's ban on using devices, and reports the error. See ban.h. */
#include "runtime/libacc/base/ban.h"

#include "runtime/libacc/base/error.h"

_Thread_local const char *ban_code;

void ban_enforce(const struct accc_site *site, const char *action)
{
    if (ban_code)
        error_fatal(site, ERROR_OTHER, "%s cannot %s, since the device may be waiting for it", ban_code, action);
}
