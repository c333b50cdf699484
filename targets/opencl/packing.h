/* NVIDIA's driver spends time on every argument of every launch, so there a kernel takes its parameters in one struct.
 * docs/abi.md gives the layout. */
#ifndef TARGETS_OPENCL_PACKING_H
#define TARGETS_OPENCL_PACKING_H

#include "targets/opencl/dialect.h"

/* The declaration of the buffer argument for a pointer parameter. */
const char *opencl_buffer(struct printer *printer, const struct schedule *schedule, const struct parameter *parameter);
/* Adds the struct's type to `types`, and prints code that unpacks it into the variables that the `separate` parameter
 * list would have declared. Returns both parameter lists under an #ifdef, each with its closing parenthesis. */
const char *opencl_pack_parameters(struct printer *printer, const struct device_function *function,
                                   const char *separate, struct text *types);

#endif
