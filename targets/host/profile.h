/* Prints the information that host code passes to libacc only for profiling tools. */
#ifndef TARGETS_HOST_PROFILE_H
#define TARGETS_HOST_PROFILE_H

#include "lowering/print/printer.h"

/* The fields of the construct's struct accc_site that follow its line. */
const char *host_site_details(struct printer *printer, const struct construct *construct);

/* Prints code that estimates the launch's operations and bytes. It goes just before the launch. */
void host_print_counts(struct printer *printer, const struct kernel *kernel);

#endif
