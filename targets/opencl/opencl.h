/* The plan as OpenCL C, by the conventions of docs/abi.md. */
#ifndef TARGETS_OPENCL_OPENCL_H
#define TARGETS_OPENCL_OPENCL_H

#include "lowering/device_code.h"

/* Fills in the sources and declarations, refusing what no device can do. Returns all of them as one text, or null if
 * there are none. */
const char *opencl_print(struct device_code *code);

#endif
