/* The plan: every decision about a unit's directives, made before anything is printed. The targets and -Minfo read
 * only this. lower.c lists the passes that fill it. */
#ifndef LOWERING_PLAN_H
#define LOWERING_PLAN_H

#include "lowering/analysis/effects.h"
#include "lowering/hardware.h"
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

/* What runs the iterations that whole strips leave. */
enum row_rest {
    REST_NONE,
    REST_SCALAR,
    REST_MASKED, /* strips of one register, with the lanes beyond the row's end masked off */
    REST_ONLY    /* there are only masked strips, of the full width */
};

/* How a thread runs consecutive iterations of a group's innermost loop. A strip is one iteration for each lane. */
struct row_plan {
    int unit, lanes; /* in a register and in a strip; 0 if there is no vector code */
    enum row_rest rest;
    /* 0, or the iterations in a multiple of which a gang's share should start. If `is_balanced`, there are more gangs
     * than threads, so some may go without. */
    int grain;
    bool is_balanced;
    bool is_left_to_host; /* the host compiler is asked to vectorise the plain loop */
    /* The vector code advances `next` towards `end`. Both count iterations, from the index `first` by `step`. */
    struct stmt *code;
    struct variable *next, *end, *first, *step;
    bool is_complete;      /* it leaves no iteration to the plain loop */
    variable_list globals; /* that it names for routines, and that no other variable may hide */
    int64_t native_step;   /* if not 0, the plain loop runs on its own index, by this step */
    /* If the loop `prefetches`: the iterations between a plain loop's requests; and how many must be left, if the row's
     * length decides. */
    int run, prefetches_above;
};

/* Every STMT_FOR in device code has one. */
struct loop_plan {
    const struct directive *directive; /* null if the loop has none */
    bool is_collapsed;                 /* an inner loop of the directive's collapse or tile */
    bool is_inlined;                   /* it is a callee's */
    bool keeps_sums;                   /* that is a `routine seq`, so its floating-point operations keep their order */
    reduction_list reductions;
    bool is_parallel; /* its iterations may run in any order. It then declares its index */
    bool is_guarded;  /* that is so only when the kernel's guard holds */
    /* It would be parallel too if each iteration made the loads that come before it in the loop around it. */
    bool covers_preceding_loads;
    variable_list guessed; /* private copies that only the user's word shows to be unshared */
    string_list remarks;   /* why or why not, for -Minfo */
    const char *advice;    /* null, or how a sequential loop could be rewritten to be parallel */
    bool is_fallback;      /* it is in a nest that accc has rewritten, and runs only if the new code's test fails */

    /* The schedule, in each device's own copy of the code. A group of tightly nested loops is shared out as one, and
     * its outermost loop speaks for it. */
    int depth;                  /* loops in the group; 0 in the inner ones and in sequential ones */
    int gang_dimension;         /* 1 to 3 if gangs share the iterations; else 0 */
    bool uses_lanes;            /* work-items share them, or SIMD lanes those of the group's innermost loop */
    struct expr *chunk;         /* gang(static:) */
    variable_list accumulators; /* of which each lane needs its own */
    bool is_unrolled;           /* completely, so that arrays that it indexes can be registers */
    int unroll_factor;          /* for the device's compiler, or 0 */
    struct row_plan row;        /* SIMD lanes: of a group's innermost loop */
    /* It asks for the arrays that it steps through, ahead of their use. Its body is then two statements: an `if` around
     * the calls for one iteration, and the rest. If the condition is a constant, the row's length decides. */
    bool prefetches;
    /* Only the user's word says that its iterations are independent, and one thread could run them all the same, since
     * they belong to one gang or use its arrays. Programs rely on that. */
    bool may_meet;
    bool needs_gang_order; /* a routine's gang loop, whose iterations may meet in an array of the calling gang's */
    bool streams;          /* its STMT_STREAMs store neighbouring elements */
    /* Null, or a `long` variable declared before the group. It holds the trip count, or 0 if a loop around this one has
     * no iterations. Whatever changes the loop's header resets it. */
    struct expr *trips;
    struct expr *piece_trips; /* null, or roughly those of one piece, if gangs share it in pieces */
    bool counts_pieces;       /* it is the outermost loop of such a nest, and is not the user's */
    /* Its gangs are teams that are fitted to the data. Its body then starts by declaring how long its lanes' loop is.
     */
    bool fits_teams;
    bool has_like_teams;        /* all its iterations come to the same barriers */
    bool joins_rows;            /* its two innermost loops are one dimension of a grid */
    bool is_window;             /* it seems to visit the few neighbours of an outer loop's element */
    int usual_trips;            /* where its bounds do not show that; or 0 */
    const char *transformation; /* what was done to it for speed, for -Minfo; or null */
};

struct atomic_plan {
    enum clause_kind kind; /* read, write, update or capture; the statement's `value` is its `if` clause */
    size_t offset;
    bool is_private; /* only one thread can reach the location, but its SIMD lanes may meet there */
};

/* ---- Variables ---- */

enum space {
    SPACE_AUTOMATIC,
    SPACE_PROVIDED, /* the target declares it, under this name */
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
    struct expr *bytes;         /* null, or its size, for SIMD lanes that need a copy each */
    enum operator_kind reduces; /* an accumulator's operator */
    bool is_per_lane;           /* lanes must not share it */
};

/* ---- Kernels ---- */

typedef LIST(const struct mapping *) mapping_list;

/* How the launch finds a pointer's data: struct accc_pointer's fields, for the host to evaluate. */
struct lookup {
    struct expr *base;
    struct expr *inside, *bytes; /* may be null */
    mapping_list sections;       /* of `base`, for when those two give no bytes */
    struct expr *whole_bytes;    /* null, or the object's size, for when no section applies */
};

struct parameter {
    const char *name;
    unsigned kind;             /* ACCC_PARAMETER_ */
    struct variable *variable; /* as the kernel knows it */
    struct expr *value;        /* on the host: the value, or the pointer */
    struct lookup lookup;      /* its base is `value`, or another pointer into the same array */
    /* Null, or one that the kernel subtracts from it or compares with it. */
    const struct parameter *partner;
    unsigned flags;   /* as in struct accc_parameter */
    bool moves_bound; /* of the outer loop, for a slice; it is 0 for the whole loop */
};

/* The most iterations of a nest for which gangs keep partial results. */
enum { MOST_SPREAD_ROWS = 64 };

/* The reductions of an inner loop that gangs share in pieces. steps/spread.c leaves empty blocks for the `reductions`
 * pass to fill. */
struct pieces {
    struct expr *halvings;     /* there are 2 to this power */
    struct expr *rows, *row;   /* the nest's iterations, and which of them this is */
    struct stmt *whole_loop;   /* a copy from before it was cut */
    reduction_list reductions; /* its own, of scalars that the nest's body declares */
    /* With several pieces, these run before the nest, before and after a piece, and in `finish` in the loop's place.
     * For work-groups, `start` runs before the nest's copy in `finish` instead. */
    struct stmt *start, *reset, *save, *combine;
};

/* How a nest is laid over work-items. */
enum layout_kind {
    LAYOUT_GRID,      /* a work-item takes an iteration */
    LAYOUT_FETCHING,  /* and its loops ask for memory early, since too few others run while it waits */
    LAYOUT_DEFERRING, /* or it adds up its atomic updates with its work-group's */
    LAYOUT_TEAMS,     /* a gang takes an iteration, and its lanes share the loops in the body */
    LAYOUT_PIECES,    /* several such gangs take an iteration */
    LAYOUT_RELAY,     /* a gang takes a few iterations, and its lanes compute the terms of their sequential loops */
    LAYOUT_COUNT
};

/* A kernel as one kind of device runs it. Lowering adds one thing to C: an array may be assigned. */
struct schedule {
    struct hardware hardware;
    /* Null, or another version for the same device. libacc chooses one at each launch. */
    struct schedule *next;
    enum layout_kind layout;
    bool is_apart;         /* it takes the kernel's `arrays` not to overlap */
    bool restricts_stores; /* and the device's compiler may be told so of those that it changes too */
    string_list steps;     /* one short line for each decision, for -dump=schedule */
    struct stmt *body;     /* run by every gang */
    /* Null, or run by one gang after all the others. In `body`, `__acc_partial` points to the gang's partial results;
     * here, `__acc_partials` points to `__acc_count` of them, `__acc_stride` bytes apart. */
    struct stmt *finish;
    struct pieces *pieces; /* or null */
    unsigned flags;        /* ACCC_KERNEL_ */
    bool has_gangs;
    bool lacks_host_branches; /* see schedule/host_branches.h */
    /* OpenCL: the first group of loops is spread over all work-items, in so many dimensions. If it is 0, a
     * work-group's lanes run the code outside their loops in step. */
    int grid_rank;
    int row_lanes;           /* the work-items that a work-group should have along the innermost loop, or 0 */
    bool has_exact_trips;    /* the grid's `trips` are no mere estimates */
    stmt_list unrolled;      /* loops that were written out, for -Minfo */
    variable_list shared;    /* declared once for a gang's lanes */
    bool has_register_tiles; /* CPU: arrays of a few vectors each, which should be registers */
    bool fits_two_groups; /* GPU: its compiler should use so few registers that two work-groups run on a unit at once */
    bool stages;          /* OpenCL: `shared` holds windows on arrays, and `vector_length` is set */
    bool wants_widest_vectors, is_lightly_optimized; /* for the host compiler */
    bool is_of_routine;                              /* it has only `hardware` and `body` */
    stmt_list host_values; /* declare, on the host, those of its constants that the next fields use */
    /* On the host, for struct accc_shape; null where unknown or unset. */
    struct expr *gangs[3], *workers, *vector_length, *trips[3], *work;
    struct expr *partial_bytes, *gang_bytes, *lane_bytes;
    /* Null, or the first two `trips` as the body would compute them, where its loops no longer show them. */
    struct expr *extents[2];
};

typedef LIST(struct schedule *) schedule_list;

enum kernel_form {
    KERNEL_NEST,      /* one parallel loop nest, perhaps after some declarations */
    KERNEL_REDUNDANT, /* any code, run by every gang */
    KERNEL_ONE_GANG   /* any code, whose parallel loops use only lanes */
};

/* Code round the step that combines the gangs' results. It repeats in order those reductions whose results show that
 * the order mattered. */
struct recheck {
    struct stmt *before, *after; /* both null, or both blocks */
};

/* The elements of an array that a kernel surely touches. */
struct touched_range {
    const struct variable *variable;
    struct expr *lower, *length;
};

struct kernel {
    struct region *region;
    const char *name; /* unique in the unit */
    size_t offset;
    enum kernel_form form;
    struct stmt *body;
    reduction_list reductions; /* over the whole of it */
    struct recheck recheck;
    /* If the host finds `guard` false, `fallback` runs instead. */
    struct expr *guard;
    struct kernel *fallback;
    bool is_fallback;
    bool is_alternative;          /* on OpenCL, to a loop on the host that would launch small nests */
    variable_list results;        /* variables that the host holds, and must get back */
    variable_list fetched;        /* scalars of which the host needs the device's value, for the guard or for a size */
    struct kernel_counts *counts; /* for profiling tools */
    /* The pointers and objects through which it reaches all its memory; or none, if it has other ways. With
     * `tests_arrays`, only libacc can tell whether they overlap. */
    variable_list arrays;
    bool tests_arrays;
    LIST(struct touched_range) touched; /* of arrays of which clauses name sections */
    LIST(struct parameter *) parameters;
    struct schedule *schedules[DEVICE_KIND_COUNT]; /* the CPU's is always there */
    struct slicing *slicing;                       /* null unless both kinds of device are targets */
    struct fusion *fusion;                         /* null unless it may run together with its neighbours */
};

#define FOR_EACH_SCHEDULE(name, kernel)                                    \
    for (size_t name##_at = 0; name##_at < DEVICE_KIND_COUNT; name##_at++) \
        for (struct schedule *name = (kernel)->schedules[name##_at]; (name); (name) = (name)->next)

/* ---- Constructs in host code ---- */

/* The part of an object, or of a pointer's target, that a construct may use. */
struct inferred_range {
    struct expr *lower, *length, *stride;
    struct expr *assumption; /* null, or a condition without which the range means nothing */
    variable_list doubted;   /* scalars in it whose values on the device may not be the host's */
    unsigned grain;          /* as in struct accc_map */
    bool rests_on_memory;    /* it holds only if no pointer changes the integers in the region's `in_memory` */
    bool is_least;           /* it is only the struct that a pointer leads to, and the code may reach more */
};

struct pointer_run {
    uint64_t offset, count, stride;
    bool is_followed;
};

/* As struct accc_layout. It has no runs if there is none. */
struct layout {
    uint64_t element_bytes;
    LIST(struct pointer_run) runs;
    bool is_assigned;
};

struct mapping {
    const struct clause_item *item;
    struct construct *construct;
    int number; /* its place among the construct's */
    enum clause_kind clause;
    unsigned flags; /* ACCC_MAP_ */
    bool is_implicit;
    bool may_attach;       /* the runtime needs the pointer's own address */
    bool is_inside_target; /* a member or row of what its pointer leads to, with no other pointer on the way */
    const struct inferred_range *inferred; /* or null. It is the map's one dimension, and the item has no ranges */
    struct layout layout;
    const struct deep_type *deep; /* null unless its elements are deep-copied: see directives/deep.h */
};

/* A directive that the host executes. */
struct construct {
    int number;
    const struct directive *directive;
    struct stmt *stmt; /* null at file scope, as `function` is */
    struct function *function;
    const struct construct *outer; /* the nearest data construct or declare directive whose clauses are visible */
    const struct stmt *host_loop;  /* the outermost loop around it inside `outer`, or null */
    const struct effects *effects; /* of the code that its clauses cover, once asked for */
    LIST(struct mapping *) mappings;
    struct map *mappings_by_variable;
    struct region *region; /* compute constructs only */
};

struct remark {
    size_t offset;
    const char *text;
};

/* A pointer that is taken to lead into an array, and a scalar that it could point to all the same. */
struct doubtful_pointer {
    struct variable *pointer; /* null if the host cannot compare it, and must assume the worst */
    struct variable *scalar;
};

struct region {
    struct construct *construct;
    struct stmt *body; /* at first the construct's code; in the end what the host runs, with STMT_LAUNCH nodes */
    LIST(struct kernel *) kernels;
    reduction_list reductions; /* the construct's own */
    stmt_list bounds;          /* declares those of its own sections, and its firstprivate parts, first on the host */
    struct effects effects;    /* of its code as written */
    variable_list outer;       /* declared outside it */
    variable_list copied;      /* scalars with no clause that are results or callees', so not firstprivate */
    variable_list
        device_pointers;       /* outer pointers that are changed or read other than by name, and so stay in memory */
    variable_list in_memory;   /* outer numbers that are unlikely to be reached through a pointer, but may be */
    variable_list overwritten; /* outer scalars that a store through a pointer may change */
    variable_list on_host;     /* what the host holds while it runs the code between kernels */
    variable_list shadows;     /* of those, the outer scalars: the host works on copies */
    /* Of the shadows, those that the device may have, and those that the host stores at the end. */
    variable_list fetched_shadows, returned_shadows;
    struct variable *handle;                         /* the host's struct accc_region, if a guard names it */
    LIST(struct doubtful_pointer) doubtful_pointers; /* the host compares these as it enters */
    /* If there are any: the same code as one sequential kernel, which keeps those scalars in memory. It runs instead
     * when a pair is equal, and has a construct of its own. */
    struct region *twin;
    bool is_twin;
    unsigned positions;            /* that its code asks for: see regions/positions.h */
    bool calls_unseen_in_sequence; /* a routine whose body is elsewhere, outside the loops that are marked parallel */
    bool is_synchronous;           /* in spite of its async clause */
    LIST(const struct directive *) caches; /* its cache directives */
    LIST(struct remark) remarks;
};

/* ---- Routines ---- */

struct routine_plan {
    bool is_gang;         /* has loops that gangs share, or calls a routine that does */
    bool is_gang_safe;    /* and changes memory nowhere else, so that any number of gangs gives one result */
    bool is_called;       /* from a compute construct of this unit, however indirectly */
    bool is_rewritten;    /* the CPU needs a body other than the one written */
    bool always_returns;  /* on the main device, it never stops the program */
    unsigned instruction; /* 0, or the enum instruction that a call of it stands for */
    struct stmt *bodies[DEVICE_KIND_COUNT]; /* null if it cannot run on a device */
    bool is_examined;                       /* for inlining */
    const struct callee *callee;            /* null unless it may be inlined */
    struct stmt *unscheduled;               /* what those were made from */
    /* See schedule/lane_routines.h. A lane version is a routine of its own, with a body for one device at most. */
    struct function *lane_version;   /* null unless lanes share some of its loops */
    const char *why_one_lane;        /* null, or why they share none of its parallel loops, for -Minfo */
    const struct function *original; /* of a lane version; else null */
    uint64_t frame_bytes;            /* of local memory, for the variables that a lane version's lanes share */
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
    struct waits *waits;       /* where the host waits for the device */
    stmt_list host_atomics;    /* atomic constructs outside regions */
    function_list routines;    /* those with a body here */
    struct map *lane_versions; /* of other files' routines, by function */
    LIST(struct hoisted_static) statics;
    LIST(struct deep_type *) deep_types;
    variable_list in_data_clauses; /* scalars that some directive maps */
    /* What the directives other than compute constructs name; and of that, what they may read on the device. */
    variable_list kept_on_device, read_on_device;
    variable_list async_results; /* scalars that an async region may still be writing */
    /* A step that splitting uses: a new nest that does the work of two neighbours, or null. */
    struct stmt *(*fuse_nests)(struct plan *, struct region *, const struct stmt *first, const struct stmt *second);
    int kernel_count;
    uint64_t draws; /* the state of -steps=random, which starts afresh from each function's name */
    int inlining_depth;
    bool has_untyped_copies; /* vector code does a memcpy or memset by types that the memory need not have */
    int label_count;         /* in vector code */
    struct device_code *device_code;
    bool needs_other_target;     /* the main device cannot run the unit, which must be lowered again without that one */
    struct map *outlines;        /* of functions as they were written, by function */
    struct map *read_by_regions; /* whether any region reads a value from before it, by function and variable */
};

/* Returns false after any error. */
bool plan_make(struct plan *plan);

bool plan_targets_opencl(const struct plan *plan);
/* The device that is a target beside the host's processor, or else that processor. Code is made for both. */
enum device_kind plan_main_device(const struct plan *plan);
/* Whether some target has memory of its own. */
bool plan_moves_data(const struct plan *plan);
/* Null unless the variable is a static one of device code. */
const struct hoisted_static *plan_static(const struct plan *plan, const struct variable *variable);
int plan_line(const struct plan *plan, size_t offset);

#endif
