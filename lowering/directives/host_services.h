/* What device code needs the host for. `abort()` and `exit()` become calls of libacc that are given their file and
 * line, and `stdout` and `stderr` become calls too, so that they are never taken for data to map. */
#ifndef LOWERING_DIRECTIVES_HOST_SERVICES_H
#define LOWERING_DIRECTIVES_HOST_SERVICES_H

#include "lowering/plan.h"

void use_host_services(struct plan *plan, struct stmt *code);

/* Whether rewritten code has one of the calls that carry their line. */
bool code_says_where_it_stops(struct arena *arena, const struct stmt *code);
/* 1 for what was `stdout`, 2 for `stderr`, and 0 for any other expression. */
int standard_stream_of(const struct expr *expr);

#endif
