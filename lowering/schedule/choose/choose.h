/* The cost models. They choose the steps (steps/step.h) to apply to a kernel's loop nest, and describe the result for
 * -Minfo. A wrong choice can cost speed but not correctness, since each step checks its own legality and does nothing
 * if it would be illegal. */
#ifndef LOWERING_SCHEDULE_CHOOSE_CHOOSE_H
#define LOWERING_SCHEDULE_CHOOSE_CHOOSE_H

#include "lowering/analysis/cost.h"
#include "lowering/oracle/strides.h"
#include "lowering/schedule/choose/cache.h"
#include "lowering/steps/strips.h"

struct chooser {
    struct nest *nest;
    struct arena *arena;
    const struct hardware *hardware;
    hint_list hints;
    /* For each array that the innermost loop steps through, the access that reaches new elements first. */
    expr_list leading;
    /* `walks_neighbours`: an inner loop reads data that neighbouring iterations read too, as in a stencil.
     * `walks_rows`: those iterations are in other rows. */
    bool walks_neighbours, walks_rows;
};

/* ---- nest.c ---- */

/* Collapses into the nest all the loops that can join it, and puts them in the best order. */
void choose_shape(struct nest *nest);
/* Chooses all the other steps that come before the nest is shared among gangs and lanes. */
void choose_steps(struct nest *nest, hint_list hints);
/* Tries to reschedule an affine nest, before the two functions above run. Returns true if they have nothing left to
 * do. */
bool choose_affine_steps(struct nest *nest);
/* Interchanges loops so that the innermost is the one that best steps through neighbouring elements. */
void order_by_stride(struct nest *nest);

static inline bool apply(const struct chooser *chooser, struct step step)
{
    return step_apply(chooser->nest, step);
}

/* Unless noted, a choose_ function below that returns a bool says whether its steps have rewritten the body, so that no
 * other cost model should follow. */

/* ---- registers.c ---- */

bool choose_dot_tiles(struct chooser *chooser);
bool choose_jam(struct chooser *chooser);
/* Applies a STEP_STAGE, and decides how many registers its work-items may have. */
bool apply_staging(struct chooser *chooser, struct step step);
bool choose_interleaving(struct chooser *chooser);

/* ---- lanes.c ---- */

/* Chooses SIMD lanes for the group's STEP_SHARE, and sets the step's `row`. Returns whether the group's innermost loop
 * should have the lanes. */
bool choose_simd_lanes(struct nest *group, struct step *step);
void report_no_lanes(struct plan *plan, struct schedule *schedule, const struct stmt *loop, const char *why);

/* ---- layouts.c ---- */

/* For a group of loops that is not a kernel's nest: whether work-items should share it, rather than the loops inside
 * it. */
bool spreads_over_work_items(const struct nest *group);
/* How the accesses in `part`, a loop in the body, move from one iteration of the nest's innermost loop to the next. */
struct strides strides_across(const struct nest *nest, const struct stmt *part);
/* Whether a clause fixes the nest's number of gangs or lanes. The user may then rely on the order of iterations. */
bool has_binding_size(const struct nest *nest);
/* Returns a bit for each enum layout_kind that may suit the nest. Also sets the flags by which libacc chooses among
 * them. */
unsigned choose_layouts(struct nest *nest);
void choose_relay(struct nest *nest);

/* ---- loads.c ---- */

/* The loops in the body in which a work-item would stall on one load after another. */
stmt_list loops_that_wait(const struct nest *nest);
void choose_fetches(struct nest *nest);
bool choose_held_rows(const struct chooser *chooser);

/* ---- lines.c ---- */

/* Aligns stores with cache lines. This runs last, since it hides the strides that the other cost models rely on. */
void choose_lines(struct nest *nest);

/* ---- walks.c ---- */

bool choose_refills(const struct chooser *chooser);

/* ---- arrays.c ---- */

void choose_small_arrays(struct nest *nest);

/* ---- trips.c ---- */

/* Sets the `usual_trips` and `is_window` of inner loops. */
void guess_short_loops(struct arena *arena, struct stmt *code);

/* ---- memory.c ---- */

void choose_streams(struct chooser *chooser);
/* Sets `leading`, `walks_neighbours` and `walks_rows`. */
void find_leading_accesses(struct chooser *chooser);
/* Declares a run-time flag that says whether the nest's data is too large for a core's own caches, and returns it. */
struct expr *needs_prefetching(struct chooser *chooser);
/* Returns whether any step was legal. */
bool prefetch_leading(struct chooser *chooser, enum prefetch_site site, struct expr *when);
void choose_row_prefetches(struct chooser *chooser);
/* Adds prefetches to a vectorised reduction loop that is not one of the nest's own loops. */
void choose_reduction_prefetches(struct plan *plan, struct schedule *schedule, struct stmt *loop);

/* ---- tiles.c ---- */

bool is_tiled_in_squares(const struct chooser *chooser);
void choose_cache_tiles(struct chooser *chooser);

/* ---- pieces.c ---- */

/* A loop in the body that should be cut into pieces, so that gangs can share it too; or null. */
struct stmt *loop_to_spread(struct nest *nest);
/* Cuts that loop into pieces. The nest must already have been shared among gangs and lanes. */
void choose_pieces(struct nest *nest);

/* ---- staging.c ---- */

bool choose_staging(struct chooser *chooser);

/* ---- transposing.c ---- */

/* With `for_stores`, it transposes only if some stores would go through local memory. */
bool choose_transposing(struct chooser *chooser, bool for_stores);

/* ---- trials.c ---- */

/* Under -steps=, applies the requested or random steps instead of running the cost models. */
void try_steps(struct nest *nest);
/* Whether a group should get lanes. `usual` is the cost model's answer, which -steps= may override. */
bool try_lanes(struct plan *plan, bool usual);
/* Whether -steps= asks for an inner loop to be cut into pieces. */
bool try_pieces(struct plan *plan);
/* Like try_lanes, for the width of SIMD strips and for the handling of the remainder. */
int try_width(struct plan *plan, int usual);
enum row_rest try_rest(struct plan *plan, enum row_rest usual);

#endif
