/* Scheduling a routine's loops, which has much in common with scheduling a kernel's. */
#ifndef LOWERING_SCHEDULE_LEVELS_H
#define LOWERING_SCHEDULE_LEVELS_H

#include "lowering/plan.h"

/* On OpenCL a routine runs in one lane of its caller. */
void assign_routine_levels(struct plan *plan, struct stmt *body, enum device_kind device, bool is_gang);
void place_routine_reductions(struct plan *plan, struct schedule *schedule);

#endif
