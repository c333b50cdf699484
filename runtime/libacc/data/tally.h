/* Reference counts for addresses that have no device memory but can still be "present", such as sections of length 0
 * and scalars in shared memory. A tally has no lock of its own. */
#ifndef LIBACC_DATA_TALLY_H
#define LIBACC_DATA_TALLY_H

#include <stdbool.h>
#include <stddef.h>

/* The two reference counters of section 2.6.7. */
enum counter { COUNTER_STRUCTURED, COUNTER_DYNAMIC, COUNTER_KINDS };

/* Starts zeroed. */
struct tally {
    struct tally_entry *entries;
};

void tally_add(struct tally *tally, const void *address, enum counter counter);
/* Decreases a counter, or with `finalize` sets it to zero. A counter that is already zero is left alone. */
void tally_remove(struct tally *tally, const void *address, enum counter counter, bool finalize);
bool tally_has(const struct tally *tally, const void *address);
void tally_clear(struct tally *tally);

#endif
