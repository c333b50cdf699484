/* The extension of accc_prof.h. */
#ifndef EXTENSIONS_PROFILE_EXTENSION_H
#define EXTENSIONS_PROFILE_EXTENSION_H

#include "acc_prof.h"

/* acc_prof_lookup. The standard defines no inquiry function, so this finds only "accc_prof". */
acc_query_fn extension_look_up(const char *name);

#endif
