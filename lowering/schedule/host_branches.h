/* Removes host-only code from a device's copy of a kernel or routine. In device code `acc_on_device` is a constant, so
 * programs use it to guard code that only the host can run. That code must be gone before accc works out which
 * functions and data the device needs. */
#ifndef LOWERING_SCHEDULE_HOST_BRANCHES_H
#define LOWERING_SCHEDULE_HOST_BRANCHES_H

#include "lowering/plan.h"

/* Removes from a device's own copy of the code the branches that `acc_on_device` makes dead. Calls that are dead only
 * on some vendors' devices stay, and are marked `may_be_dead`. The CPU's code is not changed. Returns whether the code
 * or its callees call `acc_on_device`, and false for the CPU. */
bool drop_host_branches(struct arena *arena, const struct hardware *hardware, struct stmt *body);

#endif
