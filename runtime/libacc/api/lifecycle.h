/* Starting and stopping devices, and what else concerns all of them: modules that come and go, fork and exit. */
#ifndef LIBACC_API_LIFECYCLE_H
#define LIBACC_API_LIFECYCLE_H

#include "accc_abi.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"

/* Each does nothing if the device is already in that state. Stopping waits for its queues and ends all its data's
 * lifetimes. */
void lifecycle_start(const struct accc_site *site, struct device *device);
void lifecycle_stop(struct device *device);

/* The calling thread's current device, started. */
static inline struct device *current_device(const struct accc_site *site)
{
    struct device *device = current_choice(site);
    /* Acquires what starting it set up. */
    if (!atomic_load_explicit(&device->is_started, memory_order_acquire))
        lifecycle_start(site, device);
    return device;
}

/* Whether any device has begun to start. From then on, libacc ends the profiling session at exit. */
bool lifecycle_has_begun(void);

void lifecycle_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count);
void lifecycle_unload(struct accc_module *module);

#endif
