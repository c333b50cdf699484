/* Prints the host code that describes a slice of a launch to libacc, when the thread pool and an OpenCL device share
 * the work (docs/scheduling.md). */
#ifndef TARGETS_HOST_REACH_H
#define TARGETS_HOST_REACH_H

#include "lowering/print/printer.h"

/* Declares `__acc_slice`, which starts as a request for the whole loop on the CPU. */
void host_declare_slice(struct printer *printer, const struct kernel *kernel);
/* Prints code that reports the outer loop's trip count, and the bytes that the slice may use. */
void host_print_reach(struct printer *printer, const struct kernel *kernel);

#endif
