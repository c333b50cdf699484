/* A device's "ceilings" are its peak arithmetic rate and bandwidths. They are measured when first needed, and then kept
 * in the cache of built programs (drivers/cache.h), which is private to its user and written atomically. */
#ifndef EXTENSIONS_PROFILE_CEILINGS_H
#define EXTENSIONS_PROFILE_CEILINGS_H

#include "accc_prof.h"

/* Reads ACC_REMEASURE. Called when profiling starts. */
void ceilings_read_settings(void);

/* The functions `units` and `ceilings` of accc_prof.h. */
unsigned ceilings_units(const void *handle);
int ceilings_find(const void *whole, unsigned units, int may_measure, struct accc_prof_ceilings *ceilings);

#endif
