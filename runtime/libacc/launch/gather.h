/* Moves the separately mapped parts of an array or struct together before a launch.
 *
 * A kernel reaches a whole object through one address, so the parts must be as far apart on the device as they are on
 * the host. "Gathering" moves them into one block (data/blocks.h), unless they share one already. They normally stay
 * there, so only the first launch pays for the move. But a mapping whose device address the program knows is only "on
 * loan" to the block, and moves back after the launch.
 *
 * Callers hold the device's data lock. `name` is the variable's name, for error messages. */
#ifndef LIBACC_LAUNCH_GATHER_H
#define LIBACC_LAUNCH_GATHER_H

#include "runtime/libacc/data/present.h"
#include "runtime/libacc/queue/channel.h"

/* The state of gathering for one launch. Initialise it as {channel, pointer_use}. */
struct gathering {
    struct channel *channel;
    unsigned pointer_use; /* of the kernel and its routines */
    struct loan *loans;   /* the mappings that must move back after the launch */
    size_t loan_count, loan_capacity;
};

/* gather_range gathers all the mappings that overlap a range. gather_target gathers all those that a pointer of unknown
 * extent may refer to. Both return one of the mappings, or null if there is none. */
struct mapping *gather_range(struct gathering *gathering, const char *name, struct range range);
struct mapping *gather_target(struct gathering *gathering, const char *name, const void *pointer);
/* If the kernel loads pointers from memory, gathers the sections of every array that an attached pointer points to. */
void gather_attached(struct gathering *gathering);
/* Gathers two mappings whose pointers the kernel subtracts or compares. It does nothing if they are too far apart to
 * belong to one array. */
void gather_pair(struct gathering *gathering, const char *name, struct mapping *first, struct mapping *second);

/* How far the data at a device address has been moved by this launch's loans. */
uintptr_t gather_displacement(const struct gathering *gathering, const void *address);

/* Moves the loaned mappings back. Call it after the launch has been submitted, if there are any loans. */
void gather_return(struct gathering *gathering);

#endif
