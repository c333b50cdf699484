/* The thread-local choice of device. */
#include "runtime/libacc/devices/current.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/lifecycle.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/split/split.h"

static _Thread_local struct {
    struct device *device;          /* null until it is needed */
    acc_device_t type;              /* acc_device_none for the default */
    int numbers[DEVICE_TYPE_COUNT]; /* plus one; 0 for the default */
    const char *forbidden_code;
} current;

/* Without its device at hand the thread must look for it, so the launch path need not test for the ban. */
const char *current_forbid(const char *code)
{
    const char *outer = current.forbidden_code;
    current.forbidden_code = code;
    current.device = NULL;
    return outer;
}

bool current_is_forbidden(void)
{
    return current.forbidden_code != NULL;
}

void current_require_allowed(const struct accc_site *site, const char *action)
{
    if (current.forbidden_code)
        error_fatal(site, ERROR_OTHER, "%s cannot %s, since the device may be waiting for it", current.forbidden_code,
                    action);
}

struct device_list current_list(acc_device_t type)
{
    if (type == acc_device_current)
        type = current.type == acc_device_none ? acc_device_default : current.type;
    return registry_list(type);
}

struct device_list current_require_list(const struct accc_site *site, acc_device_t type)
{
    current_require_allowed(site, "use a directive or routine that works on a device");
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
    current.numbers[list.type] = number < 0 ? 0 : number + 1;
}

void current_select_number(const struct accc_site *site, int number)
{
    current_select(site, current_require_list(site, acc_device_current), number);
    for (int type = 0; type < DEVICE_TYPE_COUNT; type++)
        current.numbers[type] = number < 0 ? 0 : number + 1;
}

struct device *current_device(const struct accc_site *site)
{
    if (!current.device) {
        struct device_list list = current_require_list(site, acc_device_current);
        current.device = registry_find(list, current_number(list));
    }
    /* Acquires what starting it set up. */
    if (!atomic_load_explicit(&current.device->is_started, memory_order_acquire))
        lifecycle_start(site, current.device);
    return current.device;
}

const struct device *current_device_if_any(void)
{
    return current.device;
}

struct device_context *device_current_context(const struct device_driver *driver)
{
    const struct device *device = current_device(NULL);
    if (split_is_driver(device->driver) && driver == &opencl_driver)
        return split_expose_context(device->context);
    return device->driver == driver ? device->context : NULL;
}

struct device_stream *device_expose_stream(const struct device_driver *driver, int async)
{
    struct device *device = current_device(NULL);
    bool is_split = split_is_driver(device->driver);
    if ((is_split ? &opencl_driver : device->driver) != driver)
        return NULL;
    struct queue *queue = queue_get(device, NULL, async);
    struct device_stream *stream = queue ? queue_expose_stream(queue) : device->stream;
    return is_split ? split_expose_stream(stream) : stream;
}
