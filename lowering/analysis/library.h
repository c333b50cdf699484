/* What accc knows of the C library's functions. */
#ifndef LOWERING_ANALYSIS_LIBRARY_H
#define LOWERING_ANALYSIS_LIBRARY_H

#include "frontend/tree/tree.h"

/* The function's name without any `__builtin_` prefix; null unless it is a library function. A function that the user
 * declares with a libm name, and neither defines nor renames, counts as the library's. */
const char *library_name(const struct function *function);

/* For a libm function, real or complex, the name of its double version ("sqrt" for sqrtf); else null. */
const char *library_math_name(const struct function *function);

/* Whether libmvec has a vector version of the function with that math name, which may be null. Its results may differ
 * from libm's in the last bits. */
bool library_has_vector_version(const char *name);

/* Its result depends only on its arguments' values, and it changes nothing but errno. */
bool library_is_pure(const struct function *function);

/* It would be pure but that it also stores one result through each pointer argument, as frexp and sincos do. */
bool library_stores_results(const struct function *function);

/* Whether generated code calls it to manage a gang's table of deferred atomic updates. */
bool library_defers_updates(const struct function *function);

/* What NVIDIA's `__pgi_gangidx` and its relatives tell their caller. The values are bits. */
enum position_kind { POSITION_NONE, POSITION_GANG = 1, POSITION_WORKER = 2, POSITION_LANE = 4 };
enum position_kind library_position(const struct function *function);

#endif
