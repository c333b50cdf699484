/* Builds the typed tree from the tokens and the parsed directives, with libclang doing the parsing and type checking of
 * C. No other folder uses libclang. */
#ifndef FRONTEND_CLANG_CONVERT_H
#define FRONTEND_CLANG_CONVERT_H

#include "frontend/directives/written.h"
#include "frontend/frontend.h"

/* Fills the unit's `functions`, and completes the directives. False, after messages, if the C code has errors that
 * leave a compute construct, a routine or a directive incomplete. */
bool convert_unit(struct directive_reader *reader, const struct frontend_options *options, struct unit *unit);

#endif
