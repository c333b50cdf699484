/* The bytes that must pass between a kernel and memory, however large the caches: each element that it reads, once, and
 * each that it writes, once. Where in doubt it counts less, so that the time it implies is a limit. */
#ifndef LOWERING_PROFILE_TRAFFIC_H
#define LOWERING_PROFILE_TRAFFIC_H

#include "lowering/profile/nest.h"

struct traffic;

/* `changing` are the variables whose values are not fixed for the whole kernel. The list may grow. */
struct traffic *traffic_create(struct arena *arena, const variable_list *changing);
void traffic_destroy(struct traffic *traffic);

/* In the order of execution. The lvalue is in terms of the nest's turns, as far as it can be. */
void traffic_add(struct traffic *traffic, nest loops, const struct expr *lvalue, bool is_write);
/* A loop ends at this value, so a subscript taken modulo it only wraps round at the edge. */
void traffic_add_period(struct traffic *traffic, const struct expr *limit);

struct traffic_totals {
    struct expr *moved_bytes, *held_bytes; /* null for none */
    bool is_partial;                       /* some addresses could not be followed */
};
struct traffic_totals traffic_total(const struct traffic *traffic);

#endif
