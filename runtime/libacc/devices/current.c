/* The thread-local choice of device. */
#include "runtime/libacc/devices/current.h"

#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/state.h"

static _Thread_local struct {
    struct device *device;          /* null until it is needed */
    acc_device_t type;              /* acc_device_none for the default */
    int numbers[DEVICE_TYPE_COUNT]; /* for each type, the chosen number plus one; 0 for the default */

} current;

struct device_list current_list(acc_device_t type)
{
    if (type == acc_device_current)
        type = current.type == acc_device_none ? acc_device_default : current.type;
    return registry_list(type);
}

struct device_list current_require_list(const struct accc_site *site, acc_device_t type)
{
    ban_enforce(site, "use a directive or routine that works on a device");
    struct device_list list = current_list(type);
    if (list.count == 0)
        error_fatal(site, ERROR_DEVICE_TYPE_UNAVAILABLE, "there is no device of type %s: %s%s",
                    registry_type_name(list.type), list.reason,
                    list.type == acc_device_opencl
                        ? "\n  note: ACC_DEVICE_TYPE=multicore runs the program on the CPU's cores"
                        : "");
    return list;
}

struct device *current_require_device(const struct accc_site *site, struct device_list list, int number)
{
    struct device *device = registry_find(list, number);
    if (!device)
        error_fatal(site, ERROR_DEVICE_UNAVAILABLE, "there is no %s device number %d: there %s %d, numbered from 0",
                    registry_type_name(list.type), number, list.count == 1 ? "is" : "are", list.count);
    return device;
}

int current_number(struct device_list list)
{
    int chosen = current.numbers[list.type];
    return registry_find(list, chosen - 1) ? chosen - 1 : registry_default_number(list);
}

void current_select(const struct accc_site *site, struct device_list list, int number)
{
    current.device = current_require_device(site, list, number < 0 ? registry_default_number(list) : number);
    current.type = list.type;
    registry_note_choice(list.type);
    current.numbers[list.type] = number < 0 ? 0 : number + 1;
    if (current.device->description->is_shared)
        current.device->driver->select(current.device->description);
}

void current_select_number(const struct accc_site *site, int number)
{
    current_select(site, current_require_list(site, acc_device_current), number);
    for (int type = 0; type < DEVICE_TYPE_COUNT; type++)
        current.numbers[type] = number < 0 ? 0 : number + 1;
}

struct device *current_choice(const struct accc_site *site)
{
    if (!current.device || ban_is_set()) {
        struct device_list list = current_require_list(site, acc_device_current);
        current.device = registry_find(list, current_number(list));
    }
    return current.device;
}

const struct device *current_device_if_any(void)
{
    return current.device;
}
