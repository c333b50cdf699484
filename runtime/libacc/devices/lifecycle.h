/* Starting and stopping devices, and what else concerns all of them: modules that come and go, fork and exit. */
#ifndef LIBACC_DEVICES_LIFECYCLE_H
#define LIBACC_DEVICES_LIFECYCLE_H

#include "accc_abi.h"

struct device;

/* Each does nothing if the device is already in that state. Stopping waits for its queues and ends all its data's
 * lifetimes. */
void lifecycle_start(const struct accc_site *site, struct device *device);
void lifecycle_stop(struct device *device);

void lifecycle_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count);
void lifecycle_unload(struct accc_module *module);

#endif
