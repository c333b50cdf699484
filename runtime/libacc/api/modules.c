/* What object files call as they are loaded and unloaded. */
#include "runtime/libacc/modules.h"

#include "accc_abi.h"
#include "runtime/libacc/base/bindings.h"
#include "runtime/libacc/base/stack.h"
#include "runtime/libacc/devices/lifecycle.h"

void accc_register(struct accc_module *module)
{
    bindings_check(module);
    modules_add(module);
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

void accc_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    lifecycle_declare(site, maps, count);
}
