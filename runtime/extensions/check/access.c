/* Carries out a reference's loads and stores on the shadow memory (shadow.h), and tests each one. An access is divided
 * into the numbers and pointers that it moves, and these are divided again where they cross from one chunk to the
 * next. */
#include "runtime/extensions/check/access.h"

#include "runtime/extensions/check/absent.h"
#include "runtime/extensions/check/bounds.h"
#include "runtime/extensions/check/history.h"
#include "runtime/extensions/check/rounding.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <string.h>

/* After this many volatile or atomic loads with no change, the loop is assumed to be waiting for another thread. */
enum { LONGEST_WAIT = 1 << 22 };

static size_t site_number(struct accc_check_access *access)
{
    size_t number = access->state[0];
    if (number < run.site_count && run.sites[number].access == access)
        return number;
    if (run.site_count >> TAG_SITE_BITS)
        accc_check_give_up(access->file, access->line, "has too many accesses");
    run.sites = memory_grow(run.sites, run.site_count, &run.site_capacity, sizeof *run.sites);
    run.sites[run.site_count] = (struct site){.access = access};
    return access->state[0] = run.site_count++;
}

static struct use begin_use(struct accc_check_access *access, const void *address, const void *origin,
                            const long *subscripts)
{
    return (struct use){access, address, origin, subscripts, run.clock << TAG_SITE_BITS | site_number(access)};
}

/* In a replay, notes the access that is being looked for. The replay stops only if the address matches too. If it never
 * does, the match by tag is used, since memory from the reference's malloc moves between runs. */
static void look_for_wanted(const struct use *use, const char *address, size_t bytes)
{
    if (use->tag != run.wanted_tag)
        return;
    run.found = run_moment(use->access, use->address, use->subscripts);
    if (range_contains((struct range){(char *)address, bytes}, run.wanted_address, 1))
        run_abandon(RUN_ABANDONED);
}

/* Finds the cells at an address, and shortens `bytes` to what lies in one chunk. The result's area is null for memory
 * that the checker does not track. */
static struct cells locate(const struct use *use, const char *address, size_t *bytes)
{
    struct area *area = bounds_find(use, address);
    if (!area)
        return (struct cells){.address = address};
    struct chunk *chunk = shadow_chunk(&run.shadow, area, address);
    size_t offset = (size_t)(address - chunk->range.start);
    if (*bytes > chunk->range.bytes - offset)
        *bytes = chunk->range.bytes - offset;
    chunk_fit(chunk, offset, *bytes);
    look_for_wanted(use, address, *bytes);
    return (struct cells){area, chunk, address, offset >> chunk->shift, (offset + *bytes) >> chunk->shift};
}

static char *data_of(const struct cells *cells)
{
    return cells->area ? cells->chunk->data + (cells->address - cells->chunk->range.start) : (char *)cells->address;
}

/* ---- Loads ---- */

/* What is known about the bytes of one load. */
struct reading {
    bool has_value;
    const struct mapping *stale, *unwritten;
};

static void find_flaws(const struct cells *cells, size_t bytes, struct reading *reading)
{
    const unsigned char *flaws = cells->chunk->flaws;
    reading->has_value |= !flaws;
    for (size_t i = 0; flaws && i < bytes; i++) {
        enum flaw flaw = flaws[cells->address - cells->chunk->range.start + i];
        reading->has_value |= flaw != FLAW_UNWRITTEN;
        if (flaw != FLAW_NONE)
            *(flaw == FLAW_STALE ? &reading->stale : &reading->unwritten) = cells->area->mapping;
    }
}

static void load(const struct use *use, const char *address, char *value, size_t bytes, struct reading *reading)
{
    for (size_t done = 0, step; done < bytes; done += step) {
        step = bytes - done;
        struct cells cells = locate(use, address + done, &step);
        memcpy(value + done, data_of(&cells), step);
        if (!cells.area || run_is_replay() || use->access->mode == ACCC_CHECK_QUIET)
            continue;
        find_flaws(&cells, step, reading);
        dependence_read(use, &cells);
    }
}

static void report_flaw(const struct use *use, enum mistake mistake, const struct mapping *mapping)
{
    const struct accc_check_access *access = use->access;
    struct site *site = tag_site(use->tag);
    if (site->reported & 1U << mistake)
        return;
    site->reported |= 1U << mistake;
    const struct accc_site *construct = run.launch->kernel->site;
    if (!report_is_due(mistake, construct->file, construct->line, access->variable))
        return;
    struct moment moment = run_moment(access, use->address, use->subscripts);
    bool is_stale = mistake == MISTAKE_STALE;
    report(mistake, access->file, access->line, "'%s' is read%s, but %s\n%s: note: '%s' is mapped here\n  note: %s",
           moment.object.text, moment.iteration.text,
           is_stale ? "the device's copy is stale: the host has changed it since"
                    : "the device's copy has never been written",
           error_site_text(&mapping->site).text, mapping->name,
           is_stale ? "add 'update device' after the host's change"
                    : "use copyin or copy in place of create or copyout, add 'update device', or write it first");
}

/* Unwritten bytes are reported only if no byte has a value, since a partly initialised struct may be copied. */
static void end_reading(const struct use *use, const struct reading *reading)
{
    if (reading->stale)
        report_flaw(use, MISTAKE_STALE, reading->stale);
    if (reading->unwritten && !reading->has_value)
        report_flaw(use, MISTAKE_UNWRITTEN, reading->unwritten);
}

void accc_check_load(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                     void *value)
{
    struct use use = begin_use(access, address, origin, subscripts);
    struct reading reading = {0};
    if ((access->mode == ACCC_CHECK_VOLATILE || access->mode >= ACCC_CHECK_ATOMIC) && ++run.waits > LONGEST_WAIT)
        accc_check_give_up(access->file, access->line, "waits for a change from elsewhere");
    for (const struct accc_check_part *part = access->parts; part < access->parts + access->part_count; part++) {
        load(&use, use.address + part->offset, (char *)value + part->offset, part->bytes * part->count, &reading);
        if (part->kind == ACCC_CHECK_POINTER)
            absent_note_pointers(tag_site(use.tag)->area, (char *)value + part->offset, part->count);
    }
    end_reading(&use, &reading);
}

void access_load_bytes(struct accc_check_access *access, const void *origin, long offset, void *value, size_t bytes)
{
    struct use use = begin_use(access, (const char *)origin + offset, origin, &offset);
    struct reading reading = {0};
    load(&use, use.address, value, bytes, &reading);
    end_reading(&use, &reading);
}

/* ---- Stores ---- */

static bool is_unset(const char *value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if ((unsigned char)value[i] != ACCC_CHECK_UNSET)
            return false;
    return true;
}

static void note_rounding(const struct use *use, const struct cells *cells, const char *value, size_t bytes)
{
    unsigned mode = use->access->mode;
    struct exemption *exemption = dependence_exemption(cells->address, run.depth);
    if (exemption && exemption->rounds)
        rounding_accumulate(&exemption->accumulation, data_of(cells), value, bytes);
    else if (mode == ACCC_CHECK_ADD || mode == ACCC_CHECK_MULTIPLY)
        rounding_accumulate(&run.atomics, data_of(cells), value, bytes);
}

static void test_store(const struct use *use, const struct cells *cells, const char *value, size_t bytes, unsigned kind)
{
    struct chunk *chunk = cells->chunk;
    bool is_number = kind == ACCC_CHECK_FLOATING && rounding_knows(bytes);
    bool changes = memcmp(data_of(cells), value, bytes) != 0;
    /* A long double has padding bytes, so compare it by value. */
    if (changes && is_number && bytes == sizeof(long double))
        changes = rounding_read(data_of(cells), bytes) != rounding_read(value, bytes);
    if (is_number)
        note_rounding(use, cells, value, bytes);
    if (!chunk->writes)
        chunk_open_for_writing(chunk, cells->area);
    dependence_write(use, cells, is_unset(value, bytes) ? ACCC_CHECK_OPAQUE : kind, changes);
    if (chunk->flaws)
        memset(chunk->flaws + (cells->address - chunk->range.start), FLAW_NONE, bytes);
}

static void store(const struct use *use, const char *address, const char *value, size_t bytes, unsigned kind)
{
    for (size_t done = 0, step; done < bytes; done += step) {
        step = bytes - done;
        struct cells cells = locate(use, address + done, &step);
        if (cells.area && !run_is_replay())
            test_store(use, &cells, value + done, step, step == bytes ? kind : ACCC_CHECK_OPAQUE);
        if (run.waits && cells.area && !area_is_private(cells.area) && memcmp(data_of(&cells), value + done, step) != 0)
            run.waits = 0;
        memcpy(data_of(&cells), value + done, step);
    }
}

void accc_check_store(struct accc_check_access *access, const void *address, const void *origin, const long *subscripts,
                      const void *value)
{
    struct use use = begin_use(access, address, origin, subscripts);
    for (const struct accc_check_part *part = access->parts; part < access->parts + access->part_count; part++)
        for (size_t i = 0, at = part->offset; i < part->count; i++, at += part->bytes)
            store(&use, use.address + at, (const char *)value + at, part->bytes, part->kind);
}

void access_store_bytes(struct accc_check_access *access, const void *origin, long offset, const void *value,
                        size_t bytes, unsigned kind)
{
    struct use use = begin_use(access, (const char *)origin + offset, origin, &offset);
    store(&use, use.address, value, bytes, kind);
}
