/* A device's allocations: which addresses are its own, and how much of its memory is taken. Safe for several threads.
 */
#ifndef LIBACC_DEVICES_HEAP_H
#define LIBACC_DEVICES_HEAP_H

#include "runtime/libacc/base/ranges.h"

#include <pthread.h>
#include <stdatomic.h>

struct accc_site;
struct device;

struct heap {
    pthread_mutex_t lock;
    struct range_set blocks;
    atomic_size_t used_bytes;
    atomic_size_t doomed_bytes; /* of those, how many wait in queues to be released */
};

enum heap_owner { HEAP_RUNTIME, HEAP_USER };

/* Null when memory has run out. queue_allocate also waits for queued releases. */
void *heap_allocate(struct device *device, size_t bytes, enum heap_owner owner);
/* Null if the driver has no near memory for it. */
void *heap_allocate_near(struct device *device, size_t bytes);
void heap_release(struct device *device, void *address);
void heap_release_all(struct device *device);

/* Whether acc_malloc returned this address. */
bool heap_is_users(struct device *device, const void *address);
/* The allocation that holds an address; its start is null if there is none. */
struct range heap_find(struct device *device, const void *address);

/* An error if these bytes run past that allocation. Memory that is in none is the driver's to judge. */
void heap_require_room(struct device *device, const struct accc_site *site, const void *address, size_t bytes);
size_t heap_free_bytes(const struct device *device);

#endif
