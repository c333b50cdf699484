/* What object files call as they are loaded and unloaded. */
#include "runtime/libacc/base/modules.h"

#include "accc_abi.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/bindings.h"
#include "runtime/libacc/base/cuda_use.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/stack.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>

void accc_register(struct accc_module *module)
{
    bindings_check(module);
    modules_add(module);
    if (module->targets & ACCC_TARGET_MANAGED)
        extension_start(EXTENSION_MANAGED);
}

void accc_unregister(struct accc_module *module)
{
    lifecycle_unload(module);
}

void accc_link_targets(unsigned targets)
{
    modules_set_link_targets(targets);
    stack_enlarge();
}

static void warn_if_unshared(struct device *device, void *unused)
{
    (void)unused;
    if (!device->parent && device->description->vendor_type == acc_device_nvidia && !device->description->is_shared)
        error_warn("a library that uses CUDA was loaded after '%s' was set up for OpenACC alone, so CUDA's calls will "
                   "not wait for "
                   "async queues\n  note: run the program with ACC_DEVICE_TYPE=cuda",
                   device->description->name);
}

void accc_link_cuda(unsigned signs)
{
    cuda_use_note_link(signs);
    registry_for_each(warn_if_unshared, NULL);
}

void accc_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    lifecycle_declare(site, maps, count);
}

/* Functions that only objects of an older, released ABI call. Keeping the names lets such an object link. It is then
 * refused when it registers, with a message that names its source file, which is clearer than an undefined symbol. */
static void retired(void)
{
    abort();
}

#define RETIRED(name) void name(void) __attribute__((alias("retired")))
RETIRED(accc_end_chain);
RETIRED(accc_needs_doubtful_bounds);
RETIRED(accc_points_to_scalar);
