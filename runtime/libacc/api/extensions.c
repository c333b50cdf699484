/* The routines of accc.h, accc_split.h and acc_prof.h. Each loads the extension library that implements it, if needed,
 * and forwards the call together with the routine's name for error messages. */
#include "runtime/libacc/base/extensions.h"
#include "accc.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/hooks.h"

#define SECTION(name, extension)                 \
    static const struct name##_hooks *name(void) \
    {                                            \
        if (!hooks.name)                         \
            extension_start(extension);          \
        return hooks.name;                       \
    }

SECTION(profile, EXTENSION_PROFILE)
SECTION(parts, EXTENSION_PARTS)
SECTION(packets, EXTENSION_PACKETS)
SECTION(split, EXTENSION_SPLIT)

#define ROUTINE(section, type, name, parameters, ...) \
    type accc_##name parameters                       \
    {                                                 \
        ROUTINE_SITE(site);                           \
        return section()->name(&site, __VA_ARGS__);   \
    }

ROUTINE(parts, int, get_num_units, (int device, acc_device_t type), device, type)
ROUTINE(parts, int, get_processor, (int device, acc_device_t type, int unit), device, type, unit)
ROUTINE(parts, int, get_parent, (int device, acc_device_t type), device, type)
ROUTINE(parts, int, can_partition, (int device, acc_device_t type, const char *partition), device, type, partition)
ROUTINE(parts, int, partition, (int device, acc_device_t type, const char *partition, int *numbers, int room), device,
        type, partition, numbers, room)
ROUTINE(parts, void, release_part, (int device, acc_device_t type), device, type)
ROUTINE(parts, void, bind_queue, (int async, int part), async, part)

ROUTINE(packets, void, queue_host_function,
        (accc_host_function * function, const void *payload, size_t bytes, int async), function, payload, bytes, async)
ROUTINE(packets, int, register_host_function, (accc_host_function * function), function)
ROUTINE(packets, void, post, (int function, const void *payload, size_t bytes), function, payload, bytes)
ROUTINE(packets, void, spawn, (accc_device_function * function, long count, const void *payload, size_t bytes),
        function, count, payload, bytes)

ROUTINE(split, void, set_split, (int tenths), tenths)
ROUTINE(split, void, set_select, (accc_select_function * select, void *context), select, context)

#define POLICY(name)                                                                                                 \
    void accc_##name(struct accc_task *const *ready, int count, int pool_is_free, int opencl_is_free, void *context) \
    {                                                                                                                \
        split()->name(ready, count, pool_is_free, opencl_is_free, context);                                          \
    }

POLICY(select_baseline)
POLICY(select_lookahead)
POLICY(select_adbias)

#define CALLBACK_ROUTINE(name, is_on)                                      \
    void name(acc_event_t type, acc_callback callback, acc_register_t how) \
    {                                                                      \
        ROUTINE_SITE(site);                                                \
        profile()->change(&site, type, callback, how, is_on);              \
    }

CALLBACK_ROUTINE(acc_callback_register, true)
CALLBACK_ROUTINE(acc_callback_unregister, false)
CALLBACK_ROUTINE(acc_prof_register, true)
CALLBACK_ROUTINE(acc_prof_unregister, false)

acc_query_fn acc_prof_lookup(const char *name)
{
    return profile()->look_up(name);
}
