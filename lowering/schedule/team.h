/* How a work-group's lanes, called a team, run the code outside the loops that they share. */
#ifndef LOWERING_SCHEDULE_TEAM_H
#define LOWERING_SCHEDULE_TEAM_H

#include "lowering/plan.h"

/* Adds barriers to the body, wraps the statements that only one lane may run in STMT_LEADER, and lists the variables
 * that lanes share. Returns false if the lanes cannot all follow the body's control flow together. */
bool put_lanes_in_step(struct arena *arena, struct schedule *schedule);

#endif
