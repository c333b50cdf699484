/* What a row of SIMD lanes does about memory. */
#ifndef LOWERING_SCHEDULE_ROWS_MEMORY_H
#define LOWERING_SCHEDULE_ROWS_MEMORY_H

#include "lowering/plan.h"

/* Sets `can_repeat`, and makes a reduction's row prefetch. `row` is the innermost loop of the group that `plan` holds.
 */
void plan_row_memory(struct arena *arena, const struct loop_plan *plan, struct stmt *row);

#endif
