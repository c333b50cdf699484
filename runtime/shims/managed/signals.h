/* For the shims of other functions that set a signal mask. */
#ifndef SHIMS_MANAGED_SIGNALS_H
#define SHIMS_MANAGED_SIGNALS_H

#include <signal.h>

/* Fills `copy` with the set less SIGSEGV, and returns it. Null stays null. */
__attribute__((visibility("hidden"))) const sigset_t *signals_without_faults(const sigset_t *set, sigset_t *copy);

#endif
