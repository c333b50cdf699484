/* Prints the plan's kernels and routines as OpenCL C, by the conventions of docs/abi.md. */
#ifndef TARGETS_OPENCL_OPENCL_H
#define TARGETS_OPENCL_OPENCL_H

#include "lowering/device_code.h"

/* Fills in the `source` of each kernel and routine, and the module's `declarations`. Reports an error for code that no
 * device can run. Returns all of it as one text, or null if there is no device code. */
const char *opencl_print(struct device_code *code);

#endif
