/* What the libraries that divide launches, or copy data of their own accord, tell the profiling interface. Times are
 * those of clock_now. */
#ifndef EXTENSIONS_PROFILE_REPORTS_H
#define EXTENSIONS_PROFILE_REPORTS_H

#include "runtime/libacc/base/hooks.h"

/* For the hook `slice`, from the thread that is in the driver's `launch`, before that returns. Slices take the place of
 * the launch in what the tools show. A launch that reports none is shown whole, on its own device. */
struct profile_slice {
    acc_device_t type;    /* acc_device_multicore for the pool; else the launch's own device */
    long first, end, all; /* it ran the iterations from `first` to before `end`, out of `all` */
    double fraction;      /* of the launch's operations and bytes */
    int64_t began, ended;
};

/* For the hook `copied`: a finished copy that no channel asked for. From any thread, with any lock held. */
struct profile_copy {
    const struct device *device;  /* or null, inside an operation, for that operation's */
    const struct accc_site *site; /* likewise; it may also stay unknown */
    const char *name;             /* or null */
    bool is_to_device;
    size_t bytes;
    int64_t began, ended;
};

#endif
