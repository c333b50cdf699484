/* The driver for all devices that run OpenCL C, whether through OpenCL or CUDA. docs/opencl.md describes it. */
#ifndef LIBACC_DRIVERS_OPENCL_DRIVER_H
#define LIBACC_DRIVERS_OPENCL_DRIVER_H

#include "runtime/libacc/drivers/driver.h"

extern const struct device_driver opencl_driver;

#endif
