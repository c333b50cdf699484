/* Rewrites the operations for which device code needs the host's help. Calls of `abort()` and `exit()` become calls of
 * libacc that also pass the file and line. `stdout` and `stderr` become calls too, so that they are never mistaken for
 * data to map. */
#ifndef LOWERING_DIRECTIVES_HOST_SERVICES_H
#define LOWERING_DIRECTIVES_HOST_SERVICES_H

#include "lowering/plan.h"

void use_host_services(struct plan *plan, struct stmt *code);

/* Whether rewritten code calls accc_abort or accc_exit, which are given their source line. */
bool code_says_where_it_stops(struct arena *arena, const struct stmt *code);
/* 1 for what was `stdout`, 2 for `stderr`, and 0 for any other expression. */
int standard_stream_of(const struct expr *expr);

#endif
