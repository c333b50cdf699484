/* What a module tells the runtime about its device code, so that code from several modules can be put together. */
#ifndef LOWERING_DEVICE_CODE_H
#define LOWERING_DEVICE_CODE_H

#include "lowering/plan.h"

/* A kernel or a routine. */
struct device_function {
    const char *symbol;
    const char *source; /* OpenCL C; null without that target, or for a routine that is defined elsewhere */
    string_list needs;  /* symbols of the routines and globals that it uses directly */
    const struct stmt *body;
    const struct function *routine;
    const struct kernel *kernel;
    unsigned flags; /* the ACCC_KERNEL_ ones that printing decides */
    unsigned pointer_use;
};

struct device_global {
    const char *symbol;
    const struct variable *variable;
    unsigned flags; /* ACCC_GLOBAL_ */
    struct layout layout;
};

struct device_code {
    struct plan *plan;
    uint64_t module_hash;
    const char *declarations;
    LIST(struct device_function *) kernels; /* region by region */
    LIST(struct device_function *) routines;
    LIST(struct device_global *) globals;
};

/* Lists the kernels and all that they, and the routines that other files may call, need. Leaves out the sources. */
struct device_code *device_code_collect(struct plan *plan);

const char *device_routine_symbol(const struct device_code *code, const struct function *function);
const char *device_global_symbol(const struct device_code *code, const struct variable *variable);

#endif
