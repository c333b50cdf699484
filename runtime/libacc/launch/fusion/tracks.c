/* Finds skews by comparing each span of a launch with each track. That is cheap, since a time-stepping loop keeps
 * returning to the same arrays and so makes few tracks. */
#include "runtime/libacc/launch/fusion/tracks.h"

#include <limits.h>

unsigned tracks_clear(struct tracks *tracks)
{
    unsigned tables = tables_end_batch(&tracks->tables);
    if (tracks->has_failed)
        tables_forget(&tracks->tables);
    tracks->has_failed = false;
    tracks->count = 0;
    tracks->position_bytes = 0;
    return tables;
}

static bool overlaps(const struct track *track, const struct span *span)
{
    return span->begin < track->high && track->low < span->high &&
           track->is_rows == (bool)(span->flags & ACCC_SPAN_ROWS);
}

static long divide_down(long dividend, long positive_divisor)
{
    return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

/* A launch of one iteration fits a track of any stride. */
bool tracks_place(const struct tracks *tracks, const struct reach *reach, struct skew *skew)
{
    long left = LONG_MAX, right = LONG_MIN;
    for (const struct span *span = reach->spans; span < reach->spans + reach->count; span++) {
        for (const struct track *track = tracks->items; track < tracks->items + tracks->count; track++) {
            if (!overlaps(track, span) || !(track->is_written || (span->flags & ACCC_SPAN_WRITTEN)))
                continue;
            if (!track->stride || (reach->iterations > 1 && span->stride != track->stride))
                return false;
            left = least(left, divide_down(track->lowest - span->end, track->stride) + 1);
            right = most(right, -divide_down(span->begin - track->highest, track->stride));
        }
    }
    if (left > right)
        left = right = least(most(0, right), left);
    *skew = (struct skew){left, right};
    return true;
}

static double stride_bytes(const struct span *span)
{
    return (double)span->stride *
           (span->flags & ACCC_SPAN_ROWS ? (double)(span->row_end - span->row_begin) / sizeof(void *) : 1);
}

/* A track that moves through the same array, or null. */
static const struct track *find_moving(const struct tracks *tracks, const struct span *span)
{
    for (const struct track *track = tracks->items; track < tracks->items + tracks->count; track++)
        if (track->stride && overlaps(track, span))
            return track;
    return NULL;
}

double tracks_shared_fraction(const struct tracks *tracks, const struct reach *reach)
{
    double shared = 0, all = 0;
    for (const struct span *span = reach->spans; span < reach->spans + reach->count; span++) {
        all += stride_bytes(span);
        shared += find_moving(tracks, span) ? stride_bytes(span) : 0;
    }
    return all > 0 ? shared / all : 0;
}

/* ---- Tables of rows ---- */

static bool rows_meet_track(const struct table *table, const struct track *track)
{
    return table->is_used && !track->is_rows && (table->is_written || track->is_written) &&
           rows_meet(&table->rows, (uintptr_t)track->low, (uintptr_t)track->high);
}

static bool add_table(struct tracks *tracks, const struct span *span)
{
    const struct table *table = tables_use(&tracks->tables, span);
    for (unsigned i = 0; table && i < tracks->count; i++)
        if (rows_meet_track(table, &tracks->items[i]))
            table = NULL;
    tracks->has_failed |= !table;
    return table;
}

/* ---- Adding a launch ---- */

/* The existing track that `wanted` can be merged into, or null. They must overlap, except that read-only bytes with no
 * stride, such as one coefficient for each time step, need only be adjacent. */
static struct track *find_own(struct tracks *tracks, const struct track *wanted)
{
    long slack = !wanted->stride && !wanted->is_written;
    for (struct track *track = tracks->items; track < tracks->items + tracks->count; track++)
        if (wanted->low < track->high + slack && track->low < wanted->high + slack && track->stride == wanted->stride &&
            track->is_written == wanted->is_written && track->is_rows == wanted->is_rows)
            return track;
    return NULL;
}

static void note_sharing(struct tracks *tracks, unsigned launch, const struct reach *reach)
{
    tracks->writes_shared[launch] = false;
    for (const struct span *span = reach->spans; span < reach->spans + reach->count; span++) {
        for (const struct track *track = tracks->items; track < tracks->items + tracks->count; track++) {
            if (!overlaps(track, span))
                continue;
            tracks->writes_shared[launch] |= span->flags & ACCC_SPAN_WRITTEN;
            tracks->writes_shared[track->launch] |= track->is_written;
        }
    }
}

static bool add_track(struct tracks *tracks, unsigned launch, const struct span *span, long stride, struct skew skew)
{
    long left, right;
    if (__builtin_mul_overflow(stride, skew.left, &left) || __builtin_mul_overflow(stride, skew.right - 1, &right) ||
        most(left, right) > LONG_MAX / 8 || least(left, right) < LONG_MIN / 8)
        return false;
    struct track added = {span->begin,
                          span->high,
                          stride,
                          span->begin + left,
                          span->end + right,
                          launch,
                          span->flags & ACCC_SPAN_WRITTEN,
                          span->flags & ACCC_SPAN_ROWS};
    struct track *track = find_own(tracks, &added);
    if (!track && tracks->count == MOST_TRACKS)
        return false;
    if (!track) {
        tracks->position_bytes += find_moving(tracks, span) ? 0 : stride_bytes(span);
        track = &tracks->items[tracks->count++];
        *track = added;
    }
    track->launch = launch;
    track->low = least(track->low, added.low);
    track->high = most(track->high, added.high);
    track->lowest = least(track->lowest, added.lowest);
    track->highest = most(track->highest, added.highest);
    for (unsigned i = 0; i < tracks->tables.count; i++)
        if (rows_meet_track(&tracks->tables.items[i], track))
            return false;
    return true;
}

bool tracks_add(struct tracks *tracks, unsigned launch, const struct reach *reach, struct skew skew)
{
    note_sharing(tracks, launch, reach);
    const struct span *end = reach->spans + reach->count;
    for (const struct span *span = reach->spans; span < end; span++) {
        const struct track *model = reach->iterations == 1 ? find_moving(tracks, span) : NULL;
        if (!add_track(tracks, launch, span, model ? model->stride : span->stride, skew) ||
            ((span->flags & ACCC_SPAN_ROWS) && !add_table(tracks, span)))
            return false;
    }
    for (const struct span *span = reach->spans; span < end; span++)
        if ((span->flags & ACCC_SPAN_LOADED) && tracks_meet(tracks, span->begin, span->high, false))
            return false;
    /* The pointers themselves must stay as they are until the batch has run. */
    for (const struct table *table = tracks->tables.items; table < tracks->tables.items + tracks->tables.count; table++)
        if (table->is_used && tracks_meet(tracks, table->low, table->high, false))
            return false;
    return true;
}

bool tracks_meet(const struct tracks *tracks, long low, long high, bool counts_reads)
{
    for (const struct track *track = tracks->items; track < tracks->items + tracks->count; track++)
        if (low < track->high && track->low < high && !track->is_rows && (counts_reads || track->is_written))
            return true;
    for (const struct table *table = tracks->tables.items; table < tracks->tables.items + tracks->tables.count; table++)
        if (table->is_used && (counts_reads || table->is_written) &&
            rows_meet(&table->rows, (uintptr_t)low, (uintptr_t)high))
            return true;
    return false;
}
