/* Which variables a region shares with the code around it (OpenACC 2.6.2), and whose values matter afterwards. */
#ifndef LOWERING_REGIONS_SHARING_H
#define LOWERING_REGIONS_SHARING_H

#include "lowering/oracle/iteration.h"
#include "lowering/plan.h"

bool region_is(const struct region *region, enum directive_kind kind);
bool region_has(const struct region *region, enum clause_kind kind);
/* Whether loops that no directive marks as parallel may be made so. As in nvc, -acc=noautopar forbids that only in
 * `parallel` constructs: finding parallelism is what `kernels` is for. */
bool region_finds_parallelism(const struct plan *plan, const struct region *region);
bool is_explicit_firstprivate(const struct region *region, const struct variable *variable);

/* Whether the region works on the variable itself, or its device copy, rather than on a copy of its own. */
bool variable_is_shared(const struct region *region, const struct variable *variable);
/* Whether the pointer variable has its own copy on the device. Otherwise each launch translates the host's value. */
bool pointer_lives_on_device(const struct region *region, const struct variable *variable);
/* Whether a routine that the region calls might use the variable. */
bool routines_may_use(const struct region *region, const struct variable *variable);
/* Whether a routine that the region calls may change the variable, not counting changes that would be data races. */
bool routines_may_write(struct plan *plan, const struct region *region, const struct variable *variable);
/* A global scalar that passes between the region and its callees is copied in and out, rather than firstprivate. */
void share_with_callees(struct arena *arena, struct region *region);

/* Whether the function's later code may read the value that the host's variable has when the region ends. */
bool variable_is_read_later(struct plan *plan, const struct region *region, const struct variable *variable);
/* Whether the value that the variable has when the region ends may be read. */
bool variable_outlives(struct plan *plan, const struct region *region, const struct variable *variable);

/* Makes the host wait for an async construct, and says why. */
void make_synchronous(struct arena *arena, struct region *region, const char *reason);
/* Starts a request to the oracle about some of the region's code. The caller adds the loop indices and reductions. */
struct iteration_request region_iteration(struct arena *arena, const struct region *region, const struct stmt *scope,
                                          struct stmt *body);

#endif
