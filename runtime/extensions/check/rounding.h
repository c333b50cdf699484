/* Estimates how far a kernel's floating-point results may legitimately be from its reference's. Under -acc=check
 * neither fuses operations. So they differ only where sums and products are reassociated, and where the device computes
 * something with its own accuracy. */
#ifndef EXTENSIONS_CHECK_ROUNDING_H
#define EXTENSIONS_CHECK_ROUNDING_H

#include "runtime/extensions/check/run.h"

/* Whether a floating-point type of that size is one that these functions can read. */
bool rounding_knows(size_t bytes);
long double rounding_read(const void *value, size_t bytes);

void rounding_accumulate(struct accumulation *accumulation, const void *old, const void *new, size_t bytes);
/* Adds the accumulation's possible error to the estimate, because its result is about to be used. */
void rounding_settle(const struct accumulation *accumulation);

/* The largest difference between these two values that is not reported. */
long double rounding_tolerance(long double left, long double right, size_t bytes);

#endif
