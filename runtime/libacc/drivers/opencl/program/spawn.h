/* Starts a builder: a process that builds OpenCL programs, and that is driven as runtime/builder/protocol.h says. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_SPAWN_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_SPAWN_H

#include "runtime/libacc/drivers/opencl/devices.h"

/* Saves the environment for the builders. Call it before OpenCL is opened, because some ICD loaders split the lists in
 * their environment variables in place. */
void spawn_keep_environment(void);

/* Returns a socket connected to the new builder, or -1 if none can be started. The builder is not a child of this
 * process. */
int spawn_builder(const struct opencl_device *device, const char *options);

#endif
