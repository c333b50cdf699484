/* OpenMP in device code. The tree has no place for its pragmas, so each is respelled as C and OpenACC that mean the
 * same, or is known to change nothing, or is an error. */
#ifndef FRONTEND_OPENMP_OPENMP_H
#define FRONTEND_OPENMP_OPENMP_H

#include "frontend/frontend.h"
#include "frontend/openmp/pragma.h"

struct respelling {
    const struct source *source; /* with every token on its old line; null if nothing had to change */
    LIST(size_t) comparisons;    /* where the directives begin that stand for `omp atomic compare` */
};

/* Without OpenMP, only its atomic constructs count: nothing else could keep their updates from being lost. */
struct respelling openmp_respell(const struct tokens *tokens, const struct unit *unit, bool has_openmp,
                                 struct diagnostics *diagnostics);

/* For a unit with OpenMP. Makes `threadprivate` variables thread-local, and reports device code's calls to routines
 * that are about OpenMP's own threads. */
void openmp_check_names(const struct tokens *tokens, const struct unit *unit, struct diagnostics *diagnostics);

#endif
