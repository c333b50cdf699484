/* Hides from libclang the code that the directives do not need, which is most of a preprocessed file. This saves
 * parsing time, and keeps libclang away from code that only the host compiler understands. */
#ifndef FRONTEND_SCAN_UNUSED_H
#define FRONTEND_SCAN_UNUSED_H

#include "frontend/scan/tokens.h"

/* Sets `is_omitted` on the bodies of functions that no remaining code mentions. In system headers, the whole
 * declaration of such a function is omitted. A function that contains or directly follows a directive always stays. The
 * `extern inline` copies of library functions in system headers always lose their bodies. With `keeps_callers`, a
 * function also stays if it leads to a directive through the functions that it names. */
void omit_unused_code(struct tokens *tokens, bool keeps_callers);

#endif
