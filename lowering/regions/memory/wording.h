/* The dependence test's answers, in words for -Minfo and for warnings. */
#ifndef LOWERING_REGIONS_MEMORY_WORDING_H
#define LOWERING_REGIONS_MEMORY_WORDING_H

#include "lowering/oracle/dependence.h"
#include "lowering/regions/loop_variables.h"

/* The obstacle's detail and advice as one string, for a warning. */
const char *describe_obstacle(struct arena *arena, struct obstacle obstacle);
/* Why the loop is sequential, and what to do about it. */
struct obstacle describe_dependence(struct plan *plan, const struct stmt *loop, const struct dependence *dependence);
/* The text that completes the message "Loop is parallelizable if". */
const char *describe_guard(const struct dependence *dependence);

#endif
