/* In device code `acc_on_device` is a constant, so programs put code that only the host can run behind
 * it. That code must be gone before accc asks what a device needs. */
#ifndef LOWERING_SCHEDULE_HOST_BRANCHES_H
#define LOWERING_SCHEDULE_HOST_BRANCHES_H

#include "lowering/plan.h"

/* Removes from a device's own copy of the code whatever `acc_on_device` keeps it from running. Calls that only the
 * devices of other vendors would make stay, and are marked `may_be_dead`. The CPU's code is left as it is. Returns
 * whether it looked at any call of `acc_on_device`. */
bool drop_host_branches(struct arena *arena, const struct hardware *hardware, struct stmt *body);

#endif
