/* Whole data directives, and the library routines that equal them. These take the device's data lock if they need it,
 * and `queue` is null for synchronous ones. With shared memory they move nothing. */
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
    bool may_end_early; /* its caller settles the thread's chain, so synchronous work may be left to that */
};

/* A construct's data. The pieces of its beginning go to its end, which frees them. */
void directive_begin_construct(const struct directive *directive, bool is_compute, struct pieces *pieces);
void directive_end_construct(const struct directive *directive, bool is_compute, struct pieces *pieces);

void directive_enter_data(const struct directive *directive);
void directive_exit_data(const struct directive *directive);
void directive_update(const struct directive *directive);

/* Whether an item has the size of a scalar, whose presence shared memory has to remember. */
bool directive_is_scalar(const struct accc_map *map);

#endif
