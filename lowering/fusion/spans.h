/* Describes the memory that one kernel touches, as the spans that libacc needs to fuse it with its neighbours. */
#ifndef LOWERING_FUSION_SPANS_H
#define LOWERING_FUSION_SPANS_H

#include "lowering/fusion/fusion.h"
#include "lowering/slicing/outer_loop.h"

/* Fills in the values and spans, or the obstacle, and leaves the kernel as it is. It clears `outer->loop` if the kernel
 * can run only as a whole. */
void spans_describe(struct outer_loop *outer, struct fusion *fusion);

/* During a chain, a value that the host loads may be out of date, because a held-back kernel has yet to store it.
 * Returns whether this node lets such a value decide which other memory the host loads. */
bool spans_is_unsafe_on_host(const struct expr *expr);

/* Whether the kernel may be given the address of a scalar, rather than its value. */
bool spans_may_refer_to(const struct plan *plan, const struct region *region, const struct variable *variable);

#endif
