/* The measurements behind ceilings.h. Each is the best of several runs, and a bandwidth the best of three loops. */
#ifndef LIBACC_PROFILE_CEILINGS_MEASURE_H
#define LIBACC_PROFILE_CEILINGS_MEASURE_H

#include "runtime/libacc/profile/ceilings/ceilings.h"

#include <stddef.h>

struct opencl_device;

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
void measure_host_layout(struct ceilings *ceilings);
/* How much data is in one of those levels, and mostly not in a faster one. */
size_t measure_working_set(const struct ceilings *ceilings, unsigned level);

/* These complete the ceilings, and return null or else why they could not. */
const char *measure_cpu(struct ceilings *ceilings);
const char *measure_opencl(const struct opencl_device *device, struct ceilings *ceilings);

#endif
