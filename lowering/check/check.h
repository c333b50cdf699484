/* Decides what -acc=check tests in device code. The checker runs a sequential "reference" of each kernel and routine,
 * which is its body as it was before scheduling. targets/check/ prints the references. */
#ifndef LOWERING_CHECK_CHECK_H
#define LOWERING_CHECK_CHECK_H

#include "lowering/plan.h"

/* The `check` pass. It makes sure that the kernel's parameters include everything that its reference uses, and prints a
 * note for each clause that accc has supplied itself. */
void check_prepare_kernel(struct plan *plan, struct kernel *kernel);

/* The kernel's body, preceded by a dummy use of each section that it reduces. */
struct stmt *check_reference_code(struct arena *arena, const struct kernel *kernel);

struct checked_loop {
    bool is_checked;
    unsigned flags;               /* ACCC_CHECK_ */
    const struct variable *index; /* null unless it is an integer */
    /* The objects that the iterations do not share: reductions, and private variables, which have OPERATOR_NONE. */
    reduction_list exempt;
};

/* How to check a loop. It belongs to `kernel`, or to `routine` if `kernel` is null. */
struct checked_loop check_loop(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                               const struct stmt *loop);

/* The variables, parameters included, whose accesses the checker must record: those that a pointer may reach, and those
 * that iterations may share. */
variable_list check_watched_variables(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                                      const struct stmt *code);

#endif
