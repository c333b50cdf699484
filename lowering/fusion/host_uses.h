/* Finds what the host code touches while a chain's kernels are held back. Host and device share memory here, so the
 * host could otherwise notice that those kernels have not run yet. */
#ifndef LOWERING_FUSION_HOST_USES_H
#define LOWERING_FUSION_HOST_USES_H

#include "lowering/fusion/fusion.h"

/* Whether the host code in `stmt` touches memory only by naming variables, and declares no variable that a kernel might
 * reach. */
bool host_uses_are_named(struct plan *plan, struct stmt *stmt, const struct map *pauses);

/* Adds to the chain's `watched` list the variables that the host uses and a kernel might reach. Fails if one of them
 * cannot be named where the chain starts. */
bool host_uses_watch(struct plan *plan, struct fused_chain *chain);

#endif
