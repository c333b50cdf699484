/* A list of the unit's kernels, routines and globals, with the symbols that each one needs. The object file passes this
 * list to the runtime, which uses it to link device code from several files. */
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
    const struct schedule *schedule; /* for a kernel, which of its versions this is */
    unsigned flags;                  /* the ACCC_KERNEL_ flags that are decided during printing */
    unsigned pointer_use;
    /* For a routine that may be called through a pointer, the symbol that such calls need; else null. */
    const char *call_symbol;
    LIST(struct device_function *) callees;
    /* For a routine: its number of calls in this file, and its size with callees inlined. */
    size_t call_count, inlined_size;
    bool is_kept_as_call; /* the device's compiler should not inline it */
    /* A static routine that device code can reach only if the host gives it a pointer to it. If the device cannot run
     * it, it is left out instead of being an error. */
    bool is_optional, is_left_out;
    bool is_recursive; /* set on at least one routine of every cycle of calls */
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

/* Lists the kernels, the routines that other files may call, and everything that these need. The `source` fields are
 * left for the target to fill in. */
struct device_code *device_code_collect(struct plan *plan);

/* The name of one version of a kernel. The first version has the kernel's own name, and the host's launch code uses
 * that name for all versions. */
const char *device_version_name(struct arena *arena, const struct kernel *kernel, const struct schedule *schedule);
bool device_is_first_version(const struct device_function *function);
const char *device_routine_symbol(const struct device_code *code, const struct function *function);
/* The field of acc_globals that holds the function's address on the host. */
const char *device_address_symbol(const struct device_code *code, const struct function *function);
/* The symbol that a call through a function pointer needs. It stands for all the program's routines of that type. */
const char *device_call_symbol(struct arena *arena, const struct expr *call);
const char *device_global_symbol(const struct device_code *code, const struct variable *variable);

#endif
