/* Whether a file observes the floating-point environment. gcc ignores the pragma that says so, and many programs leave
 * it out, so calls of fenv.h's functions count too. */
#ifndef LOWERING_ANALYSIS_FENV_USE_H
#define LOWERING_ANALYSIS_FENV_USE_H

#include <stdbool.h>

struct fenv_use {
    bool is_observed;
    bool tests_flags; /* under FENV_ACCESS, without which C leaves the exception flags unspecified (7.6.1) */
};

/* `text` is preprocessed. */
struct fenv_use fenv_use_of(const char *text);

#endif
