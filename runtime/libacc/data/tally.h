/* Reference counts for addresses that have no device memory, but whose presence still matters. Takes no lock. */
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
/* A counter that is zero stays so. */
void tally_remove(struct tally *tally, const void *address, enum counter counter, bool finalize);
bool tally_has(const struct tally *tally, const void *address);
void tally_clear(struct tally *tally);

#endif
