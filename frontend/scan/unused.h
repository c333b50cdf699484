/* Most of a preprocessed file has nothing to do with its directives. Hiding that part from libclang saves its time,
 * and spares it code that only the host compiler understands. */
#ifndef FRONTEND_SCAN_UNUSED_H
#define FRONTEND_SCAN_UNUSED_H

#include "frontend/scan/tokens.h"

/* Sets `is_omitted` inside the braces of functions, and on whole declarations of functions in system headers, whose
 * names no remaining token mentions. A function that holds or follows a directive remains. The inline copies of library
 * functions in system headers always lose their bodies. With `keeps_callers`, a function also remains if it names one
 * that holds a directive, or names another such caller. */
void omit_unused_code(struct tokens *tokens, bool keeps_callers);

#endif
