/* How a loop uses the variables that are declared outside it and whose own storage it writes. In this folder a
 * directive is transparent, except that its private and firstprivate variables, and a loop directive's indices, are
 * new objects inside it. */
#ifndef LOWERING_ANALYSIS_SCALARS_H
#define LOWERING_ANALYSIS_SCALARS_H

#include "frontend/tree/tree.h"

enum loop_use {
    /* No iteration reads a value from before it. For a scalar, a struct or a small array. */
    LOOP_USE_PRIVATE,
    /* A scalar that is only ever combined with other values by one operator, in an order that does not matter
     * beyond rounding: `+=`, `-=`, `*=`, `++`, `x = x op e`, bit and logical operators, fmax, fmin, `?:`, `if`. */
    LOOP_USE_REDUCTION,
    LOOP_USE_CARRIED
};

struct variable_use {
    enum loop_use kind;
    enum operator_kind op;      /* of a reduction */
    bool always_written;        /* private or reduced: every iteration assigns the whole of it */
    size_t read_at, written_at; /* carried: offsets of a read that may see an earlier iteration's write, and of that */
};

/* `loop` is any loop statement that holds no directive. */
struct variable_use scalars_classify(struct arena *arena, const struct stmt *loop, const struct variable *variable);

/* Whether code in `scope` may read the value that `variable` has when `stmt`, which is inside it, ends. Outer loops
 * in `scope` come round again, so `stmt` itself may be the reader. `live_at_end` says whether the end of `scope`, or
 * a jump out of it, counts as a read. Taking its address counts as a read. */
bool scalars_live_after(struct arena *arena, const struct stmt *scope, const struct stmt *stmt,
                        const struct variable *variable, bool live_at_end);

/* Whether `stmt` may read the value that `variable` has when it starts. */
bool scalars_live_before(struct arena *arena, const struct stmt *stmt, const struct variable *variable);

/* An outline answers the same three questions, about the statements of one piece of code, without a pass over the code
 * for each. The code is the scope. */
struct outline *outline_of(struct arena *arena, const struct stmt *code);
/* A statement of the code may be rewritten in place if that adds no read of a value from before it. Call this next. */
void outline_update(struct outline *outline, const struct stmt *stmt);

struct variable_use outline_classify(struct outline *outline, const struct stmt *loop, const struct variable *variable);
bool outline_live_after(struct outline *outline, const struct stmt *stmt, const struct variable *variable,
                        bool live_at_end);
bool outline_live_before(struct outline *outline, const struct stmt *stmt, const struct variable *variable);

#endif
