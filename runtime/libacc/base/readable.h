/* Reading host memory that may not exist. The kernel does the reading, so nothing faults, and no sanitizer objects. */
#ifndef LIBACC_BASE_READABLE_H
#define LIBACC_BASE_READABLE_H

#include "runtime/libacc/base/ranges.h"

/* The unbroken run of readable bytes around `anchor`, within a range that holds it. Empty if it cannot be read. */
struct range readable_around(struct range range, const char *anchor);
/* False if some of it could not be read. */
bool readable_copy(void *to, struct range from);

#endif
