/* A "replica" is an allocation on the OpenCL device together with the pool's copy of it. Data moves between the two
 * only when a kernel needs it.
 *
 * Where the device allows it, the pool's copy of mapped data is the host's own memory, called its "home", as on the
 * multicore device. Data that stays with the pool is then never copied at all. But the program does not expect the
 * device's values in that memory until it asks for an update. So before the pool fetches anything from the device, the
 * replica "leaves home": the pool gets separate memory.
 *
 * Offsets count from `data.start`. Except for the first four functions, the caller must have a turn on the replica
 * (turn.h). */
#ifndef EXTENSIONS_SPLIT_MEMORY_REPLICA_H
#define EXTENSIONS_SPLIT_MEMORY_REPLICA_H

#include "runtime/extensions/split/memory/validity.h"
#include "runtime/extensions/split/state.h"

struct replica {
    struct range allocation; /* must come first, as the device's range_set points to it */
    struct range data;       /* the part in use */
    char *home;              /* the host memory that it is a mapping of, or null */
    char *own;               /* the pool's separate memory, or null */
    struct validity validity;
    struct mark writes; /* commands that change the device's copy */
    struct mark moves;  /* copies between the two that the program did not ask for */

    bool is_away;       /* it counts in the device's away_count */
    uint64_t shortcuts; /* the device's `shortcuts` when this replica last had a turn */

    struct replica *prev, *next; /* in the device's `unsettled` list, or null; utlist needs these names */
    struct history *last_user;   /* for learning: the kernel that used it last, or null */
    double unclaimed_cost;       /* for learning: the cost of host copies not yet charged to a kernel */
};

/* The data that was moved between the sides for a kernel. Data that came straight from the host is not counted. */
struct traffic {
    size_t bytes, copies;
};

void replica_create(struct split_device *device, struct range allocation, size_t used_bytes);
/* Records that a new replica holds a mapping of the host memory `home`. */
void replica_adopt(struct split_device *device, struct range data, void *home);
void replica_destroy(struct split_device *device, const void *address);
/* Null if no allocation has that address. */
struct replica *replica_find(struct split_device *device, const void *address);

static inline bool replica_is_at_home(const struct replica *replica)
{
    return replica->home && !replica->own;
}

/* If shortcut kernels have run since the replica's last turn, they may have written its home. So its undefined bytes
 * now count as current on the pool. Called at the start of a turn, with the device's lock held. */
void replica_catch_up(const struct split_device *device, struct replica *replica);

/* The address of the pool's copy. */
char *replica_view(struct replica *replica, const struct accc_site *site);
/* replica_leave_home gives the pool separate memory. replica_return_home frees that memory, once the home holds all
 * that it held. No kernel may be running on the pool's copy. */
void replica_leave_home(struct split_stream *stream, struct replica *replica, const struct accc_site *site);
void replica_return_home(struct split_stream *stream, struct replica *replica);

/* Whether `side`, which is ON_POOL or ON_DEVICE, has current values for the whole range. */
bool replica_has(const struct replica *replica, size_t begin, size_t end, unsigned side);
/* Copies to `side` whatever it lacks of the range, in time for the stream's later commands. Before the pool uses the
 * data it must also wait for `moves`. To fetch anything for the pool, the replica must first have left home. */
void replica_fetch(struct split_stream *stream, const struct accc_site *site, struct replica *replica, size_t begin,
                   size_t end, unsigned side, struct traffic *traffic);
void replica_set(struct split_device *device, struct replica *replica, size_t begin, size_t end, unsigned state);

/* Moves all data to the device, and marks the pool's copies as out of date. It needs a turn with `has_everything`. It
 * calls `visit` for each replica that changes. */
void replica_settle_all(struct split_stream *stream, const struct accc_site *site, struct traffic *traffic,
                        void (*visit)(struct replica *replica, void *context), void *context);

#endif
