/* Keeps track of a device's allocations: which addresses belong to the device, and how much of its memory is in use.
 * These functions are thread-safe. */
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
    atomic_size_t doomed_bytes; /* the part of used_bytes whose release is submitted but not yet done */
};

enum heap_owner { HEAP_RUNTIME, HEAP_USER };

/* Returns null when memory has run out. queue_allocate is the same, but also waits for queued releases. */
void *heap_allocate(struct device *device, size_t bytes, enum heap_owner owner);
/* Allocates host memory that kernels can reach (allocate_near in drivers/driver.h). Null if the driver has none to
 * give. */
void *heap_allocate_near(struct device *device, size_t bytes);
void heap_release(struct device *device, void *address);
void heap_release_all(struct device *device);

/* Whether acc_malloc returned this address. */
bool heap_is_users(struct device *device, const void *address);
/* The allocation that holds an address; its start is null if there is none. */
struct range heap_find(struct device *device, const void *address);

/* Stops with an error if the bytes start in an allocation and run past its end. An address outside all allocations is
 * left for the driver to check. */
void heap_require_room(struct device *device, const struct accc_site *site, const void *address, size_t bytes);
size_t heap_free_bytes(const struct device *device);

#endif
