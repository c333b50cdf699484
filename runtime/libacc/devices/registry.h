/* The devices that a program can use, by type. What the program was compiled for is read once, when this is first
 * asked; OpenCL is not looked for unless a question needs it. */
#ifndef LIBACC_DEVICES_REGISTRY_H
#define LIBACC_DEVICES_REGISTRY_H

#include "accc_abi.h"
#include "openacc.h"

#include <stdbool.h>

struct device;
struct device_description;

enum { DEVICE_TYPE_COUNT = acc_device_current + 1 };

/* A device's number is its index in its type's list. */
struct device_list {
    acc_device_t type; /* the one that a vaguer type, such as acc_device_default, stands for */
    struct device *const *devices;
    int count;
    const char *reason; /* why there are none */
};

/* Empty for acc_device_none and acc_device_current. */
struct device_list registry_list(acc_device_t type);

/* The number that a thread starts with in a list: ACC_DEVICE_NUM, or else one by its process's rank on this machine. */
int registry_default_number(struct device_list list);

/* The device with that number among those of the list's type, or null. A device that is in no list, as accc_partition's
 * parts are, has a number beyond them all. */
struct device *registry_find(struct device_list list, int number);
int registry_number(struct device_list list, const struct device *device);

struct device *registry_add_part(struct device *parent, const struct device_description *description);
void registry_remove_part(struct device *part);

/* What the program was compiled for, once OpenCL devices have been found and given their driver; until then 0. */
unsigned registry_settled_targets(void);

/* The whole pool's device. It exists even when its list is empty. */
struct device *registry_multicore(void);

/* Visits every device that has been found or made so far, released parts too. */
void registry_for_each(void (*visit)(struct device *device, void *context), void *context);

/* Names, in lower case, as in device_type clauses. acc_device_none for an unknown one. */
acc_device_t registry_type_named(const char *name);
const char *registry_type_name(acc_device_t type);

#endif
