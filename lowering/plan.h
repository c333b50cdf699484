/* The plan: every decision about a unit's directives, made before anything is printed. The targets and -Minfo read
 * only this. lower.c lists the passes that fill it. */
#ifndef LOWERING_PLAN_H
#define LOWERING_PLAN_H

#include "lowering/options.h"

/* ---- Loops ---- */

/* An object that a private or reduction clause names: `base`, or with bounds `base[lower:length]`. */
struct section {
    struct expr *base, *lower, *length;
};

struct reduction {
    enum operator_kind op;
    struct section section;
    const char *text;
    bool is_implicit;
};
typedef LIST(struct reduction) reduction_list;

/* Every STMT_FOR in device code has one. */
struct loop_plan {
    const struct directive *directive; /* null if the loop has none */
    bool is_collapsed;                 /* an inner loop of the directive's collapse or tile */
    reduction_list reductions;
    bool is_parallel;    /* its iterations may run in any order. It then declares its index */
    string_list remarks; /* why or why not, for -Minfo */

    /* The schedule, in each device's own copy of the code. */
    int gang_dimension; /* 1 to 3 if gangs share the iterations; else 0 */
    bool uses_lanes;    /* work-items or SIMD lanes share them */
    int depth;          /* this many tightly nested loops are shared out as one; 0 in the inner ones */
    struct expr *chunk; /* gang(static:) */
    variable_list accumulators; /* each lane has its own, and they are combined when the loop ends */
    int jam;                    /* neighbouring iterations that one thread runs side by side; else 0 */
};

struct atomic_plan {
    enum clause_kind kind; /* read, write, update or capture; the statement's `value` is its `if` clause */
    size_t offset;
};

/* ---- Variables ---- */

enum space {
    SPACE_AUTOMATIC,
    SPACE_ARGUMENT, /* a pointer to mapped memory that never changes */
    /* The rest are pointers whose declaration provides what they point to. */
    SPACE_GANG_LOCAL,   /* OpenCL's local memory */
    SPACE_GANG_SCRATCH, /* at `offset` in the launch's scratch memory */
    SPACE_LANE_SCRATCH,
    SPACE_HEAP
};

/* Only variables that lowering made have one. */
struct region_storage {
    enum space space;
    const struct type *object; /* what is provided */
    struct expr *offset;
    /* An accumulator starts as this operator's identity, element by element. */
    enum operator_kind reduces;
    bool is_per_lane; /* an accumulator that lanes must not share */
};

/* ---- Kernels ---- */

struct parameter {
    const char *name;
    unsigned kind;             /* ACCC_PARAMETER_ */
    struct variable *variable; /* as the kernel knows it */
    struct expr *value;        /* on the host: the value, or the pointer */
    const struct mapping *mapping; /* the section through which to look the pointer up, or null */
    struct expr *inside, *bytes;   /* or, without one, those fields of struct accc_pointer; may be null */
};

/* A reduction across gangs: each leaves its accumulator at `offset` in its partial results. */
struct gang_reduction {
    enum operator_kind op;
    struct expr *accumulator, *target; /* lvalues of one type */
    struct expr *offset;
};

/* A kernel as one kind of device runs it. Lowering adds two things to C: an array may be assigned, and `x op= y`
 * with no computation type combines x with an accumulator, element by element, for any reduction operator. */
struct schedule {
    struct stmt *body; /* run by every gang */
    unsigned flags;    /* ACCC_KERNEL_ */
    bool has_gangs;
    /* OpenCL: the nest that is spread over all work-items, each of which also runs the code before it. Without one,
     * a work-group's lanes run the code outside their loops in step, and one of them makes its stores. */
    struct stmt *grid;
    LIST(struct gang_reduction) reductions;
    /* On the host, for struct accc_shape; null where unknown or unset. */
    struct expr *gangs[3], *workers, *vector_length, *trips[3], *work;
    struct expr *partial_bytes, *gang_bytes, *lane_bytes;
};

enum kernel_form {
    KERNEL_NEST,      /* one parallel loop nest */
    KERNEL_REDUNDANT, /* any code, run by every gang */
    KERNEL_ONE_GANG,  /* any code, whose parallel loops use only lanes */
    KERNEL_SERIAL
};

struct kernel {
    struct region *region;
    const char *name; /* unique in the unit */
    size_t offset;
    enum kernel_form form;
    struct stmt *body;
    /* If the host finds `guard` false, `fallback` runs instead. */
    struct expr *guard;
    struct kernel *fallback;
    bool is_fallback;
    variable_list fetched; /* scalars of which the host needs the device's value, for the guard or for a size */
    LIST(struct parameter *) parameters;
    struct schedule *schedules[DEVICE_KIND_COUNT]; /* the CPU's is always there */
};

/* ---- Constructs in host code ---- */

struct mapping {
    const struct clause_item *item;
    const struct construct *construct;
    int number;              /* its place among the construct's */
    enum clause_kind clause;
    unsigned flags;          /* ACCC_MAP_ */
    bool is_implicit;
};

/* A directive that the host executes. */
struct construct {
    int number;
    const struct directive *directive;
    struct stmt *stmt;         /* null at file scope, as `function` is */
    struct function *function;
    const struct construct *outer; /* the nearest data construct or declare directive whose clauses are visible */
    bool in_host_loop;
    LIST(struct mapping *) mappings;
    struct region *region; /* compute constructs only */
};

/* A scalar from outside a region, of which the host keeps its own copy while it runs the code between kernels. */
struct shadow {
    struct variable *variable;
    bool is_shared;  /* its value may be on the device */
    bool is_written;
};

struct region {
    struct construct *construct;
    struct stmt *body; /* at first the construct's code; in the end what the host runs, with STMT_LAUNCH nodes */
    LIST(struct kernel *) kernels;
    reduction_list reductions; /* the construct's own */
    variable_list copied;      /* scalars with no clause that are reduction results, so not firstprivate */
    variable_list declared;    /* declared inside it */
    variable_list on_host;     /* every variable that the host holds for it: shadows, and those it declares */
    variable_list from_device; /* of those, pointers that kernels set */
    LIST(struct shadow) shadows;
    string_list remarks;
};

/* ---- Routines ---- */

struct routine_plan {
    bool is_gang;       /* has loops that gangs share, or calls a routine that does */
    bool is_gang_safe;  /* and changes memory nowhere else, so that any number of gangs gives one result */
    bool is_called;     /* from a compute construct of this unit, however indirectly */
    bool is_rewritten;  /* the CPU needs a body other than the one written */
    struct stmt *bodies[DEVICE_KIND_COUNT];
};

/* A static variable declared in device code, which moves to file scope. */
struct hoisted_static {
    struct variable *variable;
    struct expr *value;
};

struct plan {
    struct arena *arena;
    const struct unit *unit;
    const struct compile_options *options;
    struct diagnostics *diagnostics;
    struct analysis *analysis;
    LIST(struct construct *) constructs; /* outer ones first */
    LIST(struct region *) regions;
    stmt_list host_atomics; /* atomic constructs outside regions */
    function_list routines; /* those with a body here */
    LIST(struct hoisted_static) statics;
};

/* Returns false after any error. */
bool plan_make(struct plan *plan);

bool plan_targets_opencl(const struct plan *plan);
/* Whether some target has memory of its own. */
bool plan_moves_data(const struct plan *plan);

#endif
