/* Surveys what device code does with pointers that are stored in memory, such as struct members. The result tells
 * libacc which pointers inside mapped data the code may follow. */
#ifndef LOWERING_REGIONS_MEMORY_POINTERS_H
#define LOWERING_REGIONS_MEMORY_POINTERS_H

#include "lowering/plan.h"

/* A load of a pointer that is then dereferenced, passed on, or compared with another pointer. */
struct followed_pointer {
    const struct variable *root; /* as lvalue_root gives it; null if it is only compared */
    const struct member *member; /* the member that is the pointer, or that contains it; or null */
    const struct type *type;
};

struct pointer_survey {
    unsigned use;                           /* ACCC_LOADS_POINTERS and its relatives */
    LIST(const struct member *) members;    /* the members that the code names */
    LIST(struct followed_pointer) followed; /* includes pointers that the code makes from integers */
    /* Members whose pointers are copied to another member or an array; a null entry stands for an array's element. */
    LIST(const struct member *) moved;
    bool calls_unseen; /* it calls code that is not visible, which may name any member and load any pointer */
};

/* Surveys the code without its callees. Variables that are not static count as values and not as memory, and so do the
 * targets of the pointers in `slots`. */
struct pointer_survey survey_pointers(struct arena *arena, const struct stmt *code, variable_list slots);
/* Surveys the code and all its callees. Globals that the code itself names count as values too. */
struct pointer_survey survey_pointers_with_callees(struct arena *arena, const struct stmt *code);

/* The positions of the pointers that the surveyed code may follow in an object of that type, or in an array of such
 * objects. `names` are the variables through which the code reaches the object. Pointers in unions are left out, since
 * it is not known whether a union currently holds one. */
struct layout layout_of(struct arena *arena, const struct pointer_survey *survey, const struct type *type,
                        variable_list names);
/* The layout of a single pointer variable. Whether its target is present is checked separately. */
struct layout layout_of_pointer(struct arena *arena);

#endif
