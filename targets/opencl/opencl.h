/* The plan as OpenCL C, by the conventions of docs/abi.md. */
#ifndef TARGETS_OPENCL_OPENCL_H
#define TARGETS_OPENCL_OPENCL_H

#include "targets/device_code.h"

/* Makes string literals into data. Comes before device_code_collect. */
void opencl_prepare(struct plan *plan);
/* With managed memory, converts the pointers that device code loads and stores. Comes between those two. */
void opencl_convert_managed_pointers(struct plan *plan);

/* Whether the code computes with long double beyond what a double can do, and if so where. It folds constants. */
bool opencl_needs_long_double(struct device_code *code, size_t *offset);

/* Fills in the sources and declarations, refusing what no device can do. Returns all of them as one text, or null if
 * there are none. */
const char *opencl_print(struct device_code *code);

#endif
