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
/* The same, where an empty list is an error. */
struct device_list current_require_list(const struct accc_site *site, acc_device_t type);
/* A list's device, not started; a bad number is an error. */
struct device *current_require_device(const struct accc_site *site, struct device_list list, int number);

/* The number that this thread would use in a list that is not empty. */
int current_number(struct device_list list);

/* A negative number stands for the default one. */
void current_select(const struct accc_site *site, struct device_list list, int number);
/* Makes a number the current one of every type that has it. */
void current_select_number(const struct accc_site *site, int number);

#endif
