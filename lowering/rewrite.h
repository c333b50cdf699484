/* Helpers that copy, build and change device code. They also keep the loop plans in the tree up to date. */
#ifndef LOWERING_REWRITE_H
#define LOWERING_REWRITE_H

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/plan.h"
#include "support/map.h"

/* A deep copy, in which each loop gets its own copy of its loop plan. */
struct stmt *clone_code(struct arena *arena, const struct stmt *stmt);
struct section clone_section(struct arena *arena, struct section section);

/* Replaces every expression that equals `pattern` by expr_same, including those in reduction clauses. */
void replace_object(struct arena *arena, struct stmt *stmt, const struct expr *pattern, const struct expr *replacement);
void replace_variable(struct arena *arena, struct stmt *stmt, struct variable *old, struct variable *new);
/* Replaces many variables in one walk. `values` maps each variable to the expression that replaces it. */
void replace_variables(struct arena *arena, struct stmt *stmt, const struct map *values);

/* A new automatic variable that stands for `original` and has its name. */
struct variable *variable_like(struct arena *arena, const struct variable *original, const struct type *type);
/* The type of a pointer to an object of this type, or to its first element if the object is an array. */
const struct type *handle_type(struct arena *arena, const struct type *object);
/* The object of that type at which `pointer` points. */
struct expr *object_at(struct arena *arena, struct expr *pointer, const struct type *type);
/* The same type without const, so that a variable of it can be assigned. */
const struct type *type_writable(struct arena *arena, const struct type *type);
/* Builds `target = value` for any type. `value` may be any initialiser, such as a list in braces or a string. */
struct stmt *build_initialization(struct arena *arena, struct expr *target, struct expr *value);
/* A variable that the target's printer declares. Its name is `name` with the prefix `__acc_`. */
struct expr *build_provided(struct arena *arena, const char *name, const struct type *type);
/* A pointer to a string literal. */
struct expr *build_string(struct arena *arena, const char *string);
/* An int that the device library defines. */
struct expr *build_library_constant(struct arena *arena, const char *name);
/* for (index = 0; index < count; index++) {}, which declares the index. */
struct stmt *build_counted_loop(struct arena *arena, struct variable *index, struct expr *count);

/* Turns `stmt` into a statement of the given kind, with the old statement as its body. */
void wrap_in(struct arena *arena, struct stmt *stmt, enum stmt_kind kind);
/* Turns `stmt` into a block that holds the old statement, and returns the old statement's new node. */
struct stmt *wrap_in_block(struct arena *arena, struct stmt *stmt);
/* Returns the loop's body, after making it a block if it is not one. */
struct stmt *loop_block(struct arena *arena, struct stmt *loop);
void block_insert(struct arena *arena, struct stmt *block, size_t position, struct stmt *stmt);
/* These insert a statement at the start or the end of `stmt`, which is first made a block if it is not one. */
void stmt_prepend(struct arena *arena, struct stmt *stmt, struct stmt *first);
void stmt_append(struct arena *arena, struct stmt *stmt, struct stmt *last);

/* Rewrites an if, switch or loop so that its header only reads new scalar variables. The header's original expressions
 * move into plain statements. */
void open_control(struct arena *arena, struct stmt *stmt);
/* Removes declarations that nothing uses and that have no effect. */
void drop_unused_declarations(struct arena *arena, struct stmt *stmt);

/* The variable through which the section's object is reached. */
struct variable *section_root(const struct section *section);
/* The variables that the code or its loops' clauses use, and that the code does not declare. */
variable_list free_variables_of(struct arena *arena, const struct stmt *stmt);

/* `left op right`, with a clone of `left`. */
struct expr *with_integer(struct arena *arena, enum operator_kind op, const struct expr *left, int64_t right);

#endif
