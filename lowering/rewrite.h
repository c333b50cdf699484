/* Finding and changing things in device code, loop plans included. */
#ifndef LOWERING_REWRITE_H
#define LOWERING_REWRITE_H

#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/plan.h"

/* A deep copy with loop plans of its own. */
struct stmt *clone_code(struct arena *arena, const struct stmt *stmt);

/* Replaces whatever is expr_same as `pattern`, in reduction clauses too. */
void replace_object(struct arena *arena, struct stmt *stmt, const struct expr *pattern, const struct expr *replacement);
void replace_object_in(struct arena *arena, struct expr *expr, const struct expr *pattern,
                       const struct expr *replacement);
void replace_variable(struct arena *arena, struct stmt *stmt, struct variable *old, struct variable *new);

/* A new automatic variable that stands for `original` and has its name. */
struct variable *variable_like(struct arena *arena, const struct variable *original, const struct type *type);
/* The type of a pointer through which to reach an object: to its first element if it is an array. */
const struct type *handle_type(struct arena *arena, const struct type *object);
/* The object of that type at which `pointer` points. */
struct expr *object_at(struct arena *arena, struct expr *pointer, const struct type *type);
/* The same type, of which a variable can be assigned. */
const struct type *type_writable(struct arena *arena, const struct type *type);
/* `target = value` for any type, with `value` as a declaration may have it. */
struct stmt *build_initialization(struct arena *arena, struct expr *target, struct expr *value);

/* Makes `stmt` a block that holds what it was, and returns that inner statement. */
struct stmt *wrap_in_block(struct arena *arena, struct stmt *stmt);
void block_insert(struct arena *arena, struct stmt *block, size_t position, struct stmt *stmt);
/* Inserts before or after all that `stmt` does, making it a block if need be. */
void stmt_prepend(struct arena *arena, struct stmt *stmt, struct stmt *first);
void stmt_append(struct arena *arena, struct stmt *stmt, struct stmt *last);

/* Rewrites an if, switch or loop so that its header only reads new scalars, which plain statements set. */
void open_control(struct arena *arena, struct stmt *stmt);
/* Removes declarations that nothing uses and that have no effect. */
void drop_unused_declarations(struct arena *arena, struct stmt *stmt);

bool stmt_is_loop(const struct stmt *stmt);
/* Of any kind, `stmt` itself included. */
bool stmt_has_loop(struct arena *arena, const struct stmt *stmt);
/* Outer ones first, `stmt` itself included. */
stmt_list find_statements(struct arena *arena, const struct stmt *stmt, enum stmt_kind kind);
expr_list find_expressions(struct arena *arena, const struct stmt *stmt, enum expr_kind kind);
/* The outermost loops in `stmt` of which `test` is true. */
stmt_list find_outer_loops(struct arena *arena, const struct stmt *stmt, bool (*test)(const struct stmt *loop));
/* The `for` that is the whole body of `loop`, or null. */
struct stmt *tight_inner_loop(const struct stmt *loop);
/* The form of a loop that is known to have one. */
struct loop_form form_of(struct arena *arena, const struct stmt *loop);
/* Where a reduction's or section's object is reached from. */
struct variable *section_root(const struct section *section);
/* Whether the two lists have a member in common. */
bool variables_meet(variable_list a, variable_list b);
/* What `effects` uses and does not declare. */
variable_list free_variables(struct arena *arena, const struct effects *effects);
/* The same for a statement, with the variables of its loops' clauses. */
variable_list free_variables_of(struct arena *arena, const struct stmt *stmt);
bool variable_is_static(const struct variable *variable);

/* for (long index = 0; index < count; index++) {} */
struct stmt *build_counted_loop(struct arena *arena, struct variable *index, struct expr *count);
/* Makes `stmt` a statement of that kind, whose body is what it was. */
void wrap_in(struct arena *arena, struct stmt *stmt, enum stmt_kind kind);

/* Its trip count if that is a constant; else -1. */
int64_t constant_trips(struct arena *arena, const struct stmt *loop);

#endif
