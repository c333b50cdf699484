/* One operation's use of some replicas. A turn first has them to itself, while it moves data and gives the device its
 * commands. It may then go on to run a kernel on the pool, during which others can use what that kernel leaves alone.
 * A turn takes all its replicas at once, so turns cannot deadlock. */
#ifndef EXTENSIONS_SPLIT_MEMORY_TURN_H
#define EXTENSIONS_SPLIT_MEMORY_TURN_H

#include "runtime/extensions/split/memory/replica.h"

enum { USE_WRITES = 1, USE_REDUCES = 2, USE_ALONE = 4 /* no kernel may be running on any of the pool's copy */ };

struct use {
    struct replica *replica;
    size_t begin, end;
    unsigned side; /* ON_POOL, ON_DEVICE, or 0 for a copy that may use either */
    unsigned flags;
};

/* Starts as {device, uses, count}, or with `has_everything`. */
struct turn {
    struct split_device *device;
    struct use *uses;
    size_t count;
    bool has_everything;

    bool is_exclusive;
    struct turn *next;
};

bool uses_overlap(const struct use *a, const struct use *b);
/* Whether the replica must leave its home before the pool can have these bytes. */
bool use_needs_own_memory(const struct use *use);

void turn_begin(struct turn *turn);
/* Between these two, it has only the bytes of its uses ON_POOL. */
void turn_share(struct turn *turn);
void turn_resume(struct turn *turn);
void turn_end(struct turn *turn);

#endif
