/* Keeps the tested tables of pointers. The copies of all the tables that are kept have been tested against each
 * other. */
#include "runtime/libacc/launch/fusion/tables.h"

#include "runtime/libacc/base/readable.h"

#include <stdlib.h>
#include <string.h>

static void empty(struct table *table)
{
    rows_free(&table->rows);
    free(table->copy);
    *table = (struct table){0};
}

void tables_forget(struct tables *tables)
{
    while (tables->count)
        empty(&tables->items[--tables->count]);
}

unsigned tables_end_batch(struct tables *tables)
{
    unsigned used = 0;
    for (struct table *table = tables->items; table < tables->items + tables->count; table++) {
        used += table->is_used;
        table->is_used = false;
        table->readable_low = table->readable_high = 0;
    }
    return used;
}

/* A span may be wider than what the kernel reads, and so may run off the end of the table's pages. */
static bool is_readable(struct table *table, long low, long high)
{
    enum { PAGE_BYTES = 4096 };
    if (table->readable_low <= low && high <= table->readable_high)
        return true;
    struct range range = range_between((uintptr_t)low, (uintptr_t)high);
    if (readable_around(range, range.start).bytes != range.bytes)
        return false;
    table->readable_low = low / PAGE_BYTES * PAGE_BYTES;
    table->readable_high = (high + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    return true;
}

static bool has_tested(struct table *table, const struct span *span)
{
    return table->low <= span->begin && span->high <= table->high && table->rows.begin <= span->row_begin &&
           span->row_end <= table->rows.end && (table->is_written || !(span->flags & ACCC_SPAN_WRITTEN)) &&
           is_readable(table, span->begin, span->high) &&
           !memcmp((char *)table->copy + (span->begin - table->low), (const void *)span->begin,
                   (size_t)(span->high - span->begin));
}

/* Tests a table's rows against each other and against the other tables. If it conflicts with a table that this batch
 * does not use, that table is dropped. */
static bool is_apart(struct tables *tables, const struct table *table)
{
    if (table->is_written && !rows_are_distinct(&table->rows))
        return false;
    for (struct table *other = tables->items; other < tables->items + tables->count; other++) {
        if (other == table || !(table->is_written || other->is_written) || rows_are_apart(&table->rows, &other->rows))
            continue;
        if (other->is_used)
            return false;
        empty(other);
    }
    return true;
}

/* Widens the table to cover the span, and copies and sorts it again. On failure the table keeps its old rows, which
 * held launches may still be using. */
static bool widen(struct table *table, const struct span *span)
{
    struct table wider = *table;
    bool is_known = table->copy;
    wider.low = is_known ? least(table->low, span->begin) : span->begin;
    wider.high = is_known ? most(table->high, span->high) : span->high;
    wider.is_written |= span->flags & ACCC_SPAN_WRITTEN;
    size_t bytes = (size_t)(wider.high - wider.low);
    void *copy = is_readable(&wider, wider.low, wider.high) ? malloc(bytes) : NULL;
    if (!copy)
        return false;
    memcpy(copy, (const void *)wider.low, bytes);
    if (!rows_sort(&wider.rows, copy, bytes / sizeof(void *),
                   is_known ? least(table->rows.begin, span->row_begin) : span->row_begin,
                   is_known ? most(table->rows.end, span->row_end) : span->row_end)) {
        free(copy);
        return false;
    }
    empty(table);
    *table = wider;
    table->copy = copy;
    return true;
}

/* The table whose pointers overlap the span, or else an unused entry; null if there is neither. */
static struct table *find(struct tables *tables, const struct span *span)
{
    struct table *spare = NULL;
    for (struct table *table = tables->items; table < tables->items + tables->count; table++) {
        if (span->begin < table->high && table->low < span->high)
            return table;
        spare = spare || table->copy ? spare : table;
    }
    return spare || tables->count == MOST_TABLES ? spare : &tables->items[tables->count++];
}

const struct table *tables_use(struct tables *tables, const struct span *span)
{
    struct table *table = (span->begin | span->end | span->stride) % (long)sizeof(void *) ? NULL : find(tables, span);
    if (!table)
        return NULL;
    if (!has_tested(table, span)) {
        if (!table->is_used)
            empty(table);
        if (!widen(table, span) || !is_apart(tables, table))
            return NULL;
    }
    table->is_used = true;
    return table;
}
