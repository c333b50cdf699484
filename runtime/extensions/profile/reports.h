/* Reports to the profiling interface from the extensions that divide launches, or make copies that the program did not
 * ask for. Times come from clock_now. */
#ifndef EXTENSIONS_PROFILE_REPORTS_H
#define EXTENSIONS_PROFILE_REPORTS_H

#include "runtime/libacc/base/hooks.h"

/* One slice of a launch, for the hook `slice`. Report it from the thread that is in the driver's `launch`, before that
 * returns. Tools then show the slices instead of the launch. A launch that reports no slice is shown whole, on its own
 * device. */
struct profile_slice {
    acc_device_t type;    /* acc_device_multicore for the pool; else the launch's own device */
    long first, end, all; /* it ran the iterations [first, end), out of `all` */
    double fraction;      /* its share of the launch's operations and bytes */
    int64_t began, ended;
};

/* A finished copy that no channel asked for, for the hook `copied`. Any thread may report one, with any lock held. */
struct profile_copy {
    const struct device *device;  /* null during an operation means that operation's device */
    const struct accc_site *site; /* null means the operation's site, if there is one */
    const char *name;             /* or null */
    bool is_to_device;
    size_t bytes;
    int64_t began, ended;
};

#endif
