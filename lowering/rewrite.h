/* Copying, building and changing device code, loop plans included. */
#ifndef LOWERING_REWRITE_H
#define LOWERING_REWRITE_H

#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/plan.h"
#include "support/map.h"

/* A deep copy with loop plans of its own. */
struct stmt *clone_code(struct arena *arena, const struct stmt *stmt);
struct section clone_section(struct arena *arena, struct section section);

/* Replaces whatever is expr_same as `pattern`, in reduction clauses too. */
void replace_object(struct arena *arena, struct stmt *stmt, const struct expr *pattern, const struct expr *replacement);
void replace_variable(struct arena *arena, struct stmt *stmt, struct variable *old, struct variable *new);
/* Replaces many in one walk: the table leads from a variable to an expression. */
void replace_variables(struct arena *arena, struct stmt *stmt, const struct map *values);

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
/* A variable that the target declares, as `__acc_` and the name. */
struct expr *build_provided(struct arena *arena, const char *name, const struct type *type);
/* A pointer to a string literal. */
struct expr *build_string(struct arena *arena, const char *string);
/* An int that the device library defines. */
struct expr *build_library_constant(struct arena *arena, const char *name);
/* for (index = 0; index < count; index++) {}, which declares the index. */
struct stmt *build_counted_loop(struct arena *arena, struct variable *index, struct expr *count);

/* Makes `stmt` a statement of that kind, whose body is what it was. */
void wrap_in(struct arena *arena, struct stmt *stmt, enum stmt_kind kind);
/* Makes `stmt` a block that holds what it was, and returns that inner statement. */
struct stmt *wrap_in_block(struct arena *arena, struct stmt *stmt);
/* The block of statements that the loop's body is made into. */
struct stmt *loop_block(struct arena *arena, struct stmt *loop);
void block_insert(struct arena *arena, struct stmt *block, size_t position, struct stmt *stmt);
/* Inserts before or after all that `stmt` does, making it a block if need be. */
void stmt_prepend(struct arena *arena, struct stmt *stmt, struct stmt *first);
void stmt_append(struct arena *arena, struct stmt *stmt, struct stmt *last);

/* Rewrites an if, switch or loop so that its header only reads new scalars, which plain statements set. */
void open_control(struct arena *arena, struct stmt *stmt);
/* Removes declarations that nothing uses and that have no effect. */
void drop_unused_declarations(struct arena *arena, struct stmt *stmt);

/* Where a reduction's or section's object is reached from. */
struct variable *section_root(const struct section *section);
/* What the code and its loops' clauses use, and it does not declare. */
variable_list free_variables_of(struct arena *arena, const struct stmt *stmt);

/* `left op right`, with a clone of `left`. */
struct expr *with_integer(struct arena *arena, enum operator_kind op, const struct expr *left, int64_t right);

#endif
