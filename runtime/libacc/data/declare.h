/* Declare directives at file scope (section 2.13). A module's constructor records them as it loads, and they take
 * effect on each device when that device starts. Callers hold the lock of api/lifecycle.c. */
#ifndef LIBACC_DATA_DECLARE_H
#define LIBACC_DATA_DECLARE_H

#include "accc_abi.h"

struct device;
struct declaration;

/* Saves a copy of one clause item and of the variable's current value. Returns null if the item needs no action when a
 * device starts. */
const struct declaration *declare_record(const struct accc_site *site, const struct accc_map *map);

void declare_apply(struct device *device, const struct declaration *declaration);
void declare_apply_all(struct device *device);

/* For a module that is being unloaded: declare_withdraw removes its variables from one device, and declare_forget then
 * drops its declarations. */
void declare_withdraw(struct device *device, const struct accc_module *module);
void declare_forget(const struct accc_module *module);

#endif
