/* Dividing a region's code between kernels and the host. */
#ifndef LOWERING_REGIONS_DIVIDE_H
#define LOWERING_REGIONS_DIVIDE_H

#include "lowering/plan.h"

/* A statement of the region that is to become a kernel. */
struct piece {
    struct stmt *stmt;
    enum kernel_form form;
    struct expr *guard;
    struct stmt *as_written; /* null, or the original loop, which runs if the guard fails */
    bool is_alternative;     /* it can run instead of launching the nests inside it, when those are small */
};
typedef LIST(struct piece) piece_list;

/* `pieces` starts with the parallel nests. Adds a piece for all other code that the host cannot run. Returns false if
 * the region cannot be divided; its body may then be half rewritten, and must be discarded. */
bool divide_region(struct plan *plan, struct region *region, piece_list *pieces);

/* Replaces the pieces by launches of new kernels. */
void make_kernels(struct plan *plan, struct region *region, piece_list pieces);

#endif
