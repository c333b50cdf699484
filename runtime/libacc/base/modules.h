/* The list of modules. A module is an object file compiled by accc, which registers itself with libacc when it is
 * loaded. This list is how a kernel finds the routines and globals that other modules define. Modules may be added and
 * removed at any time, by dlopen and dlclose. */
#ifndef LIBACC_BASE_MODULES_H
#define LIBACC_BASE_MODULES_H

#include "accc_abi.h"

#include <stdbool.h>
#include <stddef.h>

struct needed_routine {
    const struct accc_routine *routine; /* has OpenCL source, and its module was built for OpenCL */
    const struct accc_module *module;
};

/* A routine to which function pointers of one type may lead. The entries of each type start with one that has no
 * routine, so a type with no targets is listed too. */
struct pointer_target {
    const char *call_symbol;
    const struct accc_routine *routine;
};

/* The routines and globals that some kernels use, directly or through other routines. Each is listed once. Initialise
 * it with zeros. */
struct needs {
    struct needed_routine *routines; /* callees come before their callers */
    size_t routine_count, routine_capacity;
    /* If several modules list one global, its entry here has the largest of their sizes and the union of their
     * flags. */
    struct accc_global *globals;
    size_t global_count, global_capacity;
    struct pointer_target *targets;
    size_t target_count, target_capacity;
    unsigned pointer_use; /* the union over all the routines, with or without OpenCL source */
    /* The name, as the user wrote it, of a routine that no module defines for OpenCL; or null. */
    const char *missing;
};

/* Adds the routines and globals named in `symbols`, and everything that those routines use. The list ends with a null
 * pointer, and may itself be null. */
void modules_add_needs(struct needs *needs, const char *const *symbols);
void modules_free_needs(struct needs *needs);

/* The module at an index, in order of registration, or null past the last. */
const struct accc_module *modules_at(size_t index);

/* A number that changes whenever a module is registered or unregistered. It tells callers that a saved result may be
 * out of date: a routine that was missing may now be there. */
unsigned modules_generation(void);

struct module_targets {
    /* The targets shared by all modules with kernels; if there is no such module, the link line's, or 0. */
    unsigned common;
    unsigned any;     /* the targets that at least one module was built for */
    bool are_at_odds; /* there are modules with kernels, and they have no target in common */
};
struct module_targets modules_targets(void);

void modules_add(struct accc_module *module);
void modules_remove(struct accc_module *module);
void modules_set_link_targets(unsigned targets);

/* Held across fork, so that the child does not inherit a list that another thread was changing. */
void modules_lock(void);
void modules_unlock(void);

#endif
