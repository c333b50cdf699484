/* What a piece of code reads, writes and calls. */
#ifndef LOWERING_ANALYSIS_EFFECTS_H
#define LOWERING_ANALYSIS_EFFECTS_H

#include "frontend/tree/tree.h"

/* Lists are in order of first appearance. "Own storage" is the variable itself, its elements and its members, but
 * not what a pointer in it points to. */
struct effects {
    variable_list used; /* named at all, or the extent of a type that is used */
    variable_list declared;
    variable_list read;     /* own storage read */
    variable_list written;  /* own storage assigned; a declaration's initialiser does not count */
    variable_list escaped;  /* own address taken, or decayed other than for a subscript: also in read and written */
    variable_list followed; /* pointers, or holders of pointers, that are dereferenced or handed on */
    variable_list written_through;    /* those of `followed` whose targets may be written */
    function_list called;             /* directly */
    bool reads_memory, writes_memory; /* through a pointer, here or in a callee; or a callee's use of a global */
    bool has_side_effects; /* I/O, volatile, atomic, or a callee that cannot be seen: must run exactly as written */
    bool has_opaque;       /* an EXPR_OPAQUE or a call through a pointer: also sets the three above */
    bool has_labels;
    bool assigns; /* a variable, by name: `written` has more than what escapes */
};

/* Callees with a body are looked into; `library_is_pure` ones have no effect. Both accept null. */
struct effects effects_of_stmt(struct arena *arena, const struct stmt *stmt);
struct effects effects_of_expr(struct arena *arena, const struct expr *expr);

/* Finds the effects of the function's body as it was written, once. Every function that has statements needs this
 * before any other question is asked here. */
void effects_summarize(struct arena *arena, struct function *function);
/* There are none if it has no body. */
const struct effects *function_effects(const struct function *function);

/* Writes nothing and has no side effect; it may read memory. */
bool effects_are_pure(const struct effects *effects);
bool expr_is_pure(struct arena *arena, const struct expr *expr);
/* Whether all that it calls by name are pure functions of the library. */
bool effects_call_only_pure(const struct effects *effects);
/* What it uses and does not declare. */
variable_list free_variables(struct arena *arena, const struct effects *effects);

/* The functions that the code calls, however indirectly. */
function_list effects_callees(struct arena *arena, const struct effects *effects);
/* Whether one of them names the variable or cannot be seen. */
bool effects_callees_use(struct arena *arena, const struct effects *effects, const struct variable *variable);
/* Whether one of them is seen to change it. */
bool effects_callees_write(struct arena *arena, const struct effects *effects, const struct variable *variable);

/* It is a pointer, or has one among its elements or members. */
bool type_holds_pointer(const struct type *type);

/* The body that a call runs on every device; null if that cannot be seen. */
const struct stmt *call_body(const struct expr *call);

/* For `a[i]`, `*a` or `*(a + i)` where `a` is an array, that array; else null. */
struct expr *lvalue_array(const struct expr *lvalue);
/* The member that is the lvalue, or of which it is an element; or null. */
const struct member *lvalue_member(const struct expr *lvalue);
/* The variable whose own storage the lvalue is in; null if it is reached through a pointer. */
struct variable *lvalue_owner(const struct expr *lvalue);
/* The variable from which an lvalue or pointer value is reached, through pointers too; null if there is no one. */
struct variable *lvalue_root(const struct expr *expr);
/* Whether the program shows that the object may also be used as another type, so that its own says nothing of what
 * it overlaps. */
bool lvalue_may_be_punned(const struct expr *lvalue);

enum jump { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, JUMP_GOTO = 8 };

/* The first statement of those kinds that leaves `stmt`, or null. */
struct stmt *find_jump_out(const struct stmt *stmt, unsigned kinds);

#endif
