/* Measures a device's "ceilings" for the roofline model: its peak rate of arithmetic, and the bandwidth of each level
 * of its memory. Each figure is the best of several runs, and each bandwidth is also the best of three access patterns.
 * This code and each driver's ceilings/ folder are built into libacc_profile, not libacc. */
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

/* Repeats some work `repeats` times. Returns the seconds that this took, or 0 if it failed. */
typedef double trial_function(void *context, size_t repeats);
/* Runs several trials, and returns the best rate in repeats per second; or 0 if a trial failed. */
double measure_best_rate(trial_function *trial, void *context);

/* Fills in the host processor's name and its levels of cache and memory, as `ceilings->units` threads see them. It
 * leaves out the bandwidths. */
void measure_host_layout(struct accc_prof_ceilings *ceilings);
/* A size of data that fits in that level, and mostly does not fit in the faster ones. */
size_t measure_working_set(const struct accc_prof_ceilings *ceilings, unsigned level);

/* Measures a device and fills in the rest of `ceilings`. Returns null on success, or else the reason for failing. The
 * reason is an empty string if there is nothing to measure. */
typedef const char *measure_function(const struct device_description *device, struct accc_prof_ceilings *ceilings);
measure_function measure_device, measure_cpu, measure_opencl;

#endif
