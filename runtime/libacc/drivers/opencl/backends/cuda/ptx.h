/* Makes the PTX from OpenCL's compiler ready for CUDA. */
#ifndef LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_PTX_H
#define LIBACC_DRIVERS_OPENCL_BACKENDS_CUDA_PTX_H

#include "runtime/libacc/drivers/opencl/backends/backend.h"

/* Returns PTX text for CUDA, which the caller frees. Returns null if the PTX cannot run without OpenCL. */
char *ptx_prepare(struct binary binary);

#endif
