/* What accc knows of the C library's functions. */
#ifndef LOWERING_ANALYSIS_LIBRARY_H
#define LOWERING_ANALYSIS_LIBRARY_H

#include "frontend/tree/tree.h"

/* Its name without any `__builtin_`; null unless it is the library's. A function that the user declares with a libm
 * name, and neither defines nor renames, is the library's. */
const char *library_name(const struct function *function);

/* For a libm function, real or complex, the name of its double version ("sqrt" for sqrtf); else null. */
const char *library_math_name(const struct function *function);

/* Whether libmvec serves for that math name, which may be null. Its last bits may differ from libm's. */
bool library_has_vector_version(const char *name);

/* Its result depends only on its arguments' values, and it changes nothing but errno. */
bool library_is_pure(const struct function *function);

/* It would be pure but that it also stores one result through each pointer argument, as frexp and sincos do. */
bool library_stores_results(const struct function *function);

/* It is one of those that generated code calls for a gang's table of deferred atomic updates. */
bool library_defers_updates(const struct function *function);

/* What NVIDIA's `__pgi_gangidx` and its relatives tell their caller. The values are bits. */
enum position_kind { POSITION_NONE, POSITION_GANG = 1, POSITION_WORKER = 2, POSITION_LANE = 4 };
enum position_kind library_position(const struct function *function);

#endif
