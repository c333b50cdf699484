/* Reads and writes memory without the program noticing: outside any queue, and unseen by profiling tools and
 * sanitizers. */
#ifndef EXTENSIONS_CHECK_PEEK_H
#define EXTENSIONS_CHECK_PEEK_H

#include "runtime/libacc/base/ranges.h"

struct device;

/* The caller must not hold the device's stream lock. */
void peek_device(struct device *device, void *to, struct range from);
void poke_device(struct device *device, struct range to, const void *from);

/* Returns false, and copies nothing, if part of the range is not mapped in the process. */
bool peek_host(void *to, struct range from);

#endif
