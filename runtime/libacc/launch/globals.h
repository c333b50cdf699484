/* Maps the global and static variables that a kernel's routines use, on a device that has its own memory. Callers hold
 * the device's data lock. */
#ifndef LIBACC_LAUNCH_GLOBALS_H
#define LIBACC_LAUNCH_GLOBALS_H

#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/launch/gather.h"

/* What one launch has mapped. */
struct launch_globals {
    struct device_global *items;
    size_t count;
    const struct needs *needs;
    struct accc_map *maps;
    struct pieces pieces;
};

/* Makes all the kernel's globals present, each in one block, until globals_unmap. It also adds the routines'
 * `pointer_use` flags to the gathering's. */
struct launch_globals globals_map(struct gathering *gathering, const struct directive *construct,
                                  const struct accc_kernel *kernel);
/* Fills in `items` with the globals' device addresses. Call it once gathering can no longer move anything. */
void globals_locate(const struct channel *channel, struct launch_globals *globals);
void globals_unmap(struct channel *channel, struct launch_globals *globals);

/* For a module that is being unloaded: takes its resident variables off the device. */
void globals_withdraw(struct device *device, const struct accc_module *module);

#endif
