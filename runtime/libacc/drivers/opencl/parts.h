/* Divides an OpenCL device into sub-devices with clCreateSubDevices. These are the operations `offer`, `divide` and
 * `release_part` of drivers/driver.h. */
#ifndef LIBACC_DRIVERS_OPENCL_PARTS_H
#define LIBACC_DRIVERS_OPENCL_PARTS_H

#include "runtime/libacc/drivers/driver.h"

struct partition_offer opencl_offer(const struct device_description *device);
size_t opencl_divide(const struct device_description *device, const struct partition *partition,
                     const struct device_description **parts, struct partition_text *reason);
void opencl_release_part(const struct device_description *part);

#endif
