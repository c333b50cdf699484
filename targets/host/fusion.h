/* What libacc needs in order to hold back a chain's launches, and run them together. */
#ifndef TARGETS_HOST_FUSION_H
#define TARGETS_HOST_FUSION_H

#include "targets/host/edits.h"

/* Makes each such chain a block, whose end finishes its launches. */
void host_edit_fused_chains(struct edits *edits);

/* Defines a kernel's tables. Returns the `fusion` of its struct accc_kernel. */
const char *host_define_fusion(struct printer *printer, const struct kernel *kernel);

/* Computes a launch's values. Returns the `values` and `chain` of its struct accc_shape. */
const char *host_print_fusion_values(struct printer *printer, const struct kernel *kernel);

#endif
