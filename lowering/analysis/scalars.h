/* Data-flow questions about variables: how a loop uses a variable that it writes and that is declared outside it, and
 * whether a variable is live at a statement. These analyses look through directives, except that a directive's private
 * and firstprivate variables, and a loop directive's indices, are new objects inside it. */
#ifndef LOWERING_ANALYSIS_SCALARS_H
#define LOWERING_ANALYSIS_SCALARS_H

#include "frontend/tree/tree.h"

enum loop_use {
    /* No iteration reads a value that it has not itself written. This applies to a scalar, a struct or a small
     * array. */
    LOOP_USE_PRIVATE,
    /* A scalar that is only ever combined with other values by one operator, in an order that does not matter
     * beyond rounding: `+=`, `-=`, `*=`, `++`, `x = x op e`, bit and logical operators, fmax, fmin, `?:`, `if`. */
    LOOP_USE_REDUCTION,
    LOOP_USE_CARRIED
};

struct variable_use {
    enum loop_use kind;
    enum operator_kind op; /* of a reduction */
    bool always_written;   /* if private or reduced: every iteration assigns the whole variable */
    /* if carried: the source offsets of a read that may see an earlier iteration's write, and of that write */
    size_t read_at, written_at;
};

/* `loop` is any loop statement that holds no directive. */
struct variable_use scalars_classify(struct arena *arena, const struct stmt *loop, const struct variable *variable);

/* Whether code in `scope` may read the value that `variable` has at the end of `stmt`, a statement inside `scope`. If a
 * loop in `scope` encloses `stmt`, the reader may be `stmt` itself in a later iteration. `live_at_end` says whether the
 * end of `scope`, or a jump out of it, counts as a read. Taking the variable's address counts as a read. */
bool scalars_live_after(struct arena *arena, const struct stmt *scope, const struct stmt *stmt,
                        const struct variable *variable, bool live_at_end);

/* Whether `stmt` may read the value that `variable` has when it starts. */
bool scalars_live_before(struct arena *arena, const struct stmt *stmt, const struct variable *variable);

/* An outline is an index of one piece of code. It answers the three questions above, with that code as the scope,
 * without walking all of the code each time. */
struct outline *outline_of(struct arena *arena, const struct stmt *code);
/* Call this after rewriting a statement of the code in place. The rewrite must not add a read of a value from before
 * the statement. */
void outline_update(struct outline *outline, const struct stmt *stmt);

struct variable_use outline_classify(struct outline *outline, const struct stmt *loop, const struct variable *variable);
bool outline_live_after(struct outline *outline, const struct stmt *stmt, const struct variable *variable,
                        bool live_at_end);
bool outline_live_before(struct outline *outline, const struct stmt *stmt, const struct variable *variable);

#endif
