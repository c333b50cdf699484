/* Declare directives at file scope (section 2.13). They are met while modules load, and take effect on each device when
 * it starts. Callers hold the lock of api/lifecycle.c. */
#ifndef LIBACC_DATA_DECLARE_H
#define LIBACC_DATA_DECLARE_H

#include "accc_abi.h"

struct device;
struct declaration;

/* Keeps a copy of one item and of its value. Null if it asks nothing of a device. */
const struct declaration *declare_record(const struct accc_site *site, const struct accc_map *map);

void declare_apply(struct device *device, const struct declaration *declaration);
void declare_apply_all(struct device *device);

/* For a module that is being unloaded: takes its variables off a device, and then forgets its declarations. */
void declare_withdraw(struct device *device, const struct accc_module *module);
void declare_forget(const struct accc_module *module);

#endif
