/* Infers from its subscripts which elements a region accesses in an array or through a pointer. That range is the
 * footprint. */
#ifndef LOWERING_ORACLE_FOOTPRINT_H
#define LOWERING_ORACLE_FOOTPRINT_H

#include "lowering/oracle/dependence.h"

struct footprint {
    /* The range, counted in elements of the pointer's target. Both are longs, computed from the values that scalars
     * have when the region starts. They read no memory, and are simple enough to show to users. `length` may be
     * negative when nothing is touched. */
    struct expr *lower, *length;
    /* A simpler form for messages, which leaves out the cases of empty loops, untaken branches and negative strides. */
    struct expr *usual_lower, *usual_length;
    struct expr *assumption; /* null, or the condition under which no subscript wraps; the range is valid only then */
    bool needs_old_values;   /* some element in the range may be read before it is written, or is not written */
    bool is_written;
    bool is_loose;  /* the first or last element may not be touched, and so may lie outside the array */
    bool is_sparse; /* the range is written, but perhaps not all of it */
    unsigned grain; /* each store covers whole, aligned units of this many bytes */
};

/* One model of a region serves all its pointers. */
struct footprints;
struct footprints *footprints_create(struct analysis *analysis, const struct stmt *region);
void footprints_destroy(struct footprints *footprints);

/* The range holds every element that is touched. Fails if any use of the pointer is not understood, or if a subscript
 * depends on data. */
bool footprint_of_pointer(struct footprints *footprints, const struct variable *pointer, struct footprint *footprint);

#endif
