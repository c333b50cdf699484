/* Run-time alias tests for the guards of parallel loops: whether the rows behind tables of pointers, or two sections,
 * overlap. */
#include "runtime/libacc/base/rows.h"
#include "accc_abi.h"
#include "runtime/libacc/api/lifecycle.h"
#include "runtime/libacc/api/regions.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/launch/fusion/batch.h"

#include <stdlib.h>

struct table {
    struct rows rows;
    row_pointer only; /* for a plain pointer, its one row */
    void *copy;       /* a host copy of the device's table, or null */
};

static void free_table(struct table *table)
{
    rows_free(&table->rows);
    free(table->copy);
}

/* Collects a table's rows, sorted. Returns false if the table cannot be read. Empty bounds and null pointers come from
 * loops that do not run, and give no rows. */
static bool find_rows(struct accc_region *region, const char *base, int is_table, long first, long last, long start,
                      long end, struct table *table)
{
    static const struct accc_site nowhere = {.file = "", .function = ""};
    bool is_local = region->target == ACCC_TARGET_HOST;
    if (!base || end <= start || (is_table && last <= first))
        return true;
    region_map_now(region);
    if (!is_table) {
        table->only = (uintptr_t)(is_local ? base : accc_use_device(&nowhere, "", base, base + start, 1));
        return rows_sort(&table->rows, &table->only, 1, start, end);
    }
    size_t count = (size_t)(last - first) / sizeof(void *);
    const struct directive *directive = region_directive(region);
    if (is_local || (device_is_transparent(directive->device) && !directive->queue)) {
        batch_finish_writes(base + first, count * sizeof(void *));
        return rows_sort(&table->rows, base + first, count, start, end);
    }
    if (heap_find(current_device(&nowhere), base + first).start || !(table->copy = calloc(count + 1, sizeof(void *))))
        return false;
    accc_scalar_read(region, base + first, table->copy, count * sizeof(void *));
    return rows_sort(&table->rows, table->copy, count, start, end);
}

int accc_rows_are_distinct(struct accc_region *region, const void *base, int is_table, long first, long last,
                           long start, long end)
{
    struct table table = {0};
    bool are_distinct =
        find_rows(region, base, is_table, first, last, start, end, &table) && rows_are_distinct(&table.rows);
    free_table(&table);
    return are_distinct;
}

int accc_rows_are_apart(struct accc_region *region, const void *base, int is_table, long first, long last, long start,
                        long end, const void *other_base, int other_is_table, long other_first, long other_last,
                        long other_start, long other_end)
{
    struct table a = {0}, b = {0};
    bool are_apart =
        find_rows(region, base, is_table, first, last, start, end, &a) &&
        find_rows(region, other_base, other_is_table, other_first, other_last, other_start, other_end, &b) &&
        rows_are_apart(&a.rows, &b.rows);
    free_table(&a);
    free_table(&b);
    return are_apart;
}

static struct range section_of(const struct accc_map *map)
{
    const struct accc_dimension *dimension = map->dimensions;
    return (struct range){(char *)((uintptr_t)map->base + (uintptr_t)dimension->lower * dimension->stride),
                          (size_t)dimension->length * dimension->stride};
}

int accc_sections_are_apart(const struct accc_map *map, const void *base, const struct accc_map *other,
                            const void *other_base)
{
    if (map->base != base || other->base != other_base)
        return false;
    struct range a = section_of(map), b = section_of(other);
    return a.bytes > 0 && b.bytes > 0 && (range_end(a) <= (uintptr_t)b.start || range_end(b) <= (uintptr_t)a.start);
}
