/* Places a routine's variables on OpenCL, which has no variable-length arrays and lets only kernels declare local
 * memory. */
#ifndef LOWERING_SCHEDULE_STORAGE_H
#define LOWERING_SCHEDULE_STORAGE_H

#include "lowering/plan.h"

/* Places the variables that a lane version's lanes share. Returns the size of its frame in local memory. */
uint64_t place_in_frame(struct arena *arena, const struct schedule *schedule);
void place_routine_variables(struct plan *plan, struct schedule *schedule);
bool has_heap_array(struct arena *arena, const struct stmt *code);

#endif
