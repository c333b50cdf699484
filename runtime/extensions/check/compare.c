/* Goes through the cells that the reference wrote, and compares each with the device's memory. A cell's marks say what
 * kind of value it holds. */
#include "runtime/extensions/check/compare.h"

#include "runtime/extensions/check/history.h"
#include "runtime/extensions/check/peek.h"
#include "runtime/extensions/check/rounding.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/devices/state.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct value {
    const char *address, *expected, *actual;
    size_t bytes;
    unsigned kind;
    uint64_t tag;
};

struct differences {
    size_t count;
    /* The rest describes the earliest difference. */
    uint64_t tag;
    const char *address;
    struct report_text expected, actual, tolerance;
};

static bool numbers_agree(const struct value *value)
{
    long double expected = rounding_read(value->expected, value->bytes);
    long double actual = rounding_read(value->actual, value->bytes);
    if (!isfinite(expected) || !isfinite(actual))
        return expected == actual || (isnan(expected) && isnan(actual));
    return (expected > actual ? expected - actual : actual - expected) <=
           rounding_tolerance(expected, actual, value->bytes);
}

/* Whether the pointer should be the same in the kernel and the reference. Pointers to local variables, literals and
 * memory from malloc differ, since each has its own. */
static bool is_common_address(const struct value *value)
{
    const char *pointer;
    memcpy((void *)&pointer, value->expected, sizeof pointer);
    return !pointer || managed_contains(pointer) || heap_find(run.shadow.device, pointer).start;
}

static bool agrees(const struct value *value)
{
    if (value->kind == ACCC_CHECK_OPAQUE || !memcmp(value->expected, value->actual, value->bytes))
        return true;
    if (value->kind == ACCC_CHECK_FLOATING)
        return !rounding_knows(value->bytes) || numbers_agree(value);
    return value->kind == ACCC_CHECK_POINTER && (value->bytes != sizeof(void *) || !is_common_address(value));
}

static struct report_text value_text(const struct value *value, const char *bytes)
{
    struct report_text text = {""};
    if (value->kind == ACCC_CHECK_FLOATING) {
        int digits = value->bytes == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
        report_append(&text, "%.*Lg", digits, rounding_read(bytes, value->bytes));
    } else if (value->bytes <= sizeof(uint64_t)) {
        uint64_t bits = 0, sign = (uint64_t)1 << (8 * value->bytes - 1);
        memcpy(&bits, bytes, value->bytes);
        if (value->kind == ACCC_CHECK_SIGNED)
            report_append(&text, "%lld", (long long)((bits ^ sign) - sign));
        else
            report_append(&text, value->kind == ACCC_CHECK_POINTER ? "%#llx" : "%llu", (unsigned long long)bits);
    } else {
        report_append(&text, "the bytes");
        for (size_t i = 0; i < value->bytes; i++)
            report_append(&text, " %02x", (unsigned char)bytes[i]);
    }
    return text;
}

static void note_difference(const struct value *value, struct differences *found)
{
    if (found->count++ > 0 && tag_time(value->tag) >= tag_time(found->tag))
        return;
    *found = (struct differences){
        found->count, value->tag, value->address, value_text(value, value->expected), value_text(value, value->actual),
        {""}};
    if (value->kind == ACCC_CHECK_FLOATING)
        report_append(&found->tolerance, "; the tolerance here is %.3Lg, which ACC_CHECK=abs=X,rel=Y sets",
                      rounding_tolerance(rounding_read(value->expected, value->bytes),
                                         rounding_read(value->actual, value->bytes), value->bytes));
}

static void examine_chunk(const struct area *area, const struct chunk *chunk, struct differences *found)
{
    struct mapping *mapping = area->mapping && area->mapping->history ? area->mapping : NULL;
    char *actual = memory_allocate(2, chunk->range.bytes), *host = actual + chunk->range.bytes;
    shadow_fetch(&run.shadow, area, actual, chunk->range);
    if (mapping)
        peek_host(host, (struct range){mapping->host.start + (chunk->range.start - mapping->device.start),
                                       chunk->range.bytes});
    for (size_t cell = 0, end, count = chunk_cell_count(chunk); cell < count; cell = end) {
        uint64_t tag = chunk->writes[cell];
        for (end = cell + 1; end < count && chunk->writes[end] == tag && !(chunk->marks[end] & MARK_FIRST);)
            end++;
        if (!tag)
            continue;
        size_t offset = cell << chunk->shift, bytes = (end - cell) << chunk->shift;
        unsigned mark = chunk->marks[cell];
        struct value value = {
            chunk->range.start + offset, chunk->data + offset, actual + offset, bytes, mark & MARK_KIND, tag};
        if (mapping)
            history_record(mapping, (struct range){chunk->range.start + offset, bytes}, value.actual, host + offset);
        if (!run.is_unordered && (mark & MARK_FIRST) && !(mark & MARK_VARIES) && !agrees(&value))
            note_difference(&value, found);
    }
    free(actual);
}

/* Adds the member or element, if the access stored more than one value. */
static void name_part(struct moment *moment, const char *address)
{
    const struct accc_check_access *access = moment->access;
    size_t offset = (size_t)(address - moment->address);
    for (const struct accc_check_part *part = access->parts; part < access->parts + access->part_count; part++) {
        if (offset - part->offset >= part->bytes * part->count)
            continue;
        report_append(&moment->object, "%s", part->name);
        if (part->count > 1)
            report_append(&moment->object, "[%zu]", (offset - part->offset) / part->bytes);
    }
}

void compare_results(void)
{
    struct differences found = {0};
    for (const struct area *area = run.shadow.areas; area; area = area->next)
        for (size_t i = 0; i < area_chunk_count(area) && !area_is_private(area); i++)
            if (area->chunks[i] && area->chunks[i]->writes)
                examine_chunk(area, area->chunks[i], &found);

    const struct accc_site *site = run.launch->kernel->site;
    if (!found.count || !report_is_due(MISTAKE_DIFFERENCE, site->file, site->line, ""))
        return;
    struct moment moment = run_recall(found.tag, found.address);
    name_part(&moment, found.address);
    report(MISTAKE_DIFFERENCE, site->file, site->line,
           "'%s' is %s on the device, but %s when this construct runs sequentially\n"
           "%s:%d: note: '%s' gets that value here%s\n  note: %zu value%s on %s%s",
           moment.object.text, found.actual.text, found.expected.text, moment.access->file, moment.access->line,
           moment.access->variable, moment.iteration.text, found.count, found.count == 1 ? " differs" : "s differ",
           run.shadow.device->description->name, found.tolerance.text);
}
