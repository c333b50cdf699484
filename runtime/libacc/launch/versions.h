/* Choosing among a kernel's versions for OpenCL. The choice depends on the device, the shapes and the arguments alone,
 * so that reductions repeat from run to run. */
#ifndef LIBACC_LAUNCH_VERSIONS_H
#define LIBACC_LAUNCH_VERSIONS_H

#include "runtime/libacc/drivers/driver.h"

/* Returns the best of the listed shapes, which it puts in `room`. If that version needs its arrays to be apart, its
 * `next` is the best of those that do not; else null. */
const struct accc_shape *versions_choose(const struct device_description *device, const struct accc_kernel *kernel,
                                         const void *arguments, const struct accc_shape *shapes,
                                         struct accc_shape room[2]);

/* Whether no parameter through which the launch stores leads into the same allocation as another. Its pointers have
 * been translated, and `host_arguments` are what they were before. */
bool versions_arrays_are_apart(const struct device_launch *launch, const void *host_arguments);

#endif
