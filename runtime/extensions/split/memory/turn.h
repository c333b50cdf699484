/* A "turn" is one operation's lock on the replicas that it uses. A turn is exclusive at first, while it moves data and
 * gives the device its commands. It may then become shared while it runs a kernel on the pool, and other turns can use
 * the bytes that this kernel does not conflict with. A turn takes all its replicas at once, so turns cannot
 * deadlock. */
#ifndef EXTENSIONS_SPLIT_MEMORY_TURN_H
#define EXTENSIONS_SPLIT_MEMORY_TURN_H

#include "runtime/extensions/split/memory/replica.h"

enum { USE_WRITES = 1, USE_REDUCES = 2, USE_ALONE = 4 /* no kernel may be running on the pool's copy */ };

struct use {
    struct replica *replica;
    size_t begin, end;
    unsigned side; /* ON_POOL, ON_DEVICE, or 0 for a copy that may use either */
    unsigned flags;
};

/* Initialise it as {device, uses, count}, or set `has_everything` to lock all the device's replicas. */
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
/* turn_share makes the turn shared: it then holds only the bytes of its uses on the pool. turn_resume makes it
 * exclusive again. */
void turn_share(struct turn *turn);
void turn_resume(struct turn *turn);
void turn_end(struct turn *turn);

#endif
