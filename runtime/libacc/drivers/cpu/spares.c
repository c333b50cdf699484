/* Keeps freed blocks in a list. Their total size is at most twice the most that was ever in use at once, and at most an
 * eighth of the machine's memory. When the list is over a limit, the oldest blocks are freed first. */
#include "runtime/libacc/drivers/cpu/spares.h"

#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Null unless the program runs under AddressSanitizer. Blocks are then not reused, so that it sees every overrun and
 * every free. */
extern void __asan_init(void) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

enum {
    LEAST_BYTES = 128 << 10, /* the C library reuses smaller blocks itself */
    MOST_KEPT = 128,
    KEPT_FRACTION = 8, /* of the machine's memory */
    /* Blocks on huge pages start at different multiples of this offset. Otherwise the same element of every array would
     * fall in the same cache set. */
    STAGGER = 4096 + 5 * CACHE_LINE,
    STAGGERS = 32
};

struct spare {
    void *address;
    size_t bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct spare kept[MOST_KEPT]; /* oldest first */
static size_t kept_count, kept_bytes, used_bytes, most_used_bytes, fresh_count;

bool spares_serve(size_t bytes)
{
    return bytes >= LEAST_BYTES && !__asan_init;
}

static void *take(size_t at)
{
    void *address = kept[at].address;
    kept_bytes -= kept[at].bytes;
    memmove(&kept[at], &kept[at + 1], (--kept_count - at) * sizeof *kept);
    return address;
}

static void free_block(void *address, size_t bytes)
{
    free(bytes < MEMORY_LEAST_HUGE ? address : (char *)address - (uintptr_t)address % MEMORY_HUGE_PAGE);
}

static void trim(size_t count, size_t bytes)
{
    while (kept_count > count || kept_bytes > bytes) {
        size_t oldest = kept[0].bytes;
        free_block(take(0), oldest);
    }
}

static void *allocate_fresh(size_t bytes)
{
    size_t offset = bytes < MEMORY_LEAST_HUGE ? 0 : fresh_count++ % STAGGERS * STAGGER;
    char *block = memory_try_bulk(bytes + offset);
    if (!block) {
        trim(0, 0);
        block = memory_try_bulk(bytes + offset);
    }
    return block ? block + offset : NULL;
}

/* Runs in the child after fork, and forgets the list, which another thread may have been changing. Holding the lock
 * across the fork instead would take it before the devices' locks, which is the wrong order. */
static void start_afresh(void)
{
    pthread_mutex_init(&lock, NULL);
    kept_count = kept_bytes = 0;
}

static void survive_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

static void lock_spares(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survive_fork);
    pthread_mutex_lock(&lock);
}

void *spares_allocate(size_t bytes, bool *is_fresh)
{
    lock_spares();
    size_t at = kept_count;
    while (at > 0 && kept[at - 1].bytes != bytes)
        at--;
    *is_fresh = at == 0;
    void *address = at > 0 ? take(at - 1) : allocate_fresh(bytes);
    used_bytes += address ? bytes : 0;
    most_used_bytes = used_bytes > most_used_bytes ? used_bytes : most_used_bytes;
    pthread_mutex_unlock(&lock);
    return address;
}

void spares_release(void *address, size_t bytes)
{
    static size_t machine_bytes;
    lock_spares();
    if (!machine_bytes)
        machine_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    trim(MOST_KEPT - 1, kept_bytes);
    kept[kept_count++] = (struct spare){address, bytes};
    kept_bytes += bytes;
    used_bytes -= bytes;
    trim(MOST_KEPT,
         2 * most_used_bytes < machine_bytes / KEPT_FRACTION ? 2 * most_used_bytes : machine_bytes / KEPT_FRACTION);
    pthread_mutex_unlock(&lock);
}

void spares_free_all(void)
{
    lock_spares();
    trim(0, 0);
    pthread_mutex_unlock(&lock);
}
