/* Keeps one buffer for each thread and use, and frees a thread's buffers when it exits. */
#include "runtime/libacc/pool/kernels/workspace.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { LARGEST_KEPT = 256 << 20 };

static _Thread_local struct workspace kept[WORKSPACE_USE_COUNT];
static pthread_key_t thread_exit_key;

static void free_kept(void *unused)
{
    (void)unused;
    for (int use = 0; use < WORKSPACE_USE_COUNT; use++) {
        free(kept[use].memory);
        kept[use] = (struct workspace){0};
    }
}

static void create_key(void)
{
    pthread_key_create(&thread_exit_key, free_kept);
}

static struct workspace allocate(size_t bytes, const struct accc_site *site)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(thread_exit_key, kept);
    struct workspace workspace = {memory_try_bulk(bytes), bytes};
    if (!workspace.memory)
        error_fatal(site, ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes for private and reduction variables", bytes);
    return workspace;
}

struct workspace workspace_take(enum workspace_use use, size_t count, size_t size, const struct accc_site *site)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = (size_t)-1;
    if (bytes == 0)
        return (struct workspace){0};
    struct workspace workspace = kept[use];
    kept[use] = (struct workspace){0};
    if (workspace.bytes >= bytes)
        return workspace;
    free(workspace.memory);
    return allocate(bytes, site);
}

void workspace_give_back(enum workspace_use use, struct workspace workspace)
{
    if (!workspace.memory)
        return;
    if (kept[use].memory || workspace.bytes > LARGEST_KEPT)
        free(workspace.memory);
    else
        kept[use] = workspace;
}
