/* libclang and every pass recurse over the syntax, so its depth is bounded before any of them starts. */
#ifndef FRONTEND_SCAN_NESTING_H
#define FRONTEND_SCAN_NESTING_H

#include "frontend/scan/tokens.h"

/* False, after a message, if the tokens that are not omitted may nest too deeply, or make too long a function. */
bool check_nesting(const struct tokens *tokens, struct diagnostics *diagnostics);

#endif
