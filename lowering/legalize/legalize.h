/* The parts of the `legalize` pass, which adapts finished code to a device that lacks something that the host has. */
#ifndef LOWERING_LEGALIZE_LEGALIZE_H
#define LOWERING_LEGALIZE_LEGALIZE_H

#include "lowering/plan.h"

/* Turns string literals that are used as pointers into static arrays. */
void hoist_strings(struct plan *plan, struct stmt *code);
/* With managed memory, converts the pointers that the code of these schedules loads and stores. */
void convert_managed_pointers(struct plan *plan, schedule_list schedules);
/* Sets `is_discarded` on calls. */
void mark_discarded_results(struct arena *arena, struct stmt *code);
/* Whether the plan's device code computes something in long double that a double cannot do exactly. If so, `offset`
 * says where. As a side effect, it folds long double constants in the code. */
bool needs_long_double(struct plan *plan, size_t *offset);

/* Marks the routines that the device's compiler should not inline. */
void keep_large_routines_as_calls(const struct device_code *code);

#endif
