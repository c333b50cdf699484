/* How far a kernel's floating-point results may be from its reference's. With -acc=check neither fuses operations, so
 * they differ only through reordered sums and products, and through what a device computes with its own accuracy. */
#ifndef EXTENSIONS_CHECK_ROUNDING_H
#define EXTENSIONS_CHECK_ROUNDING_H

#include "runtime/extensions/check/run.h"

/* Whether a floating-point type of that size is one that these functions can read. */
bool rounding_knows(size_t bytes);
long double rounding_read(const void *value, size_t bytes);

void rounding_accumulate(struct accumulation *accumulation, const void *old, const void *new, size_t bytes);
/* Its result is about to be used. */
void rounding_settle(const struct accumulation *accumulation);

/* The greatest difference between these two that is no mistake. */
long double rounding_tolerance(long double left, long double right, size_t bytes);

#endif
