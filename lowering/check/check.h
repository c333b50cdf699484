/* What -acc=check tests in device code. A kernel's reference is its body as it was before scheduling, and a routine's
 * likewise; targets/check/ prints them. */
#ifndef LOWERING_CHECK_CHECK_H
#define LOWERING_CHECK_CHECK_H

#include "lowering/plan.h"

/* The targets to build for, given those of the options. Under -gpu=managed the checked multicore device follows a GPU's
 * rules: it shares the heap with the host, and has its own copy of the other data that clauses name. */
unsigned check_targets(const struct compile_options *options);

/* The pass: has the kernel passed all that its reference uses, and points out the clauses that accc has supplied. */
void check_prepare_kernel(struct plan *plan, struct kernel *kernel);

/* The kernel's body, after a use of each section that it reduces. */
struct stmt *check_reference_code(struct arena *arena, const struct kernel *kernel);

struct checked_loop {
    bool is_checked;
    unsigned flags;               /* ACCC_CHECK_ */
    const struct variable *index; /* null unless it is an integer */
    /* What its iterations do not share. A private variable has no operator. */
    reduction_list exempt;
};

/* The loop is in the kernel, or else in the routine. */
struct checked_loop check_loop(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                               const struct stmt *loop);

/* The variables of the code, parameters included, that the checker must see used: those that a pointer may reach, and
 * those that iterations may share. */
variable_list check_watched_variables(struct plan *plan, const struct kernel *kernel, const struct function *routine,
                                      const struct stmt *code);

#endif
