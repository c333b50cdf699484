/* Where a routine's arrays of run-time size live on OpenCL, which has none of its own. */
#ifndef LOWERING_SCHEDULE_STORAGE_H
#define LOWERING_SCHEDULE_STORAGE_H

#include "lowering/plan.h"

void place_routine_variables(struct plan *plan, struct schedule *schedule);
bool has_heap_array(struct arena *arena, const struct stmt *code);

#endif
