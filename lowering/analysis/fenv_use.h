/* Whether a file observes the floating-point environment. gcc ignores the pragma that says so, and many programs leave
 * it out, so calls of fenv.h's functions count too. */
#ifndef LOWERING_ANALYSIS_FENV_USE_H
#define LOWERING_ANALYSIS_FENV_USE_H

#include <stdbool.h>

struct fenv_use {
    bool is_observed;
    /* it reads the exception flags under FENV_ACCESS, without which C leaves them unspecified (7.6.1) */
    bool tests_flags;
};

/* `text` is preprocessed. */
struct fenv_use fenv_use_of(const char *text);

#endif
