/* What a piece of code reads, writes and calls. */
#ifndef LOWERING_ANALYSIS_EFFECTS_H
#define LOWERING_ANALYSIS_EFFECTS_H

#include "frontend/tree/tree.h"

/* Lists are in order of first appearance. A variable's "own storage" is the variable itself, with its elements and
 * members, but not what a pointer in it points to. */
struct effects {
    variable_list used; /* named anywhere, even in the array length of a type */
    variable_list declared;
    variable_list read;    /* own storage read */
    variable_list written; /* own storage assigned; a declaration's initialiser does not count */
    /* own address taken, or array decayed other than for a subscript; these are also in `read` and `written` */
    variable_list escaped;
    variable_list followed;           /* pointers, or objects that hold pointers, that are dereferenced or passed on */
    variable_list written_through;    /* those of `followed` whose targets may be written */
    function_list called;             /* directly */
    bool reads_memory, writes_memory; /* through a pointer, here or in a callee; or a callee's use of a global */
    bool has_side_effects; /* I/O, volatile, atomic, or a callee that cannot be seen: must run exactly as written */
    bool has_opaque;       /* has an EXPR_OPAQUE or a call through a pointer, which also set the three flags above */
    bool has_labels;
    bool assigns; /* some variable is assigned by name, and is not in `written` just for escaping */
};

/* These look into callees that have a body. Callees that are `library_is_pure` have no effect. Both accept null. */
struct effects effects_of_stmt(struct arena *arena, const struct stmt *stmt);
struct effects effects_of_expr(struct arena *arena, const struct expr *expr);

/* Computes and caches the effects of the function's body as it was written. It must be called for every function that
 * has statements before any other function here is used. */
void effects_summarize(struct arena *arena, struct function *function);
/* The cached effects of the function's body. They are empty if it has no body. */
const struct effects *function_effects(const struct function *function);

/* Writes nothing and has no side effect; it may read memory. */
bool effects_are_pure(const struct effects *effects);
bool expr_is_pure(struct arena *arena, const struct expr *expr);
/* Whether every function that the code calls by name is a pure library function. */
bool effects_call_only_pure(const struct effects *effects);
/* The variables that the code uses and does not declare. */
variable_list free_variables(struct arena *arena, const struct effects *effects);

/* The functions that the code calls, however indirectly. */
function_list effects_callees(struct arena *arena, const struct effects *effects);
/* Whether one of the code's callees names the variable, or has an unknown body. */
bool effects_callees_use(struct arena *arena, const struct effects *effects, const struct variable *variable);
/* Whether one of the code's callees is known to change the variable. */
bool effects_callees_write(struct arena *arena, const struct effects *effects, const struct variable *variable);

/* Whether the type is a pointer, or has one among its elements or members. */
bool type_holds_pointer(const struct type *type);

/* The body that a call runs on every device; null if that is not known. */
const struct stmt *call_body(const struct expr *call);

/* For `a[i]`, `*a` or `*(a + i)` where `a` is an array, that array; else null. */
struct expr *lvalue_array(const struct expr *lvalue);
/* The member that is the lvalue, or of which it is an element; or null. */
const struct member *lvalue_member(const struct expr *lvalue);
/* The variable whose own storage the lvalue is in; null if it is reached through a pointer. */
struct variable *lvalue_owner(const struct expr *lvalue);
/* The variable from which an lvalue or a pointer value is reached, following pointers too; null if there is no single
 * such variable. */
struct variable *lvalue_root(const struct expr *expr);
/* Whether the program shows that the object may also be accessed as another type (type punning). Its type then says
 * nothing about what it may alias. */
bool lvalue_may_be_punned(const struct expr *lvalue);

enum jump { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, JUMP_GOTO = 8 };

/* The first statement of those kinds that leaves `stmt`, or null. */
struct stmt *find_jump_out(const struct stmt *stmt, unsigned kinds);

#endif
