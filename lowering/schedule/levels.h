/* The routine counterparts of the `levels` and `reductions` passes, which share their code with those for kernels. */
#ifndef LOWERING_SCHEDULE_LEVELS_H
#define LOWERING_SCHEDULE_LEVELS_H

#include "lowering/plan.h"

/* Work-items share loops only in a routine's lane version. */
void assign_routine_levels(struct plan *plan, struct stmt *body, enum device_kind device, bool is_gang,
                           bool is_lane_version);
void place_routine_reductions(struct plan *plan, struct schedule *schedule);

#endif
