/* The passes of lowering, roughly in the order in which they run; lower.c has the exact list. Each pass reads and
 * extends the plan, and works on the whole unit, on one region or on one kernel. */
#ifndef LOWERING_PASSES_H
#define LOWERING_PASSES_H

#include "lowering/plan.h"

/* Finds the directives of host code and what their data clauses map. */
void find_constructs(struct plan *plan);
/* Decides where the host waits for the work of synchronous directives. */
void plan_waits(struct plan *plan);
/* Finds the functions that device code calls, and plans their bodies. */
void plan_routines(struct plan *plan);

/* Replaces the directives inside a region by loop plans, atomic statements and declarations. */
void normalize_region(struct plan *plan, struct region *region);
/* Inlines the calls in the region's loops, and replaces induction variables by closed forms. Loops that such variables
 * control become counted loops. */
void form_region(struct plan *plan, struct region *region);
/* Finds the parallel loops, and divides the region into kernels and the host code between them. */
void split_region(struct plan *plan, struct region *region);
/* Implements the plan's `fuse_nests`. It fuses only nests that have no inner loops and few accesses. */
struct stmt *fuse_light_nests(struct plan *plan, struct region *region, const struct stmt *first,
                              const struct stmt *second);
/* Finishes the region's twin: the sequential version that runs when a pointer aliases one of the region's scalars. */
void plan_twin(struct plan *plan, struct region *region);
/* Adds the mappings of variables that no clause names. */
void map_implicitly(struct plan *plan, struct region *region);
/* Finds the mappings of structs that have a `shape`, and describes those structs for libacc. */
void plan_deep_copies(struct plan *plan);

/* Gives each value of a parallel loop's scalars a variable of its own, declared where the value is computed. */
void form_locals(struct plan *plan, struct kernel *kernel);
/* Counts the operations and bytes of a launch, for profiling tools. */
void count_work(struct plan *plan, struct kernel *kernel);
/* Gives the kernel a local copy of each by-value parameter that it changes. */
void copy_written_values(struct plan *plan, struct kernel *kernel);
/* Decides whether the CPU's threads and an OpenCL device can each run a slice of the kernel's outer loop. If so, the
 * loop's bounds become arguments. */
void plan_slices(struct plan *plan, struct kernel *kernel);
/* Decides whether the kernel can have a version that assumes that its arrays do not overlap. */
void find_arrays(struct plan *plan, struct kernel *kernel);
/* Gives each device its own copy of the kernel, and decides there which loops gangs and lanes share. */
void assign_levels(struct plan *plan, struct kernel *kernel);
/* Estimates trip counts and work, from which the runtime chooses the numbers of gangs and lanes. */
void estimate_shape(struct plan *plan, struct kernel *kernel);
/* Gives reductions their accumulators. */
void place_reductions(struct plan *plan, struct kernel *kernel);
/* OpenCL: decides what a work-group's lanes do outside their loops, and which variables they share. */
void plan_team(struct plan *plan, struct kernel *kernel);
/* OpenCL: lets one work-group hold several gangs, if those gangs share no variables. */
void plan_warps(struct plan *plan, struct kernel *kernel);
/* Moves large variables out of private memory. */
void place_variables(struct plan *plan, struct kernel *kernel);
/* Decides how SIMD lanes run each loop that they share. */
void plan_rows(struct plan *plan);
/* Turns what the kernel uses from outside into parameters. */
void capture_variables(struct plan *plan, struct kernel *kernel);
/* Decides which pointers must be translated by way of another pointer's data, and which pairs of pointers must stay the
 * same distance apart on the device. */
void locate_landmarks(struct plan *plan, struct kernel *kernel);
/* Finds the scalar results that may stay in host memory. */
void find_near_results(struct plan *plan, struct region *region);

/* Decides which scalars the host asks the device for, and which pointers may be attached. */
void plan_host_side(struct plan *plan);
/* Rewrites the code to avoid features that its device lacks, and lists what each kernel and routine needs. */
void legalize(struct plan *plan);
/* Makes the code of the loops that have SIMD lanes. */
void make_vector_code(struct plan *plan);
/* Chooses unrolling, SIMD versions of functions, and the width of vectors. */
void choose_idioms(struct plan *plan);

#endif
