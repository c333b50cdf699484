/* Deep copy. A `shape` directive gives the bounds of a struct's pointer members. This module finds the mapped data that
 * contains such structs, and builds the tables with which libacc follows their pointers. */
#ifndef LOWERING_DIRECTIVES_DEEP_H
#define LOWERING_DIRECTIVES_DEEP_H

#include "frontend/shape.h"
#include "lowering/plan.h"

/* As struct accc_deep_member. */
struct deep_member {
    uint64_t offset, bytes;
    unsigned flags;                      /* ACCC_MEMBER_ */
    const struct shaped_member *section; /* null unless the member has bounds */
    const struct type *owner;            /* the struct whose shape gives those bounds */
    uint64_t owner_offset;               /* not 0 if that struct is an anonymous member */
    const struct deep_type *inner; /* the table for the section's elements, or else for the member itself; or null */
};

/* A struct that has a shape, or that holds such a struct by value. */
struct deep_type {
    int number; /* its index in the plan's `deep_types` */
    const struct type *type;
    LIST(struct deep_member) members; /* only those that need more than a plain copy, in order of offset */
};

/* The table for a type, or null if a plain copy is enough on the unit's targets. If a shape that the table needs is
 * invalid, the error is reported at `offset`, and calls the data `name`. */
const struct deep_type *deep_type_for(struct plan *plan, const struct type *type, const char *name, size_t offset);

#endif
