/* What the host touches while a chain's kernels are held back. In shared memory it could see that they have not run. */
#ifndef LOWERING_FUSION_HOST_USES_H
#define LOWERING_FUSION_HOST_USES_H

#include "lowering/fusion/fusion.h"

/* Whether the host touches memory only by naming variables, of which any that a kernel may reach outlives `stmt`. */
bool host_uses_are_named(struct plan *plan, struct stmt *stmt, const struct map *pauses);

/* Adds the variables that a kernel might reach and the host uses. Fails if one has no name where the chain starts. */
bool host_uses_watch(struct plan *plan, struct fused_chain *chain);

#endif
