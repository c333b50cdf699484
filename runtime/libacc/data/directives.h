/* Carries out whole data directives, and the library routines that are equivalent to them. These functions take the
 * device's data lock when they need it. `queue` is null for a synchronous directive. On a device that shares the host's
 * memory, they normally move nothing. */
#ifndef LIBACC_DATA_DIRECTIVES_H
#define LIBACC_DATA_DIRECTIVES_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/data/section.h"
#include "runtime/libacc/queue/channel.h"

struct directive {
    struct device *device;
    struct queue *queue;
    const struct accc_site *site;
    const struct accc_map *maps;
    unsigned count;
    bool may_end_early; /* synchronous work may be left unfinished, as the caller will call chain_settle */
};

/* The data actions at the beginning and end of a construct. The first fills in `pieces`; pass them to the second, which
 * frees them. */
void directive_begin_construct(const struct directive *directive, bool is_compute, struct pieces *pieces);
void directive_end_construct(const struct directive *directive, bool is_compute, struct pieces *pieces);

void directive_enter_data(const struct directive *directive);
void directive_exit_data(const struct directive *directive);
void directive_update(const struct directive *directive);

/* Whether an item is small enough to be a scalar. libacc records whether such items are present even in shared
 * memory. */
bool directive_is_scalar(const struct accc_map *map);

#endif
