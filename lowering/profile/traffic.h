/* The bytes that must pass between a kernel and memory, however large the caches: each element that it reads, once, and
 * each that it writes, once. Where in doubt it counts less, so that the time it implies is a limit. */
#ifndef LOWERING_PROFILE_TRAFFIC_H
#define LOWERING_PROFILE_TRAFFIC_H

#include "frontend/tree/build.h"
#include "lowering/oracle/model/model.h"

/* A loop of the model, and how long it is. */
struct measured_loop {
    struct model_loop loop;
    struct variable *trips; /* a double on the host: their mean. Null if unknown, and then one is counted */
    struct poly middle;     /* the iterator's value half way through, if the trips are known */
    struct poly each;       /* the trips of one run of the loop, if `is_modelled` */
    bool is_modelled;
    bool has_rows;         /* `each` is loaded anew for each run */
    symbol_list row_edges; /* its loads from a table of rows' starts, if any. Such rows do not overlap */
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
