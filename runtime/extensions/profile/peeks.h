/* To count a kernel's operations for a tool, generated code may need loop bounds that are stored in memory. A "peek"
 * reads such a value before the launch, from wherever the kernel will find it. */
#ifndef EXTENSIONS_PROFILE_PEEKS_H
#define EXTENSIONS_PROFILE_PEEKS_H

#include "accc_abi.h"

#include <stdbool.h>

/* Until this is called, peeks neither read from a device nor wait for a queue. */
void peeks_allow(void);

/* Ends the calling thread's peeks for one launch. Returns whether each found its value. */
bool peeks_end(void);

/* What generated code calls, which accc_abi.h describes. */
__typeof__(accc_peek_begin) peeks_begin;
__typeof__(accc_peek) peeks_read;
__typeof__(accc_peek_real) peeks_read_real;
__typeof__(accc_peek_global) peeks_find_global;
__typeof__(accc_sample_count) peeks_sample_count;
__typeof__(accc_sample_place) peeks_sample_place;

#endif
