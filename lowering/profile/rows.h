/* The mean trip count of a loop whose bounds are loaded anew in each iteration of the loops around it, as those of a
 * sparse matrix's rows are. */
#ifndef LOWERING_PROFILE_ROWS_H
#define LOWERING_PROFILE_ROWS_H

#include "lowering/profile/values.h"

/* Whether the number rests on a load whose address follows a loop. */
bool rows_are_loaded(struct algebra *algebra, struct poly poly);

/* If the loop's length is the difference of two elements of one array, as in a table of rows' starts, those loads. */
symbol_list rows_edges(struct algebra *algebra, const struct counted_loop *counted);

/* Appends code to the point's that finds the mean of the loop's `each`. Returns it as a double, or null. */
struct expr *rows_mean(struct point *point, const struct measured_loop *measured);

#endif
