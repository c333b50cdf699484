/* Deep copy, for items whose elements are structs with a `shape`. Each section that the shapes name becomes one more
 * item of the directive, as if the program had listed it, so it is counted, copied and attached like any other. */
#ifndef LIBACC_DATA_DEEP_H
#define LIBACC_DATA_DEEP_H

#include "runtime/libacc/data/section.h"
#include "runtime/libacc/data/transfer.h"

enum deep_action { DEEP_ENTER, DEEP_EXIT, DEEP_UPDATE };

/* Appends the pieces of all that the pieces lead to, reading pointers and bounds from the host's copies. The caller
 * holds the device's data lock. `device` is null for a declaration, which belongs to no device yet. */
void deep_add_targets(struct device *device, const struct accc_site *site, struct pieces *pieces,
                      enum deep_action action);

/* These two are like transfer_range, for a piece whose item has a table. The first leaves out the pointers that have a
 * shape and the excluded members. The second copies only the members that `init_needed` names. */
void deep_transfer_included(struct transfer *transfer, const struct piece *piece, struct range range);
void deep_transfer_needed(struct transfer *transfer, const struct piece *piece);

#endif
