/* What host code tells libacc for the sake of profiling tools alone. */
#ifndef TARGETS_HOST_PROFILE_H
#define TARGETS_HOST_PROFILE_H

#include "lowering/print/printer.h"

/* The fields of the construct's struct accc_site that follow its line. */
const char *host_site_details(struct printer *printer, const struct construct *construct);

/* Just before the kernel's launch. */
void host_print_counts(struct printer *printer, const struct kernel *kernel);

#endif
