/* The parts of `legalize`, which fits finished code to a device that lacks something that the host has. */
#ifndef LOWERING_LEGALIZE_LEGALIZE_H
#define LOWERING_LEGALIZE_LEGALIZE_H

#include "lowering/plan.h"

/* Makes string literals that are used as pointers into data. */
void hoist_strings(struct plan *plan, struct stmt *code);
/* With managed memory, converts the pointers that the code of these schedules loads and stores. */
void convert_managed_pointers(struct plan *plan, schedule_list schedules);
/* Sets `is_discarded` on calls. */
void mark_discarded_results(struct arena *arena, struct stmt *code);
/* Whether the plan's device code computes with long double beyond what a double can do, and if so where. It folds
 * constants. */
bool needs_long_double(struct plan *plan, size_t *offset);

#endif
