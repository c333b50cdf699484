/* Copies between host memory and its mappings. Attached pointers are left out in both directions, so that neither side
 * is given the other's addresses. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_TRANSFER_H
#define LIBACC_DATA_TRANSFER_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/queue/channel.h"

/* Merges adjacent ranges of one mapping into a single copy. Initialise it as {channel, is_out}; transfer_close submits
 * the last copy. */
struct transfer {
    struct channel *channel;
    bool is_out;
    struct mapping *mapping;
    const struct accc_map *map; /* the item that began the pending copy */
    struct range pending;
};

/* transfer_range copies a range inside the piece's mapping. transfer_piece copies each of the piece's contiguous runs;
 * the piece must have a mapping. */
void transfer_range(struct transfer *transfer, const struct piece *piece, struct range range);
void transfer_piece(struct transfer *transfer, const struct piece *piece);
void transfer_close(struct transfer *transfer);

#endif
