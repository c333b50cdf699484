/* Checks that device code is well formed. Nothing is checked unless the options ask for it, as all tests do. */
#ifndef LOWERING_FORM_VERIFY_H
#define LOWERING_FORM_VERIFY_H

#include "lowering/plan.h"

/* Ends the compiler with an internal error that names the pass or step `after`, unless `code` is null or well formed.
 */
void form_verify(struct plan *plan, const struct stmt *code, const char *after);
/* Verifies all of the plan's device code. `has_regions` is false until the regions have been normalised. */
void form_verify_plan(struct plan *plan, bool has_regions, const char *after);

/* Describes the first defect in the code, or returns null. `offset` gets the source offset of the nearest statement. */
const char *form_defect(struct arena *arena, const struct stmt *code, size_t *offset);

#endif
