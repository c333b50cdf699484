/* Where each granule of the managed heap is current, and the page protection that tells when the host next wants it.
 * Callers hold the lock of coherence.c. */
#ifndef EXTENSIONS_MANAGED_PAGES_H
#define EXTENSIONS_MANAGED_PAGES_H

#include "runtime/extensions/managed/arena.h"

enum home {
    HOME_HOST,  /* readable and writable */
    HOME_BOTH,  /* readable */
    HOME_DEVICE /* neither */
};

/* Granules [first, end). */
struct run {
    size_t first, end;
};

/* Those that hold any of these bytes, of which the first is in the heap. */
struct run pages_covering(struct range range);
struct range pages_range(struct run run);

/* The first run of granules in `within` that have this home; empty if there is none. */
struct run pages_find(struct run within, enum home home);
/* How many granules just before this one have that home or one nearer the host, up to `most`. */
size_t pages_count_before(size_t granule, enum home home, size_t most);

/* Whether so many runs have been protected that the kernel's limit on mappings is near. */
bool pages_are_fragmented(void);
void pages_set(struct run run, enum home home);

/* Takes granules from HOME_DEVICE to HOME_BOTH. `fill` stores their contents at `to`, where no other thread sees them
 * half written. */
void pages_fill(struct run run, void (*fill)(struct range range, void *to));

#endif
