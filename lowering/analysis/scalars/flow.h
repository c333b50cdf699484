/* Follows the value that a variable has at one point forward through the code, to see whether anything reads it. */
#ifndef LOWERING_ANALYSIS_SCALARS_FLOW_H
#define LOWERING_ANALYSIS_SCALARS_FLOW_H

#include "lowering/analysis/scalars/outline.h"

struct flow_result {
    bool is_read;
    bool survives;       /* some of the value may reach the end of the code, or a jump out of it */
    struct cells at_end; /* the bytes that may still hold the value at the end */
    size_t read_at;
    size_t written_at; /* the source offset of the first write that was met */
};

/* Follows the value from the end of `start` or, if that is null, from the start of `code`. */
struct flow_result flow_through(struct outline *outline, const struct stmt *code, const struct stmt *start,
                                const struct variable *variable);

/* These two ignore reads through pointers. The first follows the value from the start of the code, and the second
 * through one iteration of a loop. */
struct flow_result flow_by_name(struct outline *outline, const struct stmt *code, const struct variable *variable);
struct flow_result flow_through_iteration(struct outline *outline, const struct stmt *loop,
                                          const struct variable *variable);

/* Everything in a statement that can affect the flow of any variable's value, except reads through pointers. */
struct flow_survey {
    variable_list variables;
    bool is_entered; /* it has a label, or a case of an outer switch */
    bool jumps;      /* it has a `goto` or a launch, or leaves by `break` or `continue` */
    bool returns, calls;
};
struct flow_survey flow_survey(struct arena *arena, const struct stmt *stmt);

#endif
