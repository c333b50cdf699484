/* Gives a piece of code its own copy of an object, by adding ordinary declarations and rewriting the object's uses. */
#ifndef LOWERING_DIRECTIVES_PRIVATIZE_H
#define LOWERING_DIRECTIVES_PRIVATIZE_H

#include "lowering/plan.h"

/* Sets `section` to what an item of a private, firstprivate or reduction clause names. Returns false after an error. */
bool section_of_item(struct plan *plan, const struct clause_item *item, struct section *section);

/* Makes sure that the section bounds in the directive's private, firstprivate and reduction clauses are evaluated once.
 * Each bound that is not safe to evaluate again is replaced by a new variable. Returns the declarations of those
 * variables, which the caller must put before `code`. */
stmt_list fix_section_bounds(struct plan *plan, const struct directive *directive, const struct stmt *code);

struct private_copy {
    stmt_list declarations;   /* for the caller to place */
    struct variable *storage; /* the copy, uninitialised */
    struct expr *original;    /* an lvalue for the original object, with the same type as the copy */
};

/* Makes `code` use a new copy of the section. */
struct private_copy privatize(struct arena *arena, struct stmt *code, const struct section *section);

/* Puts the copy's declarations at the start of `code`. */
void declare_copy_in(struct arena *arena, struct stmt *code, const struct private_copy *copy);

/* Does the work of privatize and declare_copy_in for several whole variables, in one walk of the code. Returns the
 * copies' declarations in reverse order. */
stmt_list privatize_variables(struct arena *arena, struct stmt *code, variable_list variables);

/* Makes a loop declare its own index. */
void privatize_index(struct arena *arena, struct stmt *loop);

#endif
