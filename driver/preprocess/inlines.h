/* Functions that are only ever declared `inline`. C99 gives them no external definition, so a program fails to link
 * wherever the host compiler chooses not to inline a call. PGI's compiler gave each file a copy, and programs lean on
 * that. */
#ifndef DRIVER_PREPROCESS_INLINES_H
#define DRIVER_PREPROCESS_INLINES_H

#include "driver/preprocess/lines.h"

/* Makes those that the user's files define `static`, by replacing lines. Says whether there were any. */
bool inlines_make_static(struct arena *arena, line_list lines);

#endif
