/* Decides which backend drives each device. docs/cuda.md has the rules. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_CHOICE_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_CHOICE_H

#include "runtime/libacc/drivers/opencl/devices.h"

enum cuda_wish {
    CUDA_UNWANTED,
    CUDA_PREFERRED, /* only because it is faster */
    CUDA_ASKED_FOR, /* the program was linked with a CUDA option */
    CUDA_USED,      /* the program calls CUDA itself, and may share memory and streams with libacc */
};

/* Finds out how much the program wants CUDA. Call it before opening OpenCL, which loads CUDA's driver and would make
 * every program seem to use CUDA. */
enum cuda_wish choice_read_wish(void);

/* Sets the device's `backend`, and the fields that depend on that choice. */
void choice_assign(struct opencl_device *device, enum cuda_wish wish);

#endif
