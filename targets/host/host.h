/* The translation unit that the host compiler gets: the user's text with calls to libacc in place of the directives,
 * then the kernels and the tables that describe them. */
#ifndef TARGETS_HOST_HOST_H
#define TARGETS_HOST_HOST_H

#include "lowering/device_code.h"

/* Returns the whole unit. It may also fill `parts`, which struct translation describes. */
const char *host_print_unit(struct plan *plan, const struct device_code *device_code, string_list *parts);

#endif
