/* What one kernel's launches of about one size cost under each class, in nanoseconds. */
#ifndef EXTENSIONS_SPLIT_WORK_ESTIMATE_H
#define EXTENSIONS_SPLIT_WORK_ESTIMATE_H

#include "runtime/extensions/split/work/learning.h"

/* A time for each unit of work. */
struct rate {
    double value;
    unsigned samples;
};

/* Starts zeroed. */
struct estimate {
    struct launch_facts latest;
    struct rate pool, device;
    struct rate splits[ALL_TENTHS + 1];
    double split_excess; /* how much longer the last split took than its slices should have, as a factor; or 0 */
    bool device_has_run; /* the first time includes building the program */
    double traffic[ALL_TENTHS + 1]; /* for each launch, the copies between the two sides that its neighbours cause */
    unsigned traffic_samples[ALL_TENTHS + 1];
    double split_traffic; /* that of the last split */
};

/* The time of a launch with this much work. */
double estimate_time(const struct estimate *estimate, double work, int tenths);
/* Whether that rests on a split that has not been tried. */
bool estimate_is_untried_split(const struct estimate *estimate, int tenths);
/* Returns whether it learnt much. */
bool estimate_update(struct estimate *estimate, const struct outcome *outcome);
void estimate_add_traffic(struct estimate *estimate, int tenths, double time);

enum { TRUSTED_SAMPLES = 3 };

#endif
