/* The compiler may build several OpenCL versions of one kernel, each with a different schedule. This chooses among them
 * at each launch. The choice depends only on the device, the shapes and the arguments, never on timing, so reductions
 * give the same result in every run. */
#ifndef LIBACC_LAUNCH_VERSIONS_H
#define LIBACC_LAUNCH_VERSIONS_H

#include "runtime/libacc/drivers/driver.h"

/* Returns the best shape in the list `shapes`, using `room` for storage. If that version assumes that its arrays do not
 * alias, the result's `next` is the best version that makes no such assumption. Otherwise `next` is null. */
const struct accc_shape *versions_choose(const struct device_description *device, const struct accc_kernel *kernel,
                                         const void *arguments, const struct accc_shape *shapes,
                                         struct accc_shape room[2]);

/* Whether the launch's arrays are known not to alias: no parameter that the kernel stores through points into the same
 * allocation as another. The launch's pointers must already be translated; `host_arguments` are the untranslated
 * ones. */
bool versions_arrays_are_apart(const struct device_launch *launch, const void *host_arguments);

#endif
