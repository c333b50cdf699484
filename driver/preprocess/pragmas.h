/* Pragmas that change what C means for the code after them, as an option of the host compiler does for a whole file.
 * Kernels are printed at the end of the file and for other compilers, where such a pragma does not reach. */
#ifndef DRIVER_PREPROCESS_PRAGMAS_H
#define DRIVER_PREPROCESS_PRAGMAS_H

#include "driver/preprocess/lines.h"

/* The options for the guarantees that pragmas ask for anywhere in the file, such as -ffp-contract=off. Code that did
 * not ask for a guarantee is still right with it, so they can apply to all of the file. */
string_list pragmas_strict_flags(struct arena *arena, line_list lines);

/* Whether a pragma after the first directive lets the host compiler change the results of arithmetic. */
bool pragmas_relax_after_directive(struct arena *arena, line_list lines);

/* Whether some pragma may change how the host compiler translates the functions after it. */
bool pragmas_steer_compiler(struct arena *arena, line_list lines);

#endif
