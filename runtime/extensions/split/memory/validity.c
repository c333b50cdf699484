/* The runs are kept in a sorted array, whose last run ends at SIZE_MAX. */
#include "runtime/extensions/split/memory/validity.h"

#include "runtime/libacc/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct validity validity_create(void)
{
    struct validity validity = {.count = 1};
    validity.runs = memory_grow(NULL, 0, &validity.capacity, sizeof *validity.runs);
    validity.runs[0] = (struct byte_run){SIZE_MAX, ON_POOL | ON_DEVICE | UNDEFINED};
    return validity;
}

void validity_destroy(struct validity *validity)
{
    free(validity->runs);
}

static size_t index_of(const struct validity *validity, size_t offset)
{
    size_t low = 0, high = validity->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (validity->runs[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct byte_run validity_run(const struct validity *validity, size_t begin, size_t end)
{
    struct byte_run run = validity->runs[index_of(validity, begin)];
    return (struct byte_run){run.end < end ? run.end : end, run.state};
}

/* Replaces all the runs from the one just before the range to the one just after it, so that neighbours with the same
 * state merge. */
void validity_set(struct validity *validity, size_t begin, size_t end, unsigned state)
{
    if (begin >= end)
        return;
    size_t first = begin ? index_of(validity, begin - 1) : 0, last = index_of(validity, end);
    struct byte_run after = validity->runs[last], fresh[3];
    size_t count = 0;
    if (begin && validity->runs[first].state != state)
        fresh[count++] = (struct byte_run){begin, validity->runs[first].state};
    if (after.state != state)
        fresh[count++] = (struct byte_run){end, state};
    fresh[count++] = after;

    size_t total = validity->count - (last + 1 - first) + count;
    while (validity->capacity < total)
        validity->runs = memory_grow(validity->runs, validity->capacity, &validity->capacity, sizeof *validity->runs);
    memmove(validity->runs + first + count, validity->runs + last + 1,
            (validity->count - last - 1) * sizeof *validity->runs);
    memcpy(validity->runs + first, fresh, count * sizeof *fresh);
    validity->count = total;
}
