/* Records where each granule of the managed heap is up to date, which is called its "home". It also sets the host's
 * page protection to match, so that the host faults when it needs a granule back. Callers hold the lock of
 * coherence.c. */
#ifndef EXTENSIONS_MANAGED_PAGES_H
#define EXTENSIONS_MANAGED_PAGES_H

#include "runtime/extensions/managed/arena.h"

enum home {
    HOME_HOST,  /* only on the host, which can read and write it */
    HOME_BOTH,  /* on both; the host can only read it */
    HOME_DEVICE /* only on the device; any access by the host faults */
};

/* Granules [first, end). */
struct run {
    size_t first, end;
};

/* The granules that hold any of these bytes. The first byte must be in the heap. */
struct run pages_covering(struct range range);
struct range pages_range(struct run run);

/* The first run of granules in `within` that have this home; empty if there is none. */
struct run pages_find(struct run within, enum home home);
/* How many granules just before this one have that home or one nearer the host, up to `most`. */
size_t pages_count_before(size_t granule, enum home home, size_t most);

/* Whether the heap has so many differently protected runs that the process risks reaching Linux's limit on mappings. */
bool pages_are_fragmented(void);
void pages_set(struct run run, enum home home);

/* Changes granules from HOME_DEVICE to HOME_BOTH. It calls `fill` to store their contents at `to`, normally a temporary
 * address at which other threads cannot see them half written. */
void pages_fill(struct run run, void (*fill)(struct range range, void *to));

#endif
