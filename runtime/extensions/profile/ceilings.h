/* What a device can do at best. It is measured the first time, and kept in the cache of built programs, which is
 * private to its user and written atomically. */
#ifndef EXTENSIONS_PROFILE_CEILINGS_H
#define EXTENSIONS_PROFILE_CEILINGS_H

#include "accc_prof.h"

/* ACC_REMEASURE, at the start. */
void ceilings_read_settings(void);

/* The extension's `units` and `ceilings`. */
unsigned ceilings_units(const void *handle);
int ceilings_find(const void *whole, unsigned units, int may_measure, struct accc_prof_ceilings *ceilings);

#endif
