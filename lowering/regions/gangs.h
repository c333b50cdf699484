/* What the gangs of a parallel construct may do together, and whether the program could tell how many there are. */
#ifndef LOWERING_REGIONS_GANGS_H
#define LOWERING_REGIONS_GANGS_H

#include "lowering/plan.h"

/* Whether the statement only calls a routine that changes memory in its gang loops alone, so that any number of gangs
 * gives one result. */
bool is_gang_call(struct arena *arena, const struct stmt *stmt);
/* Refuses a gang routine that is called from a loop which is shared out already. */
void check_gang_calls(struct plan *plan, const struct region *region);

/* Whether the program could tell one gang between the nests from several. */
bool needs_real_gangs(struct arena *arena, const struct region *region);
/* Warns if a gang loop certainly needs what an earlier one did in another gang. Returns whether one may. */
bool check_order(struct plan *plan, const struct region *region, stmt_list loops, const char *outcome);
/* How such a construct runs as one kernel, once its loops have been judged. */
enum kernel_form form_of_whole(struct plan *plan, struct region *region);

#endif
