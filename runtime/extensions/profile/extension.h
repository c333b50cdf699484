/* accc's own additions to the profiling interface, which accc_prof.h declares. */
#ifndef EXTENSIONS_PROFILE_EXTENSION_H
#define EXTENSIONS_PROFILE_EXTENSION_H

#include "acc_prof.h"

/* Implements acc_prof_lookup. The standard defines no inquiry functions, so the only name that it finds is
 * "accc_prof". */
acc_query_fn extension_look_up(const char *name);

#endif
