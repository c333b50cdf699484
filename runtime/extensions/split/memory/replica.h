/* An allocation of the OpenCL device, and the pool's copy of it. Data moves only when a kernel needs it.
 *
 * Where the device allows it, the pool's copy of mapped data is the host's own memory, its home, as on the multicore
 * device: then data that stays with the pool is never copied at all. The program expects the device's values there only
 * after an update, so the pool gets memory of its own before it fetches any.
 *
 * Offsets count from `data.start`. All but the first four functions are for a thread that has a turn on the replica. */
#ifndef EXTENSIONS_SPLIT_MEMORY_REPLICA_H
#define EXTENSIONS_SPLIT_MEMORY_REPLICA_H

#include "runtime/extensions/split/memory/validity.h"
#include "runtime/extensions/split/state.h"

struct replica {
    struct range allocation; /* first, for the device's set */
    struct range data;       /* the part in use */
    char *home;              /* or null */
    char *own;               /* null, or the block that holds the pool's copy */
    struct validity validity;
    struct mark writes; /* commands that change the device's copy */
    struct mark moves;  /* copies between the two that the program did not ask for */

    bool is_away;       /* it counts in the device's away_count */
    uint64_t shortcuts; /* the device's count, when it last had a turn */

    struct replica *prev, *next; /* in the device's unsettled list, or null; utlist's names */
    struct history *last_user;   /* for learning: the kernel that used it last, or null */
    double unclaimed_cost;       /* and the host's copies that no kernel has been charged for */
};

/* Bytes that were moved for a kernel, other than fresh from the host. */
struct traffic {
    size_t bytes, copies;
};

void replica_create(struct split_device *device, struct range allocation, size_t used_bytes);
/* A new replica holds a mapping of `home`. */
void replica_adopt(struct split_device *device, struct range data, void *home);
void replica_destroy(struct split_device *device, const void *address);
/* Null if no allocation has that address. */
struct replica *replica_find(struct split_device *device, const void *address);

static inline bool replica_is_at_home(const struct replica *replica)
{
    return replica->home && !replica->own;
}

/* At the start of a turn, with the device's lock held: what shortcuts may have written is no longer undefined. */
void replica_catch_up(const struct split_device *device, struct replica *replica);

/* The pool's copy. */
char *replica_view(struct replica *replica, const struct accc_site *site);
/* Give the pool memory of its own, or take it back when the home has all that it had. The turn must be alone. */
void replica_leave_home(struct split_stream *stream, struct replica *replica, const struct accc_site *site);
void replica_return_home(struct split_stream *stream, struct replica *replica);

/* Whether ON_POOL or ON_DEVICE holds throughout. */
bool replica_has(const struct replica *replica, size_t begin, size_t end, unsigned side);
/* Makes that so, for the stream's later commands. The pool must also wait for `moves`, and must not be at home unless
 * it has the bytes already. */
void replica_fetch(struct split_stream *stream, const struct accc_site *site, struct replica *replica, size_t begin,
                   size_t end, unsigned side, struct traffic *traffic);
void replica_set(struct split_device *device, struct replica *replica, size_t begin, size_t end, unsigned state);

/* Leaves all data on the device alone. For a turn that has everything. Tells `visit` of each replica that changes. */
void replica_settle_all(struct split_stream *stream, const struct accc_site *site, struct traffic *traffic,
                        void (*visit)(struct replica *replica, void *context), void *context);

#endif
