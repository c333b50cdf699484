/* Bulk work on the process's pool. */
#include "runtime/libacc/pool/parallel.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/pool.h"

#include <string.h>

/* Less than this is copied before a sleeping worker has woken. */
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
    union loop loop = {.body = body, .context = context, .count = count, .shares = 1};
    if (count < 2 || parallel_width() < 2 || !pool_try_acquire(pool_of_process())) {
        run_share(&loop, 0);
        return;
    }
    loop.shares = count < parallel_width() ? count : parallel_width();
    pool_run(pool_of_process(), (unsigned)loop.shares, run_share, &loop);
    pool_release(pool_of_process());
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

static void copy_in_parts(struct copy copy)
{
    size_t parts = copy.bytes / LEAST_BYTES_FOR_A_THREAD;
    if (parts < 2)
        parts = 1;
    else if (parts > parallel_width())
        parts = parallel_width();
    copy.part_bytes = memory_round_up(copy.bytes / parts + 1, CACHE_LINE);
    parallel_for(parts, copy_part, &copy);
}

void parallel_copy(void *to, const void *from, size_t bytes)
{
    copy_in_parts((struct copy){.to = to, .from = from, .bytes = bytes});
}

void parallel_zero(void *to, size_t bytes)
{
    copy_in_parts((struct copy){.to = to, .bytes = bytes});
}
