/* Sorts rows and tests them for overlap. The tests run before every launch that needs them, so they must be fast. An
 * allocator usually fills a table with a few runs of rising or falling addresses, and a natural merge sort handles that
 * case in linear time. */
#include "runtime/libacc/base/rows.h"

#include <stdlib.h>

static size_t run_end(const row_pointer *items, size_t at, size_t count)
{
    while (at + 1 < count && items[at] <= items[at + 1])
        at++;
    return at < count ? at + 1 : count;
}

/* One pass of the merge sort: merges each pair of neighbouring sorted runs. */
static void merge_runs(row_pointer *to, const row_pointer *from, size_t count)
{
    for (size_t left = 0, end; left < count; left = end) {
        size_t middle = run_end(from, left, count), right = middle;
        end = run_end(from, middle, count);
        while (left < middle || right < end)
            *to++ = right == end || (left < middle && from[left] <= from[right]) ? from[left++] : from[right++];
    }
}

bool rows_sort(struct rows *rows, const void *table, size_t count, long begin, long end)
{
    const row_pointer *starts = table;
    *rows = (struct rows){starts, count, begin, end, NULL};
    if (run_end(starts, 0, count) == count)
        return true;
    row_pointer *sorted = rows->memory = reallocarray(NULL, count, 2 * sizeof *sorted), *spare = sorted + count;
    if (!sorted)
        return false;
    bool is_falling = starts[count / 2 - 1] > starts[count / 2];
    for (size_t i = 0; i < count; i++)
        sorted[i] = starts[is_falling ? count - 1 - i : i];
    while (run_end(sorted, 0, count) < count) {
        row_pointer *merged = spare;
        merge_runs(merged, sorted, count);
        spare = sorted;
        sorted = merged;
    }
    rows->starts = sorted;
    return true;
}

void rows_free(struct rows *rows)
{
    free(rows->memory);
    *rows = (struct rows){0};
}

/* Addresses are compared as signed numbers, so that a null pointer with a negative `begin` still sorts first. */
static long low_of(const struct rows *rows, size_t row)
{
    return (long)(rows->starts[row] + (uintptr_t)rows->begin);
}

static long high_of(const struct rows *rows, size_t row)
{
    return (long)(rows->starts[row] + (uintptr_t)rows->end);
}

bool rows_are_distinct(const struct rows *rows)
{
    bool are_distinct = true;
    for (size_t i = 1; i < rows->count; i++)
        are_distinct &= rows->starts[i] - rows->starts[i - 1] >= (uintptr_t)(rows->end - rows->begin);
    return are_distinct;
}

/* The first row, from index `from` on, that ends above `address`. It tries the nearest rows first, in doubling steps,
 * and then bisects. */
static size_t first_above(const struct rows *rows, size_t from, long address)
{
    size_t low = from, high = from;
    for (size_t step = 1; high < rows->count && high_of(rows, high) <= address; step *= 2) {
        low = high + 1;
        high += step;
    }
    for (high = high < rows->count ? high : rows->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (high_of(rows, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rows_are_apart(const struct rows *a, const struct rows *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        if (high_of(a, i) <= low_of(b, j))
            i = first_above(a, i + 1, low_of(b, j));
        else if (high_of(b, j) <= low_of(a, i))
            j = first_above(b, j + 1, low_of(a, i));
        else
            return false;
    }
    return true;
}

bool rows_meet(const struct rows *rows, uintptr_t low, uintptr_t high)
{
    size_t row = first_above(rows, 0, (long)low);
    return row < rows->count && low_of(rows, row) < (long)high;
}
