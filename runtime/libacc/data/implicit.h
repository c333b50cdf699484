/* What an item that no clause asked for has to map, given what is present. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_IMPLICIT_H
#define LIBACC_DATA_IMPLICIT_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/queue/channel.h"

/* The origin that an item gives to the mappings that it makes. */
enum mapping_origin implicit_origin(const struct accc_map *map);

/* Narrows or divides a piece so that each part lies in one mapping, which it is given, or is wholly absent. Further
 * parts are appended to the list. */
void implicit_divide(const struct channel *channel, struct pieces *pieces, size_t position);

/* Stops if an ACCC_MAP_UNBOUNDED pointer would be taken for present because of another pointer's section, or is absent
 * and has ACCC_MAP_PRESENT. */
void implicit_check_unbounded(const struct channel *channel, const struct piece *piece);

#endif
