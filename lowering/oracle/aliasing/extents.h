/* Extents: the byte ranges that accesses touch, written in terms that a run-time guard can compute. */
#ifndef LOWERING_ORACLE_ALIASING_EXTENTS_H
#define LOWERING_ORACLE_ALIASING_EXTENTS_H

#include "lowering/oracle/model/model.h"

/* Bytes from a base; `end` is one past the last. */
struct extent {
    struct poly start, end;
    poly_list facts; /* each is nonnegative if any of those bytes is touched */
};
typedef LIST(struct extent) extent_list;

/* Extents that hold every byte of the access. Fails if it has no such bounds. */
bool extents_of_access(struct algebra *algebra, const struct access *access, extent_list *extents);

/* An access, and its extents once they have been asked for. */
struct reach {
    const struct access *access;
    extent_list extents;
    bool is_measured;
};
typedef LIST(struct reach *) reach_list;

/* Widens or adds to `extents` until they hold every byte of those accesses. Fails if one has no such bounds. */
bool extents_add(struct algebra *algebra, extent_list *extents, reach_list reaches);

/* An expression for the address from which the base's offsets count. The base must not be hidden. */
struct expr *base_start(struct arena *arena, const struct base *base);

#endif
