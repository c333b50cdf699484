/* Deep copy: which data has structs with a `shape`, and the table by which libacc follows their pointers. */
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
    const struct deep_type *inner;       /* of the section's elements, or else of the member's own; or null */
};

/* A struct that has a shape, or that holds such a struct by value. */
struct deep_type {
    int number; /* its place among the plan's */
    const struct type *type;
    LIST(struct deep_member) members; /* only those that need more than a plain copy, in order of offset */
};

/* Null if data of this type needs no more than a plain copy on the unit's targets. If a shape that it needs is wrong,
 * the error is reported at `offset`, for the data that is called `name`. */
const struct deep_type *deep_type_for(struct plan *plan, const struct type *type, const char *name, size_t offset);

#endif
