/* Lists the devices that a program can use, by type. The targets that the program was compiled for are read once, at
 * the first call. OpenCL devices are looked for only when a call needs them. */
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
    acc_device_t type; /* a specific type, even if the request was for acc_device_default or the like */
    struct device *const *devices;
    int count;
    const char *reason; /* why there are none */
};

/* Empty for acc_device_none and acc_device_current. */
struct device_list registry_list(acc_device_t type);

/* Called when the user selects a type of device. Warns, once, if that is multicore and a file was not optimised for it.
 */
void registry_note_choice(acc_device_t type);

/* The device number that a new thread uses in a list: ACC_DEVICE_NUM if it is set, or else one chosen by the process's
 * MPI rank on this machine. */
int registry_default_number(struct device_list list);

/* The device with that number and the list's type, or null. This also finds devices that are in no list, such as the
 * sub-devices from accc_partition, whose numbers come after those of all listed devices. */
struct device *registry_find(struct device_list list, int number);
int registry_number(struct device_list list, const struct device *device);

struct device *registry_add_part(struct device *parent, const struct device_description *description);
void registry_remove_part(struct device *part);

/* The targets that the program was compiled for. It is 0 until the OpenCL devices have been found and given their
 * driver. */
unsigned registry_settled_targets(void);

/* The multicore device that uses the whole pool. It exists even when the list of multicore devices is empty. */
struct device *registry_multicore(void);

/* Visits every device that has been found or created so far, including sub-devices that have been released. */
void registry_for_each(void (*visit)(struct device *device, void *context), void *context);

/* Convert between types and their lower-case names, as in device_type clauses. An unknown name gives
 * acc_device_none. */
acc_device_t registry_type_named(const char *name);
const char *registry_type_name(acc_device_t type);

#endif
