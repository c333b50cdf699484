/* The passes of lowering, in the order in which lower.c runs them. */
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
/* Inlines the calls in its loops, replaces induction variables by closed forms, and counts the loops that they control.
 */
void form_region(struct plan *plan, struct region *region);
/* Finds the parallel loops, and divides the region into kernels and the host code between them. */
void split_region(struct plan *plan, struct region *region);
/* The plan's `fuse_nests`, for nests that have no inner loops and few accesses. */
struct stmt *fuse_light_nests(struct plan *plan, struct region *region, const struct stmt *first,
                              const struct stmt *second);
/* Finishes the version of the region that runs when a pointer leads to one of its scalars. */
void plan_twin(struct plan *plan, struct region *region);
/* Adds the mappings of variables that no clause names. */
void map_implicitly(struct plan *plan, struct region *region);
/* Finds the mappings of structs that have a `shape`, and describes those structs for libacc. */
void plan_deep_copies(struct plan *plan);

/* Makes the scalars of its parallel loops single assignments, declared where they get their values. */
void form_locals(struct plan *plan, struct kernel *kernel);
/* Counts the operations and bytes of a launch, for profiling tools. */
void count_work(struct plan *plan, struct kernel *kernel);
/* Gives the kernel its own copy of each value that it is passed and changes. */
void copy_written_values(struct plan *plan, struct kernel *kernel);
/* Decides whether the pool and an OpenCL device can share the kernel, and makes its loop's bounds arguments if so. */
void plan_slices(struct plan *plan, struct kernel *kernel);
/* Finds whether a version of the kernel may take its arrays not to overlap. */
void find_arrays(struct plan *plan, struct kernel *kernel);
/* Gives each device its copy of the kernel, and each parallel loop there its levels. */
void assign_levels(struct plan *plan, struct kernel *kernel);
/* Estimates trip counts and work, for the runtime to shape the launch. */
void estimate_shape(struct plan *plan, struct kernel *kernel);
/* Gives reductions their accumulators. */
void place_reductions(struct plan *plan, struct kernel *kernel);
/* OpenCL: decides what a work-group's lanes do outside their loops, and which variables they share. */
void plan_team(struct plan *plan, struct kernel *kernel);
/* OpenCL: lets a work-group hold several gangs, where they share nothing. */
void plan_warps(struct plan *plan, struct kernel *kernel);
/* Moves large variables out of private memory. */
void place_variables(struct plan *plan, struct kernel *kernel);
/* Decides how SIMD lanes run each loop that they share. */
void plan_rows(struct plan *plan);
/* Turns what the kernel uses from outside into parameters. */
void capture_variables(struct plan *plan, struct kernel *kernel);
/* Says which pointers are looked up by the data of others, and which must keep their distance. */
void locate_landmarks(struct plan *plan, struct kernel *kernel);
/* Finds the scalar results that may stay in host memory. */
void find_near_results(struct plan *plan, struct region *region);

/* Decides which scalars the host asks the device for, and which pointers may be attached. */
void plan_host_side(struct plan *plan);
/* Fits the code to what its device lacks, and lists what each kernel and routine needs. */
void legalize(struct plan *plan);
/* Makes the code of the loops that have SIMD lanes. */
void make_vector_code(struct plan *plan);
/* Chooses unrolling, SIMD versions of functions, and the width of vectors. */
void choose_idioms(struct plan *plan);

#endif
