/* Implements parallel loops and copies as jobs for a thread pool. */
#include "runtime/libacc/pool/parallel.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/pool.h"

#include <string.h>

/* A smaller copy would be finished before a sleeping worker had woken up. */
enum { LEAST_BYTES_FOR_A_THREAD = 512 << 10 };

union loop {
    struct {
        void (*body)(void *context, size_t index);
        void *context;
        size_t count, shares;
    };
    unsigned char bytes[POOL_JOB_BYTES];
};

static void run_share(const void *job, unsigned share)
{
    union loop loop;
    memcpy(&loop, job, sizeof loop);
    for (size_t i = loop.count * share / loop.shares; i < loop.count * (share + 1) / loop.shares; i++)
        loop.body(loop.context, i);
}

size_t parallel_width(void)
{
    return pool_width(pool_of_process());
}

void parallel_for(size_t count, void (*body)(void *context, size_t index), void *context)
{
    parallel_for_on(NULL, count, body, context);
}

void parallel_for_on(struct pool *pool, size_t count, void (*body)(void *context, size_t index), void *context)
{
    union loop loop = {.body = body, .context = context, .count = count, .shares = 1};
    if (count >= 2 && pool)
        pool_enter(pool);
    else if (count >= 2)
        pool = pool_of_process();
    if (count < 2 || pool_width(pool) < 2 || !pool_try_acquire(pool)) {
        run_share(&loop, 0);
        return;
    }
    loop.shares = count < pool_width(pool) ? count : pool_width(pool);
    pool_run(pool, (unsigned)loop.shares, run_share, &loop);
    pool_release(pool);
}

struct copy {
    char *to;
    const char *from; /* null for zeros */
    size_t bytes, part_bytes;
};

static void copy_part(void *context, size_t index)
{
    const struct copy *copy = context;
    size_t offset = index * copy->part_bytes;
    if (offset >= copy->bytes)
        return;
    size_t bytes = copy->bytes - offset < copy->part_bytes ? copy->bytes - offset : copy->part_bytes;
    if (copy->from)
        memcpy(copy->to + offset, copy->from + offset, bytes);
    else
        memset(copy->to + offset, 0, bytes);
}

void parallel_copy_on(struct pool *pool, void *to, const void *from, size_t bytes)
{
    size_t parts = bytes / LEAST_BYTES_FOR_A_THREAD;
    size_t width = parts < 2 ? 1 : pool ? pool_width(pool) : parallel_width();
    if (parts == 0 || parts > width)
        parts = width;
    struct copy copy = {to, from, bytes, memory_round_up(bytes / parts + 1, CACHE_LINE)};
    parallel_for_on(pool, parts, copy_part, &copy);
}

void parallel_copy(void *to, const void *from, size_t bytes)
{
    parallel_copy_on(NULL, to, from, bytes);
}
