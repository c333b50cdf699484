/* Parses a partition. Each number is checked against the device's offer as it is read, so the lists never get more
 * entries than the device has units. */
#include "runtime/extensions/parts/partition.h"

#include "runtime/libacc/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *operands;
} kinds[PARTITION_KIND_COUNT] = {
    [PARTITION_EQUALLY] = {"equally", ":N"},
    [PARTITION_COUNTS] = {"counts", ":N,N,..."},
    [PARTITION_NAMES] = {"names", ":A-B/C,D/..."},
    [PARTITION_L3] = {"l3", ""},
    [PARTITION_NUMA] = {"numa", ""},
};

struct reader {
    const char *at;
    struct partition *partition;
    struct partition_offer offer;
    unsigned unit_count; /* of the parts so far */
    struct partition_text *reason;
};

__attribute__((format(printf, 2, 3))) static bool refuse(const struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reader->reason->text, sizeof reader->reason->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_form(const struct reader *reader)
{
    enum partition_kind kind = reader->partition->kind;
    return refuse(reader, "the form is %s%s", kinds[kind].name, kinds[kind].operands);
}

static bool take(struct reader *reader, const char *word)
{
    reader->at += strspn(reader->at, " ");
    bool is_there = strncmp(reader->at, word, strlen(word)) == 0;
    reader->at += is_there ? strlen(word) : 0;
    return is_there;
}

/* A number that overflows reads as ULONG_MAX, which is then refused as too large for the device. */
static bool take_number(struct reader *reader, unsigned long *number)
{
    reader->at += strspn(reader->at, " ");
    if (*reader->at < '0' || *reader->at > '9')
        return refuse_form(reader);
    char *end;
    *number = strtoul(reader->at, &end, 10);
    reader->at = end;
    return true;
}

/* A part of the next `size` units. */
static bool add_part(struct reader *reader, unsigned long size)
{
    struct partition *partition = reader->partition;
    if (size == 0)
        return refuse(reader, "a part needs at least one unit");
    if (size > reader->offer.units - reader->unit_count)
        return refuse(reader, "that takes more units than there are");
    partition->sizes[partition->part_count++] = (unsigned)size;
    for (; size > 0; size--, reader->unit_count++)
        partition->units[reader->unit_count] = reader->unit_count;
    return true;
}

static bool read_equally(struct reader *reader)
{
    unsigned long size = 0;
    if (!take_number(reader, &size) || !add_part(reader, size))
        return false;
    while (reader->unit_count + size <= reader->offer.units)
        add_part(reader, size);
    return true;
}

static bool read_counts(struct reader *reader)
{
    do {
        unsigned long size = 0;
        if (!take_number(reader, &size) || !add_part(reader, size))
            return false;
    } while (take(reader, ","));
    return true;
}

static bool add_name(struct reader *reader, unsigned long unit)
{
    if (unit >= reader->offer.units)
        return refuse(reader, "there is no unit %lu, as they are numbered from 0", unit);
    for (unsigned i = 0; i < reader->unit_count; i++)
        if (reader->partition->units[i] == unit)
            return refuse(reader, "unit %lu is named twice", unit);
    reader->partition->units[reader->unit_count++] = (unsigned)unit;
    return true;
}

static bool read_range(struct reader *reader)
{
    unsigned long first = 0;
    if (!take_number(reader, &first))
        return false;
    unsigned long last = first;
    if (take(reader, "-") && !take_number(reader, &last))
        return false;
    if (last < first)
        return refuse(reader, "the range %lu-%lu runs backwards", first, last);
    for (unsigned long unit = first; unit <= last; unit++)
        if (!add_name(reader, unit))
            return false;
    return true;
}

static bool read_names(struct reader *reader)
{
    do {
        unsigned before = reader->unit_count;
        do {
            if (!read_range(reader))
                return false;
        } while (take(reader, ","));
        reader->partition->sizes[reader->partition->part_count++] = reader->unit_count - before;
    } while (take(reader, "/"));
    return true;
}

static bool read_operands(struct reader *reader)
{
    enum partition_kind kind = reader->partition->kind;
    if (!*kinds[kind].operands)
        return true;
    if (!take(reader, ":"))
        return refuse_form(reader);
    return kind == PARTITION_EQUALLY  ? read_equally(reader)
           : kind == PARTITION_COUNTS ? read_counts(reader)
                                      : read_names(reader);
}

bool partition_read(struct partition *partition, const char *text, struct partition_offer offer,
                    struct partition_text *reason)
{
    *partition = (struct partition){.sizes = memory_allocate(offer.units + 1, sizeof(unsigned)),
                                    .units = memory_allocate(offer.units + 1, sizeof(unsigned))};
    struct reader reader = {.at = text, .partition = partition, .offer = offer, .reason = reason};
    while (partition->kind < PARTITION_KIND_COUNT && !take(&reader, kinds[partition->kind].name))
        partition->kind++;
    if (partition->kind == PARTITION_KIND_COUNT)
        return refuse(&reader, "a partition is equally, counts, names, l3 or numa");
    if (!(offer.kinds & 1U << partition->kind))
        return refuse(&reader, "it does not offer '%s'", kinds[partition->kind].name);
    if (!read_operands(&reader))
        return false;
    if (reader.at[strspn(reader.at, " ")])
        return refuse_form(&reader);
    if (partition->part_count > offer.most_parts)
        return refuse(&reader, "it can have at most %u parts", offer.most_parts);
    return true;
}

void partition_free(struct partition *partition)
{
    free(partition->sizes);
    free(partition->units);
}

struct partition_text partition_describe(struct partition_offer offer)
{
    struct partition_text list = {"none"};
    size_t length = 0;
    for (int kind = 0; kind < PARTITION_KIND_COUNT; kind++)
        if (offer.kinds & 1U << kind)
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s%s", length ? " " : "",
                                       kinds[kind].name, kinds[kind].operands);
    return list;
}
