/* Co-scheduling: a driver that stands in front of OpenCL's, and has the pool run kernels, or slices of them, in the
 * device's place. Addresses are the OpenCL device's, and each allocation has a second copy for the pool. */
#ifndef LIBACC_SPLIT_SPLIT_H
#define LIBACC_SPLIT_SPLIT_H

#include "runtime/libacc/device.h"

/* The driver for the OpenCL devices of a program with these targets: OpenCL's own, unless co-scheduling is wanted and
 * possible. Called once. */
const struct device_driver *split_choose_driver(unsigned targets);
bool split_is_driver(const struct device_driver *candidate);
/* Whether that driver may keep mapped data in the host's own memory. */
bool split_may_share_memory(const struct device_driver *candidate);
/* For the default device, when the user did not choose its type: warns if co-scheduling is wanted in vain. */
void split_check_default(const struct device_driver *chosen, unsigned targets);

/* OpenCL's own handles, for the user's commands. Those are out of sight, so exposing a stream moves all data to
 * the device and ends co-scheduling there. */
struct device_context *split_expose_context(struct device_context *context);
struct device_stream *split_expose_stream(struct device_stream *handle);

#endif
