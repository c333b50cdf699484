/* Sub-devices from clCreateSubDevices: the driver's operations of the same names. */
#ifndef LIBACC_DRIVERS_OPENCL_PARTS_H
#define LIBACC_DRIVERS_OPENCL_PARTS_H

#include "runtime/libacc/drivers/driver.h"

struct partition_offer opencl_offer(const struct device_description *device);
size_t opencl_divide(const struct device_description *device, const struct partition *partition,
                     const struct device_description **parts, struct partition_text *reason);
void opencl_release_part(const struct device_description *part);

#endif
