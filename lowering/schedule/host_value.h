/* Rewrites expressions from a kernel so that the host can evaluate them before the launch, and passes such values to
 * the kernel. Trip counts and the sizes of scratch memory are found in this way. */
#ifndef LOWERING_SCHEDULE_HOST_VALUE_H
#define LOWERING_SCHEDULE_HOST_VALUE_H

#include "lowering/plan.h"

enum { DEEPEST_CHAIN = 16 }; /* the longest chain of local definitions that is substituted */

/* The initial value of a scalar that `code` declares, or null. */
const struct expr *first_value(struct arena *arena, const struct stmt *code, const struct variable *variable);
/* Clones an expression from `code`, and replaces each variable that `code` declares and never changes by its initial
 * value. Returns null if the expression depends on any other variable that `code` declares. */
struct expr *without_locals(struct arena *arena, const struct stmt *code, const struct expr *expr);

enum precision {
    HOST_ESTIMATE, /* may be stale, and cannot trap */
    HOST_EXACT,    /* what the kernel would compute */
    HOST_CLAUSE    /* a clause's bound, which the host must evaluate even if it reads memory */
};

/* Rewrites an expression from the schedule's body for the host to evaluate. Null if the host cannot evaluate it. */
struct expr *host_view(struct plan *plan, struct kernel *kernel, const struct schedule *schedule,
                       const struct expr *expr, enum precision precision);
/* The same, for a caller that has the effects of the code around the expression. */
struct expr *host_view_in(struct plan *plan, struct kernel *kernel, const struct stmt *code,
                          const struct effects *around, const struct expr *expr, enum precision precision);

/* Whether the host can evaluate the expression exactly, without fetching any more scalars from the device. */
bool host_knows(struct plan *plan, const struct kernel *kernel, const struct schedule *schedule,
                const struct expr *expr);

/* Makes the host fetch those scalars in a host expression whose current values may be on the device. */
void fetch_scalars(struct plan *plan, struct kernel *kernel, const struct expr *expr);

/* Makes a host expression's value available in the kernel, as a constant or as a parameter. */
struct expr *pass_host_value(struct arena *arena, struct kernel *kernel, const char *name, struct expr *value);

/* Reserves space in a buffer. Adds the host expression `bytes` to the running `total`, which may start as null. Returns
 * the offset of the reserved space, as an expression for the kernel. */
struct expr *reserve_bytes(struct arena *arena, struct kernel *kernel, struct expr **total, struct expr *bytes);

/* Null unless the variable is one of the kernel's parameters already. */
const struct parameter *parameter_of(const struct kernel *kernel, const struct variable *variable);

#endif
