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
    const struct schedule *schedule; /* of a kernel: the version that this is */
    unsigned flags;                  /* the ACCC_KERNEL_ ones that printing decides */
    unsigned pointer_use;
    const char *
        call_symbol; /* of a routine that a pointer may lead to: the symbol of calls through such pointers; else null */
    LIST(struct device_function *) callees;
    size_t call_count, inlined_size; /* of a routine: its calls in this file, and its size with its callees inlined */
    bool is_kept_as_call;            /* the device's compiler should not inline it */
    bool is_recursive;               /* set on at least one routine of every cycle of calls */
    enum { VISIT_NONE, VISIT_UNDER_WAY, VISIT_DONE } visit;
};

struct device_global {
    const char *symbol;
    const struct variable *variable;
    unsigned flags; /* ACCC_GLOBAL_ */
    struct layout layout;
    const struct deep_type *deep; /* or null */
};

struct device_code {
    struct plan *plan;
    uint64_t module_hash;
    const char *declarations;
    LIST(struct device_function *) kernels; /* region by region, and then version by version */
    LIST(struct device_function *) routines;
    LIST(struct device_global *) globals;
    function_list addressed; /* functions whose host addresses OpenCL code needs */
    struct map *known;       /* the routines by function, and the globals by variable */
};

/* Lists the kernels and all that they, and the routines that other files may call, need. Leaves out the sources. */
struct device_code *device_code_collect(struct plan *plan);

/* The first version has the kernel's own name, and stands for all of them where the host launches it. */
const char *device_version_name(struct arena *arena, const struct kernel *kernel, const struct schedule *schedule);
bool device_is_first_version(const struct device_function *function);
const char *device_routine_symbol(const struct device_code *code, const struct function *function);
/* The field of acc_globals that holds the function's address on the host. */
const char *device_address_symbol(const struct device_code *code, const struct function *function);
/* What a call through a pointer needs. It stands for all the program's routines of that type. */
const char *device_call_symbol(struct arena *arena, const struct expr *call);
const char *device_global_symbol(const struct device_code *code, const struct variable *variable);

#endif
