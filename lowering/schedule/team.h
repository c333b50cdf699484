/* How a work-group's lanes run the code outside the loops that they share. */
#ifndef LOWERING_SCHEDULE_TEAM_H
#define LOWERING_SCHEDULE_TEAM_H

#include "lowering/plan.h"

/* Adds barriers and leaders' statements to the body, and lists the variables that lanes share. Returns false if they
 * cannot all follow its jumps. */
bool put_lanes_in_step(struct arena *arena, struct schedule *schedule);

#endif
