/* Each thread's current device (section 2.3). A thread starts with the default one. */
#ifndef LIBACC_DEVICES_CURRENT_H
#define LIBACC_DEVICES_CURRENT_H

#include "runtime/libacc/devices/registry.h"

/* The current device, which may not have started. */
struct device *current_choice(const struct accc_site *site);
/* Null if this thread has not needed or chosen one yet. */
const struct device *current_device_if_any(void);

/* Like registry_list, but acc_device_current is the current device's list. */
struct device_list current_list(acc_device_t type);
/* Like current_list, but stops with an error if the list is empty. */
struct device_list current_require_list(const struct accc_site *site, acc_device_t type);
/* The device with that number in a list, without starting it. A bad number is an error. */
struct device *current_require_device(const struct accc_site *site, struct device_list list, int number);

/* The number of the device that this thread would use from a list. The list must not be empty. */
int current_number(struct device_list list);

/* Makes a device of the list this thread's current one. A negative number selects the default. */
void current_select(const struct accc_site *site, struct device_list list, int number);
/* Sets this thread's device number for every device type. A type that has no device with that number uses its
 * default. */
void current_select_number(const struct accc_site *site, int number);

#endif
