/* Where a routine's variables live on OpenCL, which has no arrays of run-time size, and local memory only in kernels.
 */
#ifndef LOWERING_SCHEDULE_STORAGE_H
#define LOWERING_SCHEDULE_STORAGE_H

#include "lowering/plan.h"

/* Places the variables that a lane version's lanes share. Returns the bytes of its frame. */
uint64_t place_in_frame(struct arena *arena, const struct schedule *schedule);
void place_routine_variables(struct plan *plan, struct schedule *schedule);
bool has_heap_array(struct arena *arena, const struct stmt *code);

#endif
