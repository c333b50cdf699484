/* For the shims of other functions that set a signal mask. */
#ifndef SHIMS_MANAGED_SIGNALS_H
#define SHIMS_MANAGED_SIGNALS_H

#include <signal.h>

/* Copies the set to `copy` without SIGSEGV, and returns the copy. Returns null if `set` is null. */
__attribute__((visibility("hidden"))) const sigset_t *signals_without_faults(const sigset_t *set, sigset_t *copy);

#endif
