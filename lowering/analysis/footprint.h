/* Which elements a region reaches through a pointer, inferred from its subscripts. */
#ifndef LOWERING_ANALYSIS_FOOTPRINT_H
#define LOWERING_ANALYSIS_FOOTPRINT_H

#include "lowering/analysis/dependence.h"

struct footprint {
    /* Longs, in elements of the pointer's target, over the values that scalars have when the region starts. They
     * read no memory and are simple enough to show to users. `length` may be negative when nothing is touched. */
    struct expr *lower, *length;
    /* For messages: the same without the cases of empty loops, untaken branches and negative strides. */
    struct expr *usual_lower, *usual_length;
    bool needs_old_values; /* some element in the range may be read before it is written, or is not written */
    bool is_written;
};

/* Fails if any use of the pointer is not understood, or if the range might take in an element at either end that a
 * correct program need not have allocated. */
bool footprint_of_pointer(struct analysis *analysis, const struct stmt *region, const struct variable *pointer,
                          struct footprint *footprint);

/* The same, but takes every element to be allocated that the loops' bounds and the subscripts reach, even if a
 * condition on data or an early exit may spare it. The range still holds every element that is touched. */
bool footprint_estimate(struct analysis *analysis, const struct stmt *region, const struct variable *pointer,
                        struct footprint *footprint);

#endif
