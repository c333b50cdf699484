/* A kernel reaches an array or a struct through one address. Before a launch, the mappings that each such address must
 * serve are therefore gathered into one block (data/blocks.h), unless they share one already. They stay there, so only
 * the first launch pays. A mapping whose device address the program knows goes back after the launch.
 *
 * Callers hold the device's data lock. `name` is the variable, for errors. */
#ifndef LIBACC_LAUNCH_GATHER_H
#define LIBACC_LAUNCH_GATHER_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* For one launch. Starts as {channel, pointer_use}. */
struct gathering {
    struct channel *channel;
    unsigned pointer_use; /* of the kernel and its routines */
    struct loan *loans;   /* the mappings that must go back */
    size_t loan_count, loan_capacity;
};

/* These two return one of the mappings, or null if there is none. The first takes all that overlap a range, and the
 * second all that a pointer of unknown extent may be meant for. */
struct mapping *gather_range(struct gathering *gathering, const char *name, struct range range);
struct mapping *gather_target(struct gathering *gathering, const char *name, const void *pointer);
/* For a kernel that loads pointers: the sections of each array to which a pointer is attached. */
void gather_attached(struct gathering *gathering);
/* For pointers that the kernel subtracts or compares. Mappings that are too far apart to be of one array stay apart. */
void gather_pair(struct gathering *gathering, const char *name, struct mapping *first, struct mapping *second);

/* How far the byte at a device address has moved for this launch. */
uintptr_t gather_displacement(const struct gathering *gathering, const void *address);

/* After the launch has been submitted, if there are loans. */
void gather_return(struct gathering *gathering);

#endif
