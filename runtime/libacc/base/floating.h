/* Carries the floating-point environment from one thread to another. Each thread has its own environment. So a thread
 * that runs a kernel for another thread adopts that thread's rounding direction, traps and flushing of subnormals, and
 * afterwards hands back the exception flags that the kernel raised. */
#ifndef LIBACC_BASE_FLOATING_H
#define LIBACC_BASE_FLOATING_H

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>

struct floating_state {
    femode_t modes;
    int raised; /* exception flags that were already set, which need not be handed back */
};

struct floating_state floating_capture(void);
/* Gives the calling thread the modes in `state`, and clears its exception flags. */
void floating_adopt(const struct floating_state *state);
/* Adds the calling thread's exception flags, except those in `known`, to `*flags`, and clears them in the thread. */
void floating_report(atomic_int *flags, int known);
/* Sets the flags from `*flags` in the calling thread, and clears `*flags`. This does not trap: an enabled trap was
 * already taken by the thread that raised the flag. */
void floating_collect(atomic_int *flags);

/* Switch to the default modes and back. They go around code that expects the defaults, such as an OpenCL compiler and
 * the threads that it starts. */
void floating_suspend(femode_t *saved);
void floating_resume(const femode_t *saved);

#endif
