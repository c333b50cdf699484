/* Limits how deeply code may nest. libclang and every pass recurse over the syntax, so very deep code would overflow
 * the stack. */
#ifndef FRONTEND_SCAN_NESTING_H
#define FRONTEND_SCAN_NESTING_H

#include "frontend/scan/tokens.h"

/* Returns false, after reporting an error, if the code nests too deeply or a definition is too long. Tokens that are
 * omitted (unused.h) do not count. */
bool check_nesting(const struct tokens *tokens, struct diagnostics *diagnostics);

#endif
