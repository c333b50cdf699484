/* Starts a builder: a process that speaks runtime/builder/protocol.h. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_SPAWN_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_SPAWN_H

#include "runtime/libacc/drivers/opencl/devices.h"

/* Before OpenCL is opened. Some ICD loaders cut up the lists in their variables, in place. */
void spawn_keep_environment(void);

/* Returns the socket that leads to it, or -1 if the system allows none. It is no child of this process. */
int spawn_builder(const struct opencl_device *device, const char *options);

#endif
