/* Records, for each byte of an allocation, which side has its current value. Consecutive bytes in the same state are
 * stored as one run. */
#ifndef EXTENSIONS_SPLIT_MEMORY_VALIDITY_H
#define EXTENSIONS_SPLIT_MEMORY_VALIDITY_H

#include <stddef.h>

/* A state is a set of these flags, and has at least one of ON_POOL and ON_DEVICE. */
enum {
    ON_POOL = 1,
    ON_DEVICE = 2,
    FROM_HOST = 4, /* no kernel has written it since the host did */
    UNDEFINED = 8  /* nothing has written it, so either copy will do */
};

struct byte_run {
    size_t end;
    unsigned state;
};

struct validity {
    struct byte_run *runs; /* in order, from offset 0; neighbours differ in state */
    size_t count, capacity;
};

/* In a new one, every byte is UNDEFINED. */
struct validity validity_create(void);
void validity_destroy(struct validity *validity);

void validity_set(struct validity *validity, size_t begin, size_t end, unsigned state);
/* The state at `begin`, and the offset at which that state ends, limited to `end`. */
struct byte_run validity_run(const struct validity *validity, size_t begin, size_t end);

#endif
