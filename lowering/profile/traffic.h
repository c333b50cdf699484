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
