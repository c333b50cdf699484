/* What device code does with pointers that lie in memory. */
#ifndef LOWERING_REGIONS_MEMORY_POINTERS_H
#define LOWERING_REGIONS_MEMORY_POINTERS_H

#include "lowering/plan.h"

/* A load of a pointer that is then followed, handed on, or compared with another. */
struct followed_pointer {
    const struct variable *root; /* as lvalue_root gives it; null if it is only compared */
    const struct member *member; /* that is it or holds it; or null */
    const struct type *type;
};

struct pointer_survey {
    unsigned use;                           /* ACCC_LOADS_POINTERS and its relatives */
    LIST(const struct member *) members;    /* that it names */
    LIST(struct followed_pointer) followed; /* also those that it makes from integers */
    LIST(const struct member *) moved; /* whose pointers it copies to other members or tables; null for a table's */
    bool calls_unseen;                 /* and so may name any member, and load any pointer */
};

/* Of the code alone. Variables that are not static are taken to be values, not memory, and so are the targets of
 * `slots`. */
struct pointer_survey survey_pointers(struct arena *arena, const struct stmt *code, variable_list slots);
/* Of the code and all its callees. The globals that the code itself names are values too. */
struct pointer_survey survey_pointers_with_callees(struct arena *arena, const struct stmt *code);

/* The pointers that such code may follow in an object of that type, or in an array of them, which `names` lead to.
 * Those in unions are left out, since nothing says whether a union holds one. */
struct layout layout_of(struct arena *arena, const struct pointer_survey *survey, const struct type *type,
                        variable_list names);
/* For a pointer variable, whose target is checked apart from its layout. */
struct layout layout_of_pointer(struct arena *arena);

#endif
