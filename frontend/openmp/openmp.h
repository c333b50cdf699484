/* Handles OpenMP pragmas in device code. The tree cannot hold them, so there are three outcomes for each: it is
 * rewritten ("respelled") as equivalent C and OpenACC, it is ignored because it changes nothing, or it is an error. */
#ifndef FRONTEND_OPENMP_OPENMP_H
#define FRONTEND_OPENMP_OPENMP_H

#include "frontend/frontend.h"
#include "frontend/openmp/pragma.h"

struct respelling {
    const struct source *source; /* the new text, with line numbers unchanged; null if nothing was rewritten */
    LIST(size_t) comparisons;    /* offsets of the new directives that stand for `omp atomic compare` */
};

/* Rewrites the pragmas. Without `has_openmp`, only `omp atomic` is rewritten. Ignoring that one would lose updates,
 * since OpenACC still runs the code in parallel. */
struct respelling openmp_respell(const struct tokens *tokens, const struct unit *unit, bool has_openmp,
                                 struct diagnostics *diagnostics);

/* For a unit with OpenMP. Makes `threadprivate` variables thread-local, and reports device code's calls to routines
 * that are about OpenMP's own threads. */
void openmp_check_names(const struct tokens *tokens, const struct unit *unit, struct diagnostics *diagnostics);

#endif
