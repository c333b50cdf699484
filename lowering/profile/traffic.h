/* Estimates a kernel's compulsory memory traffic, which no cache can avoid: each element that it reads counts once, and
 * so does each that it writes. When in doubt it counts less, so that the time it implies is a lower bound. */
#ifndef LOWERING_PROFILE_TRAFFIC_H
#define LOWERING_PROFILE_TRAFFIC_H

#include "frontend/tree/build.h"
#include "lowering/oracle/model/model.h"

/* A loop of the model, and how long it is. */
struct measured_loop {
    struct model_loop loop;
    struct variable *trips; /* the mean trip count, a double on the host; null if unknown, which counts as 1 */
    struct poly middle;     /* the iterator's value half way through, if the trips are known */
    struct poly each;       /* the trips of one run of the loop, if `is_modelled` */
    bool is_modelled;
    bool has_rows;         /* `each` depends on loads that differ between runs of the loop */
    symbol_list row_edges; /* its loads from a table of row starts, if any; such rows do not overlap */
};
typedef LIST(struct measured_loop) measured_loop_list;

struct traffic {
    struct expr *moved_bytes, *held_bytes; /* null for none */
    bool is_partial;                       /* some addresses could not be followed */
};
struct traffic traffic_of(struct arena *arena, struct algebra *algebra, const struct model *model,
                          measured_loop_list loops);

/* For doubles, with null for 0 in a sum and for 1 in a product. */
static inline struct expr *counts_combine(struct arena *arena, enum operator_kind op, struct expr *a, struct expr *b)
{
    return a && b ? build_binary(arena, op, a, b) : a ? a : b;
}

#endif
