/* The routines that choose, start, stop and describe devices, and the init, shutdown and set directives. */
#include "openacc.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/pool/kernels/stop.h"
#include "runtime/libacc/pool/pool.h"

static acc_device_t type_named(const struct accc_site *site, const char *name)
{
    acc_device_t type = name ? registry_type_named(name) : acc_device_current;
    if (type == acc_device_none)
        error_fatal(site, ERROR_DEVICE_TYPE_UNAVAILABLE, "there is no device type named '%s'", name);
    return type;
}

/* ---- Choosing ---- */

static void set_device(const struct accc_site *site, acc_device_t type, bool has_number, int number)
{
    struct device_list list = current_require_list(site, type);
    current_select(site, list, has_number ? number : current_number(list));
}

void accc_set_device(const struct accc_site *site, const char *type, int has_number, int number)
{
    set_device(site, type_named(site, type), has_number, number);
}

void acc_set_device_type(acc_device_t type)
{
    ROUTINE_SITE(site);
    set_device(&site, type, false, 0);
}

void acc_set_device_num(int number, acc_device_t type)
{
    ROUTINE_SITE(site);
    if (type == acc_device_none)
        current_select_number(&site, number);
    else
        set_device(&site, type, true, number);
}

int acc_get_num_devices(acc_device_t type)
{
    return current_list(type).count;
}

acc_device_t acc_get_device_type(void)
{
    struct device_list list = current_list(acc_device_current);
    return list.count > 0 ? list.type : acc_device_none;
}

int acc_get_device_num(acc_device_t type)
{
    struct device_list list = current_list(type);
    return list.count > 0 ? current_number(list) : -1;
}

/* The pool's threads run on the host CPU, and so count as the host too (section 3.2.15). */
int acc_on_device(acc_device_t type)
{
    return type == acc_device_host || (type == acc_device_multicore && cpu_activity.is_on_device);
}

/* ---- Starting and stopping ---- */

/* Only the current device of a type is started: each MPI rank would otherwise take memory on every GPU. */
static void init(const struct accc_site *site, acc_device_t type, bool has_number, int number)
{
    set_device(site, type, has_number, number);
    const struct device *device = current_device(site);
    if (device->type == acc_device_multicore)
        pool_start_threads(pool_or_process(device->description->pool));
}

void accc_init(const struct accc_site *site, const char *type, int has_number, int number)
{
    init(site, type_named(site, type), has_number, number);
}

void acc_init(acc_device_t type)
{
    ROUTINE_SITE(site);
    init(&site, type, false, 0);
}

void acc_init_device(int number, acc_device_t type)
{
    ROUTINE_SITE(site);
    init(&site, type, true, number);
}

static void shut_down(const struct accc_site *site, acc_device_t type, bool has_number, int number)
{
    if (stop_has_begun() || error_is_ending_process())
        return;
    struct device_list list = current_require_list(site, type);
    if (has_number)
        lifecycle_stop(current_require_device(site, list, number));
    else
        for (int i = 0; i < list.count; i++)
            lifecycle_stop(list.devices[i]);
}

void accc_shutdown(const struct accc_site *site, const char *type, int has_number, int number)
{
    shut_down(site, type_named(site, type), has_number, number);
}

void acc_shutdown(acc_device_t type)
{
    ROUTINE_SITE(site);
    shut_down(&site, type, false, 0);
}

void acc_shutdown_device(int number, acc_device_t type)
{
    ROUTINE_SITE(site);
    shut_down(&site, type, true, number);
}

/* ---- Properties ---- */

static const struct device *find_device(int number, acc_device_t type)
{
    struct device_list list = current_list(type);
    if (type == acc_device_current && list.count > 0)
        number = current_number(list);
    return registry_find(list, number);
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property)
{
    const struct device *device = find_device(number, type);
    if (!device)
        return 0;
    switch (property) {
    case acc_property_memory:
        return device->description->memory_bytes;
    case acc_property_free_memory:
        return heap_free_bytes(device);
    case acc_property_shared_memory_support:
        return device->shares_memory || device->driver->may_share_memory;
    default:
        return 0;
    }
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property)
{
    const struct device *device = find_device(number, type);
    if (!device)
        return NULL;
    switch (property) {
    case acc_property_name:
        return device->description->name;
    case acc_property_vendor:
        return device->description->vendor;
    case acc_property_driver:
        return device->description->driver;
    default:
        return NULL;
    }
}
