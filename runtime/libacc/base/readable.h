/* Reads host memory that may not be mapped. Linux does the reading in a system call, so a bad address causes neither a
 * fault nor a sanitizer's report. */
#ifndef LIBACC_BASE_READABLE_H
#define LIBACC_BASE_READABLE_H

#include "runtime/libacc/base/ranges.h"

/* The largest readable part of `range` that contains `anchor`, which must lie in the range. Empty if `anchor` itself
 * cannot be read. */
struct range readable_around(struct range range, const char *anchor);
/* Copies a range to `to`. Returns false if some of it could not be read. */
bool readable_copy(void *to, struct range from);

#endif
