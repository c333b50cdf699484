/* Every OpenCL device. docs/opencl.md describes the driver. */
#ifndef LIBACC_DRIVERS_OPENCL_DRIVER_H
#define LIBACC_DRIVERS_OPENCL_DRIVER_H

#include "runtime/libacc/drivers/driver.h"

extern const struct device_driver opencl_driver;

#endif
