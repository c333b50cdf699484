/* The measurements of a device's ceilings, which are part of libacc_profile, as each driver's ceilings/ folder is.
 * Each is the best of several runs, and a bandwidth the best of three loops. */
#ifndef LIBACC_DRIVERS_CEILINGS_MEASURE_H
#define LIBACC_DRIVERS_CEILINGS_MEASURE_H

#include "accc_prof.h"
#include "runtime/libacc/drivers/driver.h"

#include <stddef.h>

enum pattern { PATTERN_SUM, PATTERN_SCALE, PATTERN_TRIAD, PATTERN_COUNT };

/* A pass over some memory moves this many times its size. */
static inline double pattern_traffic(enum pattern pattern)
{
    return pattern == PATTERN_SCALE ? 2 : 1;
}

/* Does some work so many times, and returns the seconds that took, or 0 if it failed. */
typedef double trial_function(void *context, size_t repeats);
/* The most repeats in a second, or 0. */
double measure_best_rate(trial_function *trial, void *context);

/* The processor's name and its levels, without their bandwidths, for `ceilings->units` threads. */
void measure_host_layout(struct accc_prof_ceilings *ceilings);
/* How much data is in one of those levels, and mostly not in a faster one. */
size_t measure_working_set(const struct accc_prof_ceilings *ceilings, unsigned level);

/* Completes the ceilings. Returns null, or else why it could not, which is empty if there is nothing to measure. */
typedef const char *measure_function(const struct device_description *device, struct accc_prof_ceilings *ceilings);
measure_function measure_device, measure_cpu, measure_opencl;

#endif
