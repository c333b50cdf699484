/* Reading and writing memory behind the program's back: in no queue, and unseen by profiling tools and sanitizers. */
#ifndef EXTENSIONS_CHECK_PEEK_H
#define EXTENSIONS_CHECK_PEEK_H

#include "runtime/libacc/base/ranges.h"

struct device;

/* The caller does not hold the device's stream. */
void peek_device(struct device *device, void *to, struct range from);
void poke_device(struct device *device, struct range to, const void *from);

/* False, and nothing is copied, if the program has given some of the range back to the system. */
bool peek_host(void *to, struct range from);

#endif
