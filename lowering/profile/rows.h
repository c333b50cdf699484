/* Estimates the mean trip count of a loop whose bounds are loaded from memory in each iteration of the outer loops,
 * such as the loop over one row of a sparse matrix. */
#ifndef LOWERING_PROFILE_ROWS_H
#define LOWERING_PROFILE_ROWS_H

#include "lowering/profile/values.h"

/* Whether the polynomial depends on a load whose address changes with a loop. */
bool rows_are_loaded(struct algebra *algebra, struct poly poly);

/* If the loop's length is the difference of two elements of one array, as with a table of row starts, returns those two
 * loads. */
symbol_list rows_edges(struct algebra *algebra, const struct counted_loop *counted);

/* Appends code to the point's block that computes the mean of the loop's `each`. Returns the mean as a double, or
 * null. */
struct expr *rows_mean(struct point *point, const struct measured_loop *measured);

#endif
