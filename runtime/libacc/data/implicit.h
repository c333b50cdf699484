/* Decides what to map for an implicit item, which is a variable that a construct uses but no clause names. The answer
 * depends on what is already present. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_IMPLICIT_H
#define LIBACC_DATA_IMPLICIT_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/queue/channel.h"

/* The origin that an item gives to the mappings that it makes. */
enum mapping_origin implicit_origin(const struct accc_map *map);

/* Narrows or divides the piece at `position` so that each resulting piece is either inside one mapping or wholly
 * absent. A piece inside a mapping gets its `mapping` set. Extra pieces are appended to the list. */
void implicit_divide(const struct channel *channel, struct pieces *pieces, size_t position);

/* Checks a pointer whose bounds are unknown (ACCC_MAP_UNBOUNDED). It is an error if the pointer seems present only
 * because it points into a section inferred for another pointer, or if it has ACCC_MAP_PRESENT and is absent. */
void implicit_check_unbounded(const struct channel *channel, const struct piece *piece);

#endif
