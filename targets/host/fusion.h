/* Prints what libacc needs for kernel fusion, in which it holds back a chain of launches and runs them together. */
#ifndef TARGETS_HOST_FUSION_H
#define TARGETS_HOST_FUSION_H

#include "targets/host/edits.h"

/* Wraps each chain of fusable launches in a block. Leaving the block runs whatever is still held back. */
void host_edit_fused_chains(struct edits *edits);

/* Defines a kernel's fusion tables. Returns the text for the `fusion` field of its struct accc_kernel. */
const char *host_define_fusion(struct printer *printer, const struct kernel *kernel);

/* Prints code that computes a launch's values. Returns the text for `values` and `chain` in its struct accc_shape. */
const char *host_print_fusion_values(struct printer *printer, const struct kernel *kernel);

#endif
