/* Puts together the text of a module's OpenCL program, as docs/abi.md lays it out. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_SOURCE_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_SOURCE_H

#include "runtime/libacc/drivers/opencl/devices.h"

struct program_source {
    char *text;
    bool is_seldom; /* it has the versions with ACCC_KERNEL_SELDOM, in place of all the others */
    /* For each of the module's kernels: null, or the error that launching it is. It is then not in the text. */
    char **refusals;
    unsigned kernel_count;
    /* The fields of acc_globals, in the order of strcmp. */
    char **globals;
    size_t global_count;
    bool calls_through_pointers;
    unsigned generation; /* of the modules, when it was put together */
    bool uses_queue;     /* to the host, in any of its kernels */
    /* Those that contributed, the kernels' own last. */
    const struct accc_module **modules;
    size_t module_count, module_capacity;
};

void source_assemble(struct program_source *source, const struct accc_module *module, bool is_seldom,
                     const struct opencl_device *device);
void source_free(struct program_source *source);

/* A kernel's or routine's own flags, with those of all the routines that it needs. */
unsigned source_flags(unsigned own, const char *const *symbols);
/* Whether it takes its offsets in the grid from its launch's description, and not from OpenCL. */
bool source_widens_ids(const struct accc_kernel *kernel, const struct opencl_device *device);
/* The size of acc_globals. */
size_t source_address_bytes(const struct program_source *source);
/* Whether a library has been loaded since, to whose routines its function pointers may lead. */
bool source_may_lack_targets(const struct program_source *source);
bool source_uses_module(const struct program_source *source, const struct accc_module *module);
/* The global's place in acc_globals, or `global_count` if it has none. */
size_t source_find_global(const struct program_source *source, const char *symbol);

/* The kernel that a compiler's log complains of first, or null if it names none. */
const struct accc_kernel *source_blame(const struct accc_module *module, const char *log);

#endif
