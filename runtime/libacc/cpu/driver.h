/* The devices of cpu_driver. Its operations are done when they return, and its streams hold no state, so several
 * threads may use one at once. */
#ifndef LIBACC_CPU_DRIVER_H
#define LIBACC_CPU_DRIVER_H

#include "runtime/libacc/device.h"

/* In the order that `discover` lists them. */
enum cpu_device { CPU_HOST, CPU_SHARED, CPU_SEPARATE, CPU_DEVICE_COUNT };

#endif
