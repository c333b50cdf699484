/* Where an lvalue lies, as a polynomial in the turns of the loops around it. The aim is a count, not a proof: clamped
 * and periodic subscripts are read as they are away from the edges, and what depends on data as 0. */
#ifndef LOWERING_PROFILE_PLACES_H
#define LOWERING_PROFILE_PLACES_H

#include "lowering/oracle/algebra/symbol.h"
#include "lowering/profile/nest.h"

struct place {
    const struct variable *root; /* null if there is none outside the kernel */
    uint64_t path;               /* a hash of the members and pointers that lead from it to the array */
    struct poly offset;          /* in bytes */
    bool is_partial;             /* a part of the offset was left out */
    bool is_unflattened;         /* the offset is made of an index's quotient and remainder, and is only roughly so */
};

struct named_value {
    const struct expr *value;
    struct symbol *symbol;
};

struct places {
    struct algebra algebra;
    const variable_list *changing;
    LIST(struct named_value) names;
    poly_list periods;
    struct symbol *row; /* the distance from the target of one pointer in a table to that of the next */
};

struct place places_locate(struct places *places, nest loops, const struct expr *lvalue);
void places_add_period(struct places *places, const struct expr *limit);
/* How far a place moves in one turn of a loop. */
struct poly places_stride(struct places *places, struct place place, struct counted loop);

#endif
