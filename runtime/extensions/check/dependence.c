/* Tests each access against the tags that earlier accesses left in its cells. A tag is from an earlier iteration of a
 * running loop if its time lies between the start of that loop and the start of the current iteration. Each iteration
 * is tested against all earlier ones, so the result does not depend on thread timing. */
#include "runtime/extensions/check/dependence.h"

#include "runtime/libacc/base/memory.h"

#include <string.h>

static unsigned mode_of(uint64_t tag)
{
    return tag_site(tag)->access->mode;
}

static bool is_atomic(uint64_t tag)
{
    return mode_of(tag) >= ACCC_CHECK_ATOMIC;
}

static bool is_update(uint64_t tag)
{
    return mode_of(tag) >= ACCC_CHECK_ORDERED;
}

struct exemption *dependence_exemption(const char *address, size_t depth)
{
    for (size_t i = run.exemption_count; i-- > 0;)
        if (run.exemptions[i].depth <= depth && range_contains(run.exemptions[i].range, address, 1))
            return &run.exemptions[i];
    return NULL;
}

/* Returns the loop that carries a dependence from the tagged access to now: the tag is from an earlier iteration of it,
 * and the two iterations share these cells. Returns null if there is none. */
static const struct accc_check_loop *carrier(const struct cells *cells, uint64_t tag)
{
    uint64_t time = tag_time(tag);
    size_t depth = time < cells->area->birth ? 0 : run.depth;
    while (depth > 0 && time < run.levels[depth - 1].start)
        depth--;
    if (depth == 0 || time >= run.levels[depth - 1].iteration)
        return NULL;
    const struct accc_check_loop *loop = run.levels[depth - 1].loop;
    bool is_gangs_own = area_is_private(cells->area) && (loop->flags & ACCC_CHECK_ONE_LANE);
    return is_gangs_own || dependence_exemption(cells->address, depth) ? NULL : loop;
}

static void note_conflict(const struct use *use, const struct cells *cells, uint64_t first, bool first_writes,
                          bool second_writes)
{
    const struct accc_check_loop *loop = carrier(cells, first);
    struct site *site = tag_site(use->tag);
    run.is_unordered = true;
    if (site->reported & 1U << MISTAKE_DEPENDENCE)
        return;
    site->reported |= 1U << MISTAKE_DEPENDENCE;
    if (!report_is_due(MISTAKE_DEPENDENCE, loop->file, loop->line, use->access->variable))
        return;
    run.conflicts = memory_grow(run.conflicts, run.conflict_count, &run.conflict_capacity, sizeof *run.conflicts);
    run.conflicts[run.conflict_count++] =
        (struct conflict){loop,         cells->address, first, run_moment(use->access, use->address, use->subscripts),
                          first_writes, second_writes};
}

/* Whether a race is intended. Programs read a flag, or a value that an atomic construct writes, knowing that they may
 * or may not see the change. */
static bool may_race(uint64_t read, uint64_t write)
{
    return mode_of(write) == ACCC_CHECK_FLAG || mode_of(write) == ACCC_CHECK_ATOMIC ||
           (is_atomic(read) && is_atomic(write));
}

/* ---- Reads ---- */

static void read_after(const struct use *use, const struct cells *cells, uint64_t write)
{
    if (!carrier(cells, write))
        return;
    if (may_race(use->tag, write))
        run.is_unordered = true;
    else
        note_conflict(use, cells, write, true, false);
}

/* Whether the kernel is sure to read the same value from the cell. For example, what a gang loop leaves in a gang's
 * private variables depends on how the iterations were divided. */
static bool is_known(const struct cells *cells, size_t cell)
{
    uint64_t time = tag_time(cells->chunk->writes[cell]);
    if (!(cells->chunk->marks[cell] & MARK_VARIES) || time < cells->area->birth)
        return true;
    return area_is_private(cells->area) && run.gang_depth && !is_atomic(cells->chunk->writes[cell]) &&
           time >= run.levels[run.gang_depth - 1].iteration;
}

void dependence_read(const struct use *use, const struct cells *cells)
{
    struct chunk *chunk = cells->chunk;
    if (is_update(use->tag))
        return;
    /* Outside a gang loop, every gang runs this atomic access, and each would get a different value. */
    run.is_unordered |= is_atomic(use->tag) && run.has_several_gangs && !run.gang_depth;
    for (size_t cell = cells->first; cell < cells->end; cell++) {
        uint64_t write = chunk->writes ? chunk->writes[cell] : 0;
        if (write) {
            read_after(use, cells, write);
            run.is_unordered |= !is_known(cells, cell);
        }
        if (chunk->rivals && chunk->rivals[cell] && is_atomic(chunk->rivals[cell]))
            read_after(use, cells, chunk->rivals[cell]);
        /* A read of what this iteration wrote need not be recorded. Only a write of another value could disturb it, and
         * that conflicts with the write. */
        if (run.depth == 0 || tag_time(write) >= run.levels[run.depth - 1].iteration)
            continue;
        if (!chunk->reads)
            chunk->reads = memory_allocate(chunk_cell_count(chunk), sizeof *chunk->reads);
        if (!carrier(cells, chunk->reads[cell]))
            chunk->reads[cell] = use->tag;
    }
}

/* ---- Writes ---- */

/* Tests a write against another iteration's write. Returns true if both are atomic and the final value depends on their
 * order, which is not a mistake. */
static bool write_after(const struct use *use, const struct cells *cells, uint64_t write, bool changes)
{
    if (is_atomic(write) && is_atomic(use->tag))
        return mode_of(write) != mode_of(use->tag) || mode_of(write) == ACCC_CHECK_ORDERED ||
               (mode_of(write) == ACCC_CHECK_ATOMIC && changes);
    if (changes || is_update(write) || is_update(use->tag))
        note_conflict(use, cells, write, true, true);
    return false;
}

/* A cell remembers only its last write. This saves the write that is about to be replaced as the cell's rival, if a
 * later access could conflict with it but not with the new one. Given a choice it keeps a non-atomic write, which
 * conflicts with more. */
static void keep_rival(const struct use *use, const struct cells *cells, size_t cell)
{
    struct chunk *chunk = cells->chunk;
    uint64_t write = chunk->writes[cell], rival = chunk->rivals ? chunk->rivals[cell] : 0;
    bool is_needed = carrier(cells, write)
                         ? !is_atomic(write) || !carrier(cells, rival) || is_atomic(rival)
                         : write && !is_atomic(write) && is_atomic(use->tag) && !carrier(cells, rival);
    if (is_needed && !chunk->rivals)
        chunk->rivals = memory_allocate(chunk_cell_count(chunk), sizeof *chunk->rivals);
    if (is_needed)
        chunk->rivals[cell] = write;
}

static bool test_earlier_uses(const struct use *use, const struct cells *cells, size_t cell, bool changes)
{
    struct chunk *chunk = cells->chunk;
    if (chunk->reads && carrier(cells, chunk->reads[cell])) {
        if (may_race(chunk->reads[cell], use->tag))
            run.is_unordered = true;
        else
            note_conflict(use, cells, chunk->reads[cell], false, true);
    }
    keep_rival(use, cells, cell);
    return chunk->rivals && carrier(cells, chunk->rivals[cell]) &&
           write_after(use, cells, chunk->rivals[cell], changes);
}

/* Whether the kernel's value for these cells may depend on the number of gangs. The reference runs as one gang, and has
 * no private copies for reductions. */
static bool depends_on_gangs(const struct cells *cells)
{
    if (area_is_private(cells->area))
        return run.has_several_gangs && run.gang_depth && cells->area->birth < run.levels[run.gang_depth - 1].start;
    return (run.has_several_gangs && !run.gang_depth) || (run.depth == 0 && dependence_exemption(cells->address, 0));
}

void dependence_write(const struct use *use, const struct cells *cells, unsigned kind, bool changes)
{
    struct chunk *chunk = cells->chunk;
    bool varies = depends_on_gangs(cells);
    for (size_t cell = cells->first; cell < cells->end; cell++) {
        varies |= test_earlier_uses(use, cells, cell, changes);
        varies |= is_atomic(use->tag) && (chunk->marks[cell] & MARK_VARIES);
        chunk->writes[cell] = use->tag;
        chunk->marks[cell] = kind | (cell == cells->first ? MARK_FIRST : 0) | (varies ? MARK_VARIES : 0);
    }
}

/* ---- Reports ---- */

static const char *remedy_for(const struct conflict *conflict, const struct moment *first)
{
    if (!(conflict->loop->flags & ACCC_CHECK_ASSERTED))
        return "accc took the loop to be parallel; see that its 'restrict' pointers do not overlap, and that its "
               "subscripts stay in bounds";
    if (conflict->first_writes && conflict->second_writes)
        return "add a private clause if it is scratch space, or else use 'atomic' or mark the loop 'seq'";
    if (!strcmp(first->access->pattern, conflict->second.access->pattern) &&
        first->access->line == conflict->second.access->line && !strstr(first->access->pattern, "[]"))
        return "add a reduction clause if only its final value is used; else use 'atomic', or mark the loop 'seq'";
    return "write the results to a separate array, use a reduction clause or 'atomic', or mark the loop 'seq'";
}

void dependence_report(void)
{
    for (size_t i = 0; i < run.conflict_count; i++) {
        const struct conflict *conflict = &run.conflicts[i];
        const struct moment *second = &conflict->second;
        struct moment first = run_recall(conflict->first, conflict->address);
        report(MISTAKE_DEPENDENCE, conflict->loop->file, conflict->loop->line,
               "this loop's iterations are not independent, because of '%s'\n"
               "%s:%d: note: '%s' is %s%s\n%s:%d: note: '%s' is %s%s\n  note: %s",
               second->access->variable, first.access->file, first.access->line, first.object.text,
               conflict->first_writes ? "written" : "read", first.iteration.text, second->access->file,
               second->access->line, second->object.text, conflict->second_writes ? "written" : "read",
               second->iteration.text, remedy_for(conflict, &first));
    }
}
