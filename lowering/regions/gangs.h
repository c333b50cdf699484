/* Analyses of a `parallel` construct's gangs: whether the program can observe how many gangs there are, and whether its
 * gang loops depend on each other. */
#ifndef LOWERING_REGIONS_GANGS_H
#define LOWERING_REGIONS_GANGS_H

#include "lowering/plan.h"

/* Whether the statement is just a call of a routine that writes memory only inside its gang loops. Such a call gives
 * the same result with any number of gangs. */
bool is_gang_call(struct arena *arena, const struct stmt *stmt);
/* Reports an error if a gang routine is called from a loop that gangs, workers or vector lanes already share. */
void check_gang_calls(struct plan *plan, const struct region *region);

/* Whether the program could tell if the code between the nests ran once, instead of once in every gang. */
bool needs_real_gangs(struct arena *arena, const struct region *region);
/* Tests the gang loops for dependences on earlier ones, which a parallel construct does not order across gangs. Warns
 * about each proven dependence, with `outcome` as the consequence. Returns whether any dependence is possible. */
bool check_order(struct plan *plan, const struct region *region, stmt_list loops, const char *outcome);
/* Chooses the form of a construct that must stay one kernel. Its loops must already have been judged parallel or
 * not. */
enum kernel_form form_of_whole(struct plan *plan, struct region *region);

#endif
