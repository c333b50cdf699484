/* The driver for the host's own cores. It offers three devices: the calling thread alone, the thread pool, and the
 * thread pool with separate memory. They need no state, so the pointer to a device's description also serves as its
 * context and as each of its streams. */
#ifndef LIBACC_DRIVERS_CPU_DRIVER_H
#define LIBACC_DRIVERS_CPU_DRIVER_H

#include "runtime/libacc/drivers/driver.h"

extern const struct device_driver cpu_driver;

/* ---- parts.c: the driver's operations of the same names ---- */

struct partition_offer cpu_offer(const struct device_description *device);
size_t cpu_divide(const struct device_description *device, const struct partition *partition,
                  const struct device_description **parts, struct partition_text *reason);
void cpu_release_part(const struct device_description *part);

#endif
