/* Finds loop pragmas such as `omp parallel for` or `GCC ivdep` that stand on the same loop as an OpenACC directive. */
#ifndef FRONTEND_DIRECTIVES_STACKED_H
#define FRONTEND_DIRECTIVES_STACKED_H

#include "frontend/directives/written.h"
#include "frontend/frontend.h"

/* Fills the unit's `stacked_pragmas`. */
void find_stacked_pragmas(const struct directive_reader *reader, struct unit *unit);

#endif
