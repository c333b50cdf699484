/* What the host can work out about a kernel before it launches it. */
#ifndef LOWERING_SCHEDULE_HOST_VALUE_H
#define LOWERING_SCHEDULE_HOST_VALUE_H

#include "lowering/plan.h"

enum { DEEPEST_CHAIN = 16 }; /* of variables that are seen through, each defined by the next */

/* The initial value of a scalar that `code` declares, or null. */
const struct expr *first_value(struct arena *arena, const struct stmt *code, const struct variable *variable);
/* A clone of an expression in `code`, with the variables that `code` declares and never changes replaced by their
 * first values. Null if any other that it declares is left. */
struct expr *without_locals(struct arena *arena, const struct stmt *code, const struct expr *expr);

enum precision {
    HOST_ESTIMATE, /* may be stale, and cannot trap */
    HOST_EXACT,    /* what the kernel would compute */
    HOST_CLAUSE    /* a clause's bound, which is the host's to evaluate even if it reads memory */
};

/* An expression in the schedule's body, for the host to evaluate; null if it cannot. */
struct expr *host_view(struct plan *plan, struct kernel *kernel, const struct schedule *schedule,
                       const struct expr *expr, enum precision precision);
/* The same, for a caller that has the effects of the code around the expression. */
struct expr *host_view_in(struct plan *plan, struct kernel *kernel, const struct stmt *code,
                          const struct effects *around, const struct expr *expr, enum precision precision);

/* Whether its estimate is exact, with nothing fetched. */
bool host_knows(struct plan *plan, const struct kernel *kernel, const struct schedule *schedule,
                const struct expr *expr);

/* Has the host fetch the scalars in a host expression whose true values may be on the device. */
void fetch_scalars(struct plan *plan, struct kernel *kernel, const struct expr *expr);

/* A host expression's value, as the kernel can use it: a constant, or a new parameter. */
struct expr *pass_host_value(struct arena *arena, struct kernel *kernel, const char *name, struct expr *value);

/* Adds `bytes`, a host expression, to a running total that may be null. Returns where they start, for the kernel. */
struct expr *reserve_bytes(struct arena *arena, struct kernel *kernel, struct expr **total, struct expr *bytes);

/* Null unless the variable is one of the kernel's parameters already. */
const struct parameter *parameter_of(const struct kernel *kernel, const struct variable *variable);

#endif
