/* Estimates what one kernel's launches of about one size would cost under each class, in nanoseconds. */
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
    double split_excess;            /* the last split's real time divided by its ideal time; or 0 */
    bool device_has_run;            /* the first run is not counted, as it includes building the program */
    double traffic[ALL_TENTHS + 1]; /* by class: the time per launch of copies between the sides */
    unsigned traffic_samples[ALL_TENTHS + 1];
    double split_traffic; /* the traffic of the class that was last split */
};

/* The time of a launch with this much work. */
double estimate_time(const struct estimate *estimate, double work, int tenths);
/* Whether the estimate for this class is a guess about a split that has not been tried. */
bool estimate_is_untried_split(const struct estimate *estimate, int tenths);
/* Adds a launch's measured times. Returns whether they are among the first few samples, and so may change a
 * decision. */
bool estimate_update(struct estimate *estimate, const struct outcome *outcome);
void estimate_add_traffic(struct estimate *estimate, int tenths, double time);

enum { TRUSTED_SAMPLES = 3 };

#endif
