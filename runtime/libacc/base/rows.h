/* Tests whether the rows of a table of pointers, such as a `double **`, overlap each other or other memory. The rows
 * are first sorted by address. */
#ifndef LIBACC_BASE_ROWS_H
#define LIBACC_BASE_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t __attribute__((may_alias)) row_pointer;

/* Sorted rows. Only the bytes from offset `begin` up to `end` of each row are tested. A zeroed struct has no rows. */
struct rows {
    const row_pointer *starts;
    size_t count;
    long begin, end;
    /* Holds the sorted copy; null if the table was already sorted, in which case `starts` is the table itself and must
     * not change. */
    void *memory;
};

/* False if memory has run out. */
bool rows_sort(struct rows *rows, const void *table, size_t count, long begin, long end);
void rows_free(struct rows *rows);

bool rows_are_distinct(const struct rows *rows);
bool rows_are_apart(const struct rows *a, const struct rows *b);
/* Whether a row overlaps the addresses from `low` up to `high`. */
bool rows_meet(const struct rows *rows, uintptr_t low, uintptr_t high);

#endif
