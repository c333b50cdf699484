/* The floating-point environment belongs to a thread. A thread that runs a kernel for another takes on the other's
 * rounding direction, traps and flushing of subnormals, and hands back the exception flags that it raises. */
#ifndef LIBACC_BASE_FLOATING_H
#define LIBACC_BASE_FLOATING_H

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>

struct floating_state {
    femode_t modes;
    int raised; /* flags that the owner has already, and so needs no report of */
};

struct floating_state floating_capture(void);
/* Also clears the calling thread's flags. */
void floating_adopt(const struct floating_state *state);
/* Moves the calling thread's flags, other than those in `known`, to `*flags`. */
void floating_report(atomic_int *flags, int known);
/* Moves `*flags` to the calling thread. No trap follows, as any that is enabled was taken where the flag was raised. */
void floating_collect(atomic_int *flags);

/* Around code that expects the default environment, such as an OpenCL compiler and the threads that it starts. */
void floating_suspend(femode_t *saved);
void floating_resume(const femode_t *saved);

#endif
