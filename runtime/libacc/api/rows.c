/* Tests of whether the rows of tables of pointers overlap: their starts are sorted, and neighbours compared. */
#include "accc_abi.h"
#include "runtime/libacc/api/regions.h"
#include "runtime/libacc/devices/current.h"
#include "runtime/libacc/devices/heap.h"

#include <stdint.h>
#include <stdlib.h>

struct rows {
    uintptr_t *starts;
    size_t count;
    uintptr_t bytes;
};

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

static void sort(struct rows *rows)
{
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->starts[i - 1] > rows->starts[i]) {
            qsort(rows->starts, rows->count, sizeof *rows->starts, compare_addresses);
            return;
        }
    }
}

/* False if the table cannot be read. Bounds that cross, and null pointers, come from loops that do not run. */
static bool find_rows(struct accc_region *region, const char *base, int is_table, long first, long last, long start,
                      long end, struct rows *rows)
{
    static const struct accc_site nowhere = {.file = "", .function = ""};
    bool is_local = region->target == ACCC_TARGET_HOST;
    if (!base || end <= start || (is_table && last <= first))
        return true;
    region_map_now(region);
    if (is_table && !is_local && heap_find(current_device(&nowhere), base + first).start)
        return false;
    rows->count = is_table ? (size_t)(last - first) / sizeof(void *) : 1;
    rows->bytes = (uintptr_t)(end - start);
    rows->starts = calloc(rows->count + 1, sizeof *rows->starts);
    if (!rows->starts)
        return false;
    if (is_table)
        accc_scalar_read(region, base + first, rows->starts, rows->count * sizeof(void *));
    else
        rows->starts[0] = (uintptr_t)(is_local ? base : accc_use_device(&nowhere, "", base, base + start, 1));
    for (size_t i = 0; i < rows->count; i++)
        rows->starts[i] += (uintptr_t)start;
    sort(rows);
    return true;
}

int accc_rows_are_distinct(struct accc_region *region, const void *base, int is_table, long first, long last,
                           long start, long end)
{
    struct rows rows = {0};
    bool are_distinct = find_rows(region, base, is_table, first, last, start, end, &rows);
    for (size_t i = 1; are_distinct && i < rows.count; i++)
        are_distinct = rows.starts[i] - rows.starts[i - 1] >= rows.bytes;
    free(rows.starts);
    return are_distinct;
}

int accc_rows_are_apart(struct accc_region *region, const void *base, int is_table, long first, long last, long start,
                        long end, const void *other_base, int other_is_table, long other_first, long other_last,
                        long other_start, long other_end)
{
    struct rows a = {0}, b = {0};
    bool are_apart = find_rows(region, base, is_table, first, last, start, end, &a) &&
                     find_rows(region, other_base, other_is_table, other_first, other_last, other_start, other_end, &b);
    for (size_t i = 0, j = 0; are_apart && i < a.count && j < b.count;) {
        if (a.starts[i] < b.starts[j])
            are_apart = b.starts[j] - a.starts[i++] >= a.bytes;
        else
            are_apart = a.starts[i] - b.starts[j++] >= b.bytes;
    }
    free(a.starts);
    free(b.starts);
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
