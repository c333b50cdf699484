/* Giving a piece of code its own copy of an object, as ordinary declarations. */
#ifndef LOWERING_DIRECTIVES_PRIVATIZE_H
#define LOWERING_DIRECTIVES_PRIVATIZE_H

#include "lowering/plan.h"

/* What a private, firstprivate or reduction clause's item names; false after an error. */
bool section_of_item(struct plan *plan, const struct clause_item *item, struct section *section);

/* Makes the bounds in the directive's such clauses name new variables, unless evaluating them again does no harm.
 * Returns their declarations, which belong before `code`. */
stmt_list fix_section_bounds(struct plan *plan, const struct directive *directive, const struct stmt *code);

struct private_copy {
    stmt_list declarations;   /* for the caller to place */
    struct variable *storage; /* the copy, uninitialised */
    struct expr *original;    /* an lvalue of the same type, in terms of what stood before */
};

/* Makes `code` use a new copy of the section. */
struct private_copy privatize(struct arena *arena, struct stmt *code, const struct section *section);

/* Puts the copy's declarations at the start of `code`. */
void declare_copy_in(struct arena *arena, struct stmt *code, const struct private_copy *copy);

/* Does both for whole variables, in one walk. Returns the copies' declarations, the last variable's first. */
stmt_list privatize_variables(struct arena *arena, struct stmt *code, variable_list variables);

/* Makes a loop declare its own index. */
void privatize_index(struct arena *arena, struct stmt *loop);

#endif
