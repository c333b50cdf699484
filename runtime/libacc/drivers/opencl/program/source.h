/* Puts together the text of a module's OpenCL program, as docs/abi.md lays it out. */
#ifndef LIBACC_DRIVERS_OPENCL_PROGRAM_SOURCE_H
#define LIBACC_DRIVERS_OPENCL_PROGRAM_SOURCE_H

#include "runtime/libacc/drivers/opencl/devices.h"

struct program_source {
    char *text;
    bool is_seldom; /* it holds only the kernel versions with ACCC_KERNEL_SELDOM; else it holds all the others */
    /* For each of the module's kernels, null or the error to report if it is launched. A kernel with an error is left
     * out of the text. */
    char **refusals;
    unsigned kernel_count;
    /* The fields of acc_globals, in the order of strcmp. */
    char **globals;
    size_t global_count;
    bool calls_through_pointers;
    unsigned generation; /* modules_generation() when the text was assembled */
    bool uses_queue;     /* some kernel of it uses the queue to the host */
    /* The modules that contributed code. The kernels' own module is last. */
    const struct accc_module **modules;
    size_t module_count, module_capacity;
};

void source_assemble(struct program_source *source, const struct accc_module *module, bool is_seldom,
                     const struct opencl_device *device);
void source_free(struct program_source *source);

/* A kernel's or routine's own flags, with those of all the routines that it needs. */
unsigned source_flags(unsigned own, const char *const *symbols);
/* Whether the kernel gets its grid offsets from its acc_launch argument, and not from OpenCL (see ACC_WIDE_ID). */
bool source_widens_ids(const struct accc_kernel *kernel, const struct opencl_device *device);
/* The size of acc_globals. */
size_t source_address_bytes(const struct program_source *source);
/* Whether the program calls through function pointers, and modules have changed since it was assembled. A new module
 * may have routines that those pointers lead to. */
bool source_may_lack_targets(const struct program_source *source);
bool source_uses_module(const struct program_source *source, const struct accc_module *module);
/* The global's place in acc_globals, or `global_count` if it has none. */
size_t source_find_global(const struct program_source *source, const char *symbol);

/* The kernel that a compiler's log complains of first, or null if it names none. */
const struct accc_kernel *source_blame(const struct accc_module *module, const char *log);

#endif
