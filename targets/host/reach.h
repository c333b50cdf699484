/* The host code that tells libacc about a slice of a launch. */
#ifndef TARGETS_HOST_REACH_H
#define TARGETS_HOST_REACH_H

#include "lowering/print/printer.h"

/* `__acc_slice`, with libacc's first question. */
void host_declare_slice(struct printer *printer, const struct kernel *kernel);
/* The loop's length, and the bytes that the slice may use. */
void host_print_reach(struct printer *printer, const struct kernel *kernel);

#endif
