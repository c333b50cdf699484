/* Removes host-only code from a device's copy of a kernel or routine. In device code `acc_on_device` is a constant, so
 * programs use it to guard code that only the host can run. That code must be gone before accc works out which
 * functions and data the device needs. */
#ifndef LOWERING_REGIONS_HOST_BRANCHES_H
#define LOWERING_REGIONS_HOST_BRANCHES_H

#include "lowering/plan.h"

/* Marks the calls that no OpenCL device makes as `is_host_only`, and those that only some vendors' devices make as
 * `may_be_dead`. It must see a construct before that is split, since a test and its branch may go to different kernels.
 */
void mark_host_branches(struct arena *arena, struct stmt *body);

/* Removes from a device's own copy of the code the marked calls, and the branches that `acc_on_device` or a constant
 * condition makes dead. The CPU's code is not changed. Returns whether the code depended on `acc_on_device`. */
bool drop_host_branches(struct arena *arena, const struct hardware *hardware, struct stmt *body);

#endif
