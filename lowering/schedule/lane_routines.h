/* On a device whose lanes are work-items, a routine can have two versions. The ordinary version is for a lane that
 * calls it alone. The lane version is called by all of a gang's lanes together. They share its parallel loops, and
 * every lane receives its result. */
#ifndef LOWERING_SCHEDULE_LANE_ROUTINES_H
#define LOWERING_SCHEDULE_LANE_ROUTINES_H

#include "lowering/plan.h"

/* Adds the lane versions to the plan's routines. The ordinary versions must already have been planned. */
void plan_lane_versions(struct plan *plan);

#endif
