/* Some pragmas change the meaning of the code after them, much as a compiler option does for a whole file. accc
 * prints kernels at the end of the file and for other compilers, outside the reach of such a pragma. So the driver
 * turns the pragmas into options. */
#ifndef DRIVER_PREPROCESS_PRAGMAS_H
#define DRIVER_PREPROCESS_PRAGMAS_H

#include "driver/preprocess/lines.h"

/* The options that give the guarantees which pragmas ask for anywhere in the file, such as -ffp-contract=off. They
 * can apply to the whole file, because a guarantee does no harm to code that did not ask for it. */
string_list pragmas_strict_flags(struct arena *arena, line_list lines);

/* Whether a pragma after the first directive lets the host compiler change the results of arithmetic. */
bool pragmas_relax_after_directive(struct arena *arena, line_list lines);

/* Whether some pragma may change how the host compiler translates the functions after it. */
bool pragmas_steer_compiler(struct arena *arena, line_list lines);

#endif
