/* Keeps the table of homes and the pages' protection in step. */
#include "runtime/extensions/managed/pages.h"

#include "runtime/libacc/base/error.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>

/* Each boundary between protections costs a mapping, and by default Linux allows a process 65,530. */
enum { MOST_BOUNDARIES = 16384 };

static size_t boundary_count; /* between granules whose homes differ */

struct run pages_covering(struct range range)
{
    size_t room = range_end(arena_range()) - (uintptr_t)range.start;
    size_t last = range.bytes == 0 ? 0 : (range.bytes < room ? range.bytes : room) - 1;
    return (struct run){arena_granule(range.start), arena_granule(range.start + last) + 1};
}

struct range pages_range(struct run run)
{
    return (struct range){arena.start + run.first * GRANULE_BYTES, (run.end - run.first) * GRANULE_BYTES};
}

struct run pages_find(struct run within, enum home home)
{
    const unsigned char *found = memchr(arena.homes + within.first, (int)home, within.end - within.first);
    struct run run = {found ? (size_t)(found - arena.homes) : within.end, 0};
    for (run.end = run.first; run.end < within.end && arena.homes[run.end] == home;)
        run.end++;
    return run;
}

size_t pages_count_before(size_t granule, enum home home, size_t most)
{
    size_t count = 0;
    while (count < most && count < granule && arena.homes[granule - count - 1] <= home)
        count++;
    return count;
}

bool pages_are_fragmented(void)
{
    return boundary_count > MOST_BOUNDARIES;
}

static size_t count_boundaries(struct run run)
{
    size_t count = 0;
    for (size_t i = run.first ? run.first : 1; i <= run.end && i < arena.capacity / GRANULE_BYTES; i++)
        count += arena.homes[i] != arena.homes[i - 1];
    return count;
}

static void protect(struct range range, enum home home)
{
    static const int protections[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
    if (mprotect(range.start, range.bytes, protections[home]) != 0)
        error_fatal(NULL, ERROR_SYSTEM, "cannot change the protection of managed memory: %m");
}

void pages_set(struct run run, enum home home)
{
    protect(pages_range(run), home);
    boundary_count -= count_boundaries(run);
    memset(arena.homes + run.first, (int)home, run.end - run.first);
    boundary_count += count_boundaries(run);
}

static bool move(struct range range, char *to)
{
    return mremap(range.start, range.bytes, range.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED;
}

/* The pages are moved to a spare address with mremap while they are filled, so a thread that touches them meanwhile
 * still faults, and waits for the lock. mremap can move only one mapping at a time. If the program has split the range,
 * as mlock does, it is filled in halves, and as a last resort a single granule is filled in place. */
void pages_fill(struct run run, void (*fill)(struct range range, void *to))
{
    struct range range = pages_range(run), parked = {range.start + arena.capacity, range.bytes};
    assert(range.bytes > 0);
    if (move(range, parked.start)) {
        protect(parked, HOME_HOST);
        fill(range, parked.start);
        protect(parked, HOME_BOTH);
        if (!move(parked, range.start) ||
            mmap(parked.start, parked.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
                 0) == MAP_FAILED)
            error_fatal(NULL, ERROR_SYSTEM, "cannot move managed memory into place: %m");
    } else if (run.end - run.first > 1) {
        size_t middle = run.first + (run.end - run.first) / 2;
        pages_fill((struct run){run.first, middle}, fill);
        pages_fill((struct run){middle, run.end}, fill);
    } else {
        protect(range, HOME_HOST);
        fill(range, range.start);
    }
    pages_set(run, HOME_BOTH);
}
