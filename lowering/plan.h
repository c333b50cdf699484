/* The plan records every decision about the directives of a translation unit: what data each construct maps, which
 * loops are parallel, what the kernels are, and how each device runs them.
 *
 * The passes listed in lower.c fill it in before any code is printed. The targets and -Minfo read only the plan, so the
 * report cannot disagree with the generated code.
 *
 * A "region" is the code of one compute construct, and is divided into kernels. A "gang" is a CPU thread or a
 * work-group, and its "lanes" are SIMD lanes or work-items. */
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

/* How a vectorised loop runs its remainder: the iterations that do not fill a whole strip. */
enum row_rest {
    REST_NONE,
    REST_SCALAR,
    REST_MASKED, /* strips of one register, with the lanes beyond the row's end masked off */
    REST_ONLY    /* there are only masked strips, of the full width */
};

/* How a CPU thread runs a row, which is a range of consecutive iterations of a group's innermost loop. Vector code runs
 * the row in strips. A strip is one iteration for each SIMD lane, and may take several registers. */
struct row_plan {
    int unit, lanes; /* lanes in one register, and in one strip; 0 if there is no vector code */
    enum row_rest rest;
    /* If not 0, each gang's share of the iterations should start at a multiple of `grain`. With `is_balanced` there are
     * more gangs than threads, so some gangs may get no iterations. */
    int grain;
    bool is_balanced;
    bool is_left_to_host; /* the host compiler is asked to vectorise the plain loop */
    /* The vector code advances `next` towards `end`. Both count iterations, from the index `first` by `step`. */
    struct stmt *code;
    struct variable *next, *end, *first, *step;
    bool is_complete; /* the vector code runs every iteration, and leaves none to the scalar loop */
    /* Globals that the vector code names on behalf of routines; no other variable may hide them. */
    variable_list globals;
    int64_t native_step; /* if not 0, the scalar loop counts with its own index, by this step */
    /* For a loop with `prefetches`. `run` is the number of iterations between the scalar loop's prefetches. If the
     * row's length decides whether to prefetch, `prefetches_above` is how many iterations must be left. */
    int run, prefetches_above;
};

/* The decisions about one loop. Every STMT_FOR in device code has a loop plan. */
struct loop_plan {
    const struct directive *directive; /* null if the loop has none */
    bool is_collapsed;                 /* an inner loop of the directive's collapse or tile */
    bool is_inlined;                   /* the loop comes from an inlined callee */
    bool keeps_sums; /* that callee is a `routine seq`, so floating-point sums may not be reassociated */
    reduction_list reductions;
    bool is_parallel; /* the iterations may run in any order; such a loop declares its own index */
    bool is_guarded;  /* it is parallel only when the kernel's run-time test, its `guard`, holds */
    /* The loop would still be parallel if each iteration also made the loads that precede it in the enclosing loop. */
    bool covers_preceding_loads;
    variable_list guessed; /* variables made private on the strength of the user's directive, without proof */
    string_list remarks;   /* why the loop is or is not parallel, for -Minfo */
    const char *advice;    /* null, or how a sequential loop could be rewritten to be parallel */
    /* The loop is in the original version of a rewritten nest, which runs only if the new code's run-time test
     * fails. */
    bool is_fallback;

    /* The remaining fields are the schedule. Each device has its own copy of the code, and so its own values. Tightly
     * nested loops that are shared out together form a group, and the outermost loop's plan holds the schedule of the
     * whole group. */
    int depth;          /* the number of loops in the group; 0 in its inner loops and in sequential loops */
    int gang_dimension; /* 1 to 3 if gangs share the iterations; else 0 */
    bool uses_lanes;    /* work-items share the group's iterations, or SIMD lanes share those of its innermost loop */
    struct expr *chunk; /* the chunk size of gang(static:) */
    variable_list accumulators; /* reduction accumulators of which each lane needs its own copy */
    bool is_unrolled;           /* fully unrolled, so that the arrays that it indexes can be kept in registers */
    int unroll_factor;          /* an unrolling hint for the device's compiler, or 0 */
    struct row_plan row;        /* the vector code; set in a group's innermost loop */
    /* The loop prefetches the arrays that it steps through. Its body is then two statements: an `if` around the
     * prefetch calls for one iteration, and the original body. If the condition is a constant, the row's length decides
     * whether to prefetch. */
    bool prefetches;
    /* The iterations may depend on each other although a directive says that they do not. They belong to one gang or
     * use one gang's arrays, so a single thread could run them all, and real programs rely on that. */
    bool may_meet;
    /* A routine's gang loop, whose iterations may touch the same elements of an array that the calling gang owns. */
    bool needs_gang_order;
    bool streams; /* its non-temporal stores (STMT_STREAM) write consecutive elements */
    /* Null, or a `long` variable declared before the group. It holds the trip count, or 0 if an enclosing loop has no
     * iterations. Any step that changes the loop's header resets this field. */
    struct expr *trips;
    struct expr *piece_trips; /* if gangs share the loop in pieces, the rough trip count of one piece; else null */
    bool counts_pieces;       /* a generated loop over those pieces, which is the outermost loop of its nest */
    /* The number of lanes in each gang (its team) is fitted to the data. The loop's body then starts with a declaration
     * of the length of the loop that the lanes share. */
    bool fits_teams;
    bool has_like_teams; /* all its iterations reach the same barriers */
    bool joins_rows;     /* the group's two innermost loops share one dimension of the grid */
    bool is_window;      /* the loop seems to visit the few neighbours of an outer loop's element, as in a stencil */
    int usual_trips;     /* a guess at the trip count, where the bounds do not show it; or 0 */
    const char *transformation; /* how the loop was optimised, for -Minfo; or null */
};

struct atomic_plan {
    enum clause_kind kind; /* read, write, update or capture; the statement's `value` is its `if` clause */
    size_t offset;
    bool is_private; /* only one thread can reach the location, though several of its SIMD lanes may */
};

/* ---- Variables ---- */

enum space {
    SPACE_AUTOMATIC,
    SPACE_PROVIDED, /* the target declares it, under this name */
    /* In the remaining spaces the variable is a pointer, and its declaration also allocates what it points to. */
    SPACE_GANG_LOCAL,   /* OpenCL's local memory */
    SPACE_GANG_SCRATCH, /* at `offset` in the launch's scratch memory */
    SPACE_LANE_SCRATCH,
    SPACE_HEAP
};

/* Where a variable is stored. Only variables that lowering created have this record. */
struct region_storage {
    enum space space;
    const struct type *object; /* the type of the object that is allocated */
    struct expr *offset;
    struct expr *bytes;         /* the object's size, if each SIMD lane needs a copy; else null */
    enum operator_kind reduces; /* an accumulator's operator */
    bool is_per_lane;           /* lanes must not share it */
};

/* ---- Kernels ---- */

typedef LIST(const struct mapping *) mapping_list;

/* How a launch finds the device data for a pointer. These are expressions for the fields of struct accc_pointer, which
 * the host evaluates. */
struct lookup {
    struct expr *base;
    struct expr *inside, *bytes; /* may be null */
    mapping_list sections; /* the sections of `base` that clauses name, used when `inside` and `bytes` give no range */
    struct expr *whole_bytes; /* null, or the object's size, for when no section applies */
};

struct parameter {
    const char *name;
    unsigned kind;             /* ACCC_PARAMETER_ */
    struct variable *variable; /* as the kernel knows it */
    struct expr *value;        /* on the host: the value, or the pointer */
    struct lookup lookup;      /* its base is `value`, or another pointer into the same array */
    /* Null, or another pointer parameter that the kernel subtracts from this one or compares with it. */
    const struct parameter *partner;
    unsigned flags; /* as in struct accc_parameter */
    /* It adjusts a bound of the outer loop to select a slice; its value is 0 when the whole loop runs. */
    bool moves_bound;
};

/* On the CPU, gangs share an inner loop in pieces only if the nest has few iterations, since each gang keeps a partial
 * result for every iteration. This is the limit. */
enum { MOST_SPREAD_ROWS = 64 };

/* An inner loop that is cut into pieces for gangs to share, and the code that combines its reductions. steps/spread.c
 * leaves empty blocks for the `reductions` pass to fill. */
struct pieces {
    struct expr *halvings;     /* the base-2 logarithm of the number of pieces */
    struct expr *rows, *row;   /* the nest's number of iterations, and the number of the current one */
    struct stmt *whole_loop;   /* a copy of the loop from before it was cut */
    reduction_list reductions; /* the loop's reductions, which are into scalars that the nest's body declares */
    /* These blocks run only when there are several pieces. `start` runs before the nest, `reset` before each piece, and
     * `save` after it. `combine` takes the loop's place in the schedule's `finish` code. On a device with work-groups,
     * `start` runs in `finish` instead, before the copy of the nest there. */
    struct stmt *start, *reset, *save, *combine;
};

/* How the iterations of a nest are assigned to work-items. */
enum layout_kind {
    LAYOUT_GRID,      /* each work-item runs one iteration */
    LAYOUT_FETCHING,  /* a grid whose inner loops load early, since too few work-items run to hide latency */
    LAYOUT_DEFERRING, /* a grid in which each work-group adds up its atomic updates before it makes them */
    LAYOUT_TEAMS,     /* each gang runs one iteration, and its lanes share the loops in the body */
    LAYOUT_PIECES,    /* like teams, but several gangs share each iteration */
    LAYOUT_RELAY,     /* each gang runs a few iterations, and its lanes compute the terms of their sequential loops */
    LAYOUT_COUNT
};

/* One version of a kernel, as one kind of device runs it. Its code is C with one extension: arrays can be assigned. */
struct schedule {
    struct hardware hardware;
    /* Null, or another version for the same device. libacc chooses one at each launch. */
    struct schedule *next;
    enum layout_kind layout;
    bool is_apart;         /* this version assumes that the kernel's `arrays` do not overlap */
    bool restricts_stores; /* the device's compiler may also be told that the arrays which it writes are `restrict` */
    string_list steps;     /* one short line for each decision, for -dump=schedule */
    struct stmt *body;     /* run by every gang */
    /* Null, or run by one gang after all the others. In `body`, `__acc_partial` points to the gang's partial results;
     * here, `__acc_partials` points to `__acc_count` of them, `__acc_stride` bytes apart. */
    struct stmt *finish;
    struct pieces *pieces; /* or null */
    unsigned flags;        /* ACCC_KERNEL_ */
    bool has_gangs;
    bool lacks_host_branches; /* see regions/host_branches.h */
    /* OpenCL: the number of dimensions of the grid of work-items over which the first group of loops is spread. If it
     * is 0 there is no grid, and a work-group's lanes all run the code outside their loops in step. */
    int grid_rank;
    int row_lanes;           /* the work-items that a work-group should have along the innermost loop, or 0 */
    bool has_exact_trips;    /* the grid's `trips` are exact, and not estimates */
    stmt_list unrolled;      /* loops that accc has unrolled, for -Minfo */
    variable_list shared;    /* variables that all the lanes of a gang share */
    bool has_register_tiles; /* CPU: the code has arrays of a few vectors each, which should stay in registers */
    bool fits_two_groups;    /* GPU: limit the registers so that two work-groups can run on a compute unit at once */
    bool stages; /* OpenCL: `shared` holds parts of arrays staged in local memory, and `vector_length` is set */
    bool wants_widest_vectors, is_lightly_optimized; /* settings for the host compiler */
    bool is_of_routine;    /* a routine's schedule, in which only `hardware` and `body` are set */
    stmt_list host_values; /* host declarations of the kernel's constants that the next fields use */
    /* Host expressions for the fields of struct accc_shape; null where unknown or unset. */
    struct expr *gangs[3], *workers, *vector_length, *trips[3], *work;
    struct expr *partial_bytes, *gang_bytes, *lane_bytes;
    /* The first two `trips` as the kernel's body would compute them. They are set only where the body's loops have been
     * rewritten and no longer show them. */
    struct expr *extents[2];
};

typedef LIST(struct schedule *) schedule_list;

enum kernel_form {
    KERNEL_NEST,      /* one parallel loop nest, perhaps after some declarations */
    KERNEL_REDUNDANT, /* any code, run by every gang */
    KERNEL_ONE_GANG   /* any code, whose parallel loops use only lanes */
};

/* Code that runs before and after the gangs' partial results are combined. If a reduction's result shows that the order
 * of iterations mattered, this code computes the reduction again sequentially. */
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
    reduction_list reductions; /* reductions over the whole kernel */
    struct recheck recheck;
    /* If the host finds `guard` false, `fallback` runs instead. */
    struct expr *guard;
    struct kernel *fallback;
    bool is_fallback;
    bool is_alternative;          /* OpenCL: it can run instead of a host loop that would launch many small nests */
    variable_list results;        /* variables that the host holds, whose new values the kernel must pass back */
    variable_list fetched;        /* scalars whose device values the host must read, for the guard or for a size */
    struct kernel_counts *counts; /* for profiling tools */
    /* The pointers and objects through which the kernel makes all its memory accesses. The list is empty if the kernel
     * also reaches memory in other ways. With `tests_arrays`, libacc must test at each launch whether they overlap. */
    variable_list arrays;
    bool tests_arrays;
    LIST(struct touched_range) touched; /* the elements used, for arrays that clauses map by sections */
    LIST(struct parameter *) parameters;
    struct schedule *schedules[DEVICE_KIND_COUNT]; /* the CPU's is always there */
    struct slicing *slicing;                       /* null unless both kinds of device are targets */
    struct fusion *fusion;                         /* null unless the kernel may be fused with its neighbours */
};

#define FOR_EACH_SCHEDULE(name, kernel)                                    \
    for (size_t name##_at = 0; name##_at < DEVICE_KIND_COUNT; name##_at++) \
        for (struct schedule *name = (kernel)->schedules[name##_at]; (name); (name) = (name)->next)

/* ---- Constructs in host code ---- */

/* The part of an object, or of a pointer's target, that a construct may use. */
struct inferred_range {
    struct expr *lower, *length, *stride;
    struct expr *assumption; /* null, or a condition that must hold for the range to be valid */
    variable_list doubted;   /* scalars in the bounds whose values on the device may differ from the host's */
    unsigned grain;          /* as in struct accc_map */
    bool rests_on_memory; /* valid only if no store through a pointer changes an integer in the region's `in_memory` */
    bool is_least;        /* the range is just the struct that a pointer points to, and the code may reach more */
};

struct pointer_run {
    uint64_t offset, count, stride;
    bool is_followed;
};

/* Where the pointers lie in each element of mapped data, as in struct accc_layout. Without runs, there is no layout. */
struct layout {
    uint64_t element_bytes;
    LIST(struct pointer_run) runs;
    bool is_assigned;
};

struct mapping {
    const struct clause_item *item;
    struct construct *construct;
    int number; /* its index among the construct's mappings */
    enum clause_kind clause;
    unsigned flags; /* ACCC_MAP_ */
    bool is_implicit;
    bool may_attach;       /* the runtime needs the pointer's own address */
    bool is_inside_target; /* it maps a member or row of its pointer's target, reached through no other pointer */
    /* Null, or inferred bounds. They are the map's only dimension, and the item has no ranges. */
    const struct inferred_range *inferred;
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
    const struct effects *effects; /* of the code in which its clauses are visible; computed on first use */
    LIST(struct mapping *) mappings;
    struct map *mappings_by_variable;
    struct region *region; /* compute constructs only */
};

struct remark {
    size_t offset;
    const char *text;
};

/* A pointer that is assumed to point into an array, and a scalar that it could legally point to instead. */
struct doubtful_pointer {
    struct variable *pointer; /* null if the host cannot compare it, and must assume the worst */
    struct variable *scalar;
};

struct region {
    struct construct *construct;
    struct stmt *body; /* at first the construct's code; after splitting, the host's code with STMT_LAUNCH nodes */
    LIST(struct kernel *) kernels;
    reduction_list reductions; /* the reductions of the construct itself, as opposed to its loops' */
    /* Declarations that the host runs first: bounds of private and reduced sections, and firstprivate members or
     * elements. */
    stmt_list bounds;
    struct effects effects; /* of its code as written */
    variable_list outer;    /* the variables that it uses and that are declared outside it */
    /* Scalars in no clause that are copied, not firstprivate, as they are results or callees use them. */
    variable_list copied;
    variable_list
        device_pointers;     /* outer pointers that are read or written indirectly, and so must stay in device memory */
    variable_list in_memory; /* outer arithmetic scalars that a pointer may alias, though that is unlikely */
    variable_list overwritten; /* outer scalars that a store through a pointer may change */
    variable_list on_host;     /* the variables that the host holds while it runs the code between kernels */
    variable_list shadows;     /* the outer scalars in `on_host`; the host works on copies of them */
    /* The shadows that may have a copy on the device, and the shadows that the host stores back at the end. */
    variable_list fetched_shadows, returned_shadows;
    struct variable *handle;                         /* the host's struct accc_region, if a guard names it */
    LIST(struct doubtful_pointer) doubtful_pointers; /* the host tests these pairs as it enters the region */
    /* If there are doubtful pointers, the twin is the same code as one sequential kernel that keeps those scalars in
     * memory. It runs instead of the region when a pointer does point to its scalar. It has a construct of its own. */
    struct region *twin;
    bool is_twin;
    unsigned positions; /* the gang and lane numbers that its code asks for: see regions/positions.h */
    /* Outside its loops marked parallel, it calls a routine whose body is in another file. */
    bool calls_unseen_in_sequence;
    bool is_synchronous;                   /* the host waits for it in spite of its async clause */
    LIST(const struct directive *) caches; /* its cache directives */
    LIST(struct remark) remarks;
};

/* ---- Routines ---- */

struct routine_plan {
    bool is_gang;         /* has loops that gangs share, or calls a routine that does */
    bool is_gang_safe;    /* it writes memory only in those loops, so any number of gangs gives the same result */
    bool is_called;       /* from a compute construct of this unit, however indirectly */
    bool is_rewritten;    /* the CPU needs a body other than the one written */
    bool always_returns;  /* on the main device, it never stops the program */
    unsigned instruction; /* 0, or the enum instruction that a call of the routine is equivalent to */
    struct stmt *bodies[DEVICE_KIND_COUNT]; /* null if it cannot run on a device */
    bool is_examined;                       /* it has been examined for inlining */
    const struct callee *callee;            /* null unless it may be inlined */
    struct stmt *unscheduled;               /* the code from which `bodies` were made */
    /* A lane version is a copy of the routine in which a gang's lanes share its loops: see schedule/lane_routines.h. It
     * is a routine of its own, and has a body for one device at most. */
    struct function *lane_version;   /* null unless lanes share some of its loops */
    const char *why_one_lane;        /* null, or why lanes share none of its parallel loops, for -Minfo */
    const struct function *original; /* in a lane version, the routine that it was made from; else null */
    uint64_t frame_bytes;            /* the local memory needed for the variables that a lane version's lanes share */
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
    struct map *lane_versions; /* the lane versions of other files' routines, keyed by function */
    LIST(struct hoisted_static) statics;
    LIST(struct deep_type *) deep_types;
    variable_list in_data_clauses; /* scalars that some directive maps */
    /* The variables that directives other than compute constructs name, and those among them whose device copies the
     * directives may read. */
    variable_list kept_on_device, read_on_device;
    variable_list async_results; /* scalars that an async region may still be writing */
    /* Fuses two neighbouring nests into a new one, or returns null. The `split` pass calls this step through the
     * plan. */
    struct stmt *(*fuse_nests)(struct plan *, struct region *, const struct stmt *first, const struct stmt *second);
    int kernel_count;
    uint64_t draws; /* the random state for -steps=random, seeded again from each function's name */
    int inlining_depth;
    bool has_untyped_copies; /* vector code does a memcpy or memset through types that the memory may not have */
    int label_count;         /* the labels made so far in vector code */
    struct device_code *device_code;
    bool needs_other_target; /* the main device cannot run the unit, which must be lowered again without that target */
    struct map *outlines;    /* outlines of functions as they were written, for liveness; keyed by function */
    /* Caches whether any region of a function reads a variable's earlier value; keyed by function and variable. */
    struct map *read_by_regions;
};

/* Runs all the passes. Returns false if there was any error. */
bool plan_make(struct plan *plan);

bool plan_targets_opencl(const struct plan *plan);
/* OpenCL if it is a target, and otherwise the CPU. Code is always made for the CPU as well. */
enum device_kind plan_main_device(const struct plan *plan);
/* Whether some target has memory of its own. */
bool plan_moves_data(const struct plan *plan);
/* Null unless the variable is a static one of device code. */
const struct hoisted_static *plan_static(const struct plan *plan, const struct variable *variable);
int plan_line(const struct plan *plan, size_t offset);

#endif
