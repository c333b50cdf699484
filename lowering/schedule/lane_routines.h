/* Where lanes are work-items, a routine has a second version that all of a gang's lanes call together. They share its
 * parallel loops, and each is given its result. The first version is for a lane that calls it alone. */
#ifndef LOWERING_SCHEDULE_LANE_ROUTINES_H
#define LOWERING_SCHEDULE_LANE_ROUTINES_H

#include "lowering/plan.h"

/* Adds the lane versions to the plan's routines, whose first versions must have been planned. */
void plan_lane_versions(struct plan *plan);

#endif
