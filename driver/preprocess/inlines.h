/* Handles functions that are only ever declared `inline`. C99 gives them no external definition, so a program fails
 * to link wherever the host compiler chooses not to inline a call. PGI's compiler gave each file its own copy of
 * such a function, and programs that were written for it depend on that. */
#ifndef DRIVER_PREPROCESS_INLINES_H
#define DRIVER_PREPROCESS_INLINES_H

#include "driver/preprocess/lines.h"

/* Adds `static` to each such function that the user's files define, by replacing lines. Returns whether there were
 * any. */
bool inlines_make_static(struct arena *arena, line_list lines);

#endif
