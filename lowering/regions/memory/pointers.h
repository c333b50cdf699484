/* What device code does with pointers that lie in memory. */
#ifndef LOWERING_REGIONS_MEMORY_POINTERS_H
#define LOWERING_REGIONS_MEMORY_POINTERS_H

#include "lowering/plan.h"

struct pointer_survey {
    unsigned use;                        /* ACCC_LOADS_POINTERS and ACCC_STORES_POINTERS */
    LIST(const struct member *) members; /* that it names */
    LIST(const struct type *) loaded;    /* the types of the pointers that it loads, or makes from integers */
    bool calls_unseen;                   /* and so may name any member, and load any pointer */
};

/* Of the code alone. Variables that are not static are taken to be values, not memory. */
struct pointer_survey survey_pointers(struct arena *arena, const struct stmt *code);
/* Of the code and all its callees. The globals that the code itself names are values too. */
struct pointer_survey survey_pointers_with_callees(struct arena *arena, const struct stmt *code);

/* The pointers that such code may follow in an object of that type, or in an array of them. Those in unions are left
 * out, since nothing says whether a union holds one. */
struct layout layout_of(struct arena *arena, const struct pointer_survey *survey, const struct type *type);

#endif
