/* The rows of a table of pointers, in the order of their addresses, for tests of whether they overlap. */
#ifndef LIBACC_BASE_ROWS_H
#define LIBACC_BASE_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t __attribute__((may_alias)) row_pointer;

/* Of each row, the bytes from `begin` to `end` count. A zeroed one has no rows. */
struct rows {
    const row_pointer *starts;
    size_t count;
    long begin, end;
    void *memory; /* null if the table was in order already, in which case it must stay as it is */
};

/* False if memory has run out. */
bool rows_sort(struct rows *rows, const void *table, size_t count, long begin, long end);
void rows_free(struct rows *rows);

bool rows_are_distinct(const struct rows *rows);
bool rows_are_apart(const struct rows *a, const struct rows *b);
/* Whether a row overlaps the addresses from `low` up to `high`. */
bool rows_meet(const struct rows *rows, uintptr_t low, uintptr_t high);

#endif
