/* The registered object files, and the routines and globals that their kernels find in each other. Modules come and go
 * at any time, through dlopen and dlclose. */
#ifndef LIBACC_BASE_MODULES_H
#define LIBACC_BASE_MODULES_H

#include "accc_abi.h"

#include <stdbool.h>
#include <stddef.h>

struct needed_routine {
    const struct accc_routine *routine; /* its source is not null, in a module built for OpenCL */
    const struct accc_module *module;
};

/* A routine that calls through pointers of one type may reach. Each such type also has an entry with no routine. */
struct pointer_target {
    const char *call_symbol;
    const struct accc_routine *routine;
};

/* What some kernels use, however indirectly, each thing once. Starts zeroed. */
struct needs {
    struct needed_routine *routines; /* callees come before their callers */
    size_t routine_count, routine_capacity;
    /* Merged over the modules that list each: the largest size, and all their flags. */
    struct accc_global *globals;
    size_t global_count, global_capacity;
    struct pointer_target *targets;
    size_t target_count, target_capacity;
    unsigned pointer_use; /* of all the routines, whatever their targets */
    /* The name, as the user wrote it, of a routine that no module defines for OpenCL; or null. */
    const char *missing;
};

/* Adds what a null-terminated list of symbols, which may itself be null, leads to. */
void modules_add_needs(struct needs *needs, const char *const *symbols);
void modules_free_needs(struct needs *needs);

/* The registered modules, in order, and then null. */
const struct accc_module *modules_at(size_t index);

/* Changes whenever a module is registered or unregistered: a routine that was missing may now be there. */
unsigned modules_generation(void);

struct module_targets {
    unsigned common;  /* that every module with kernels was built for; the link line's, or 0, if there is none */
    unsigned any;     /* that some module was built for */
    bool are_at_odds; /* there are modules with kernels, and they have no target in common */
};
struct module_targets modules_targets(void);

void modules_add(struct accc_module *module);
void modules_remove(struct accc_module *module);
void modules_set_link_targets(unsigned targets);

/* Around fork, so that the child does not inherit a list that is half changed. */
void modules_lock(void);
void modules_unlock(void);

#endif
