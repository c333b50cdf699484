/* Starting and stopping devices, and the events that affect all devices: loading and unloading a module, fork and
 * exit. */
#ifndef LIBACC_API_LIFECYCLE_H
#define LIBACC_API_LIFECYCLE_H

#include "accc_abi.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"

/* Each does nothing if the device is already in that state. Stopping waits for the device's queues, and discards all
 * its data. */
void lifecycle_start(const struct accc_site *site, struct device *device);
void lifecycle_stop(struct device *device);

/* Returns the calling thread's current device, and starts it if needed. */
static inline struct device *current_device(const struct accc_site *site)
{
    struct device *device = current_choice(site);
    /* The acquire makes visible everything that the thread which started the device has set up. */
    if (!atomic_load_explicit(&device->is_started, memory_order_acquire))
        lifecycle_start(site, device);
    return device;
}

/* Whether any device has begun to start. From then on, libacc ends the profiling session at exit. */
bool lifecycle_has_begun(void);

void lifecycle_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count);
void lifecycle_unload(struct accc_module *module);

#endif
