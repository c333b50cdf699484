/* What object files call as they are loaded and unloaded. */
#include "runtime/libacc/base/modules.h"

#include "accc_abi.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/base/bindings.h"
#include "runtime/libacc/base/extensions.h"
#include "runtime/libacc/base/stack.h"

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

void accc_declare(const struct accc_site *site, const struct accc_map *maps, unsigned count)
{
    lifecycle_declare(site, maps, count);
}

/* Names that only objects of a released, older interface use. With them such an object links, and is then refused by
 * the name of its source as it registers, where the linker would only report an undefined symbol. */
static void retired(void)
{
    abort();
}

#define RETIRED(name) void name(void) __attribute__((alias("retired")))
RETIRED(accc_end_chain);
RETIRED(accc_needs_doubtful_bounds);
RETIRED(accc_points_to_scalar);
