/* Recycles the memory of launches. Each thread keeps a batch of free blocks, and exchanges whole batches with a shared
 * depot. No thread waits for the depot: one that finds it locked, empty or full uses malloc and free. */
#include "runtime/libacc/queue/launch_memory.h"

#include "runtime/libacc/queue/ring.h"

#include <pthread.h>
#include <stdlib.h>

/* A block has room for a kernel with about ten arrays. A typical launch fills only the first USUAL_BYTES. */
enum { BLOCK_BYTES = 512, USUAL_BYTES = 320, BATCH_BLOCKS = 32, DEPOT_BATCHES = 2 * RING_PACKETS / BATCH_BLOCKS };

struct batch {
    size_t count;
    struct device_launch *blocks[BATCH_BLOCKS];
};

static struct {
    pthread_mutex_t lock;
    size_t count;
    struct batch batches[DEPOT_BATCHES];
} depot = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct batch *own;
static pthread_key_t thread_exit_key;

static void free_own(void *unused)
{
    (void)unused;
    while (own->count > 0)
        free(own->blocks[--own->count]);
    free(own);
    own = NULL;
}

static void create_key(void)
{
    pthread_key_create(&thread_exit_key, free_own);
}

static struct batch *own_batch(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!own) {
        pthread_once(&once, create_key);
        own = memory_allocate(1, sizeof *own);
        pthread_setspecific(thread_exit_key, own);
    }
    return own;
}

/* Fills an empty batch, or empties a full one, if the depot can. */
static void trade(struct batch *batch)
{
    if (pthread_mutex_trylock(&depot.lock) != 0)
        return;
    if (batch->count == 0 && depot.count > 0) {
        *batch = depot.batches[--depot.count];
    } else if (batch->count > 0 && depot.count < DEPOT_BATCHES) {
        depot.batches[depot.count++] = *batch;
        batch->count = 0;
    }
    pthread_mutex_unlock(&depot.lock);
}

struct device_launch *launch_memory_take(size_t bytes)
{
    if (bytes > BLOCK_BYTES)
        return memory_allocate(1, bytes);
    struct batch *batch = own_batch();
    if (batch->count == 0)
        trade(batch);
    if (batch->count == 0)
        return memory_allocate_aligned(BLOCK_BYTES, CACHE_LINE);
    /* Prefetch the block for the next launch, which is still in the cache of the thread that gave it back. */
    for (size_t offset = 0; batch->count > 1 && offset < USUAL_BYTES; offset += CACHE_LINE)
        prefetch_for_writing((char *)batch->blocks[batch->count - 2] + offset);
    return batch->blocks[--batch->count];
}

void launch_memory_give(struct device_launch *launch)
{
    struct batch *batch = own_batch();
    if (batch->count == BATCH_BLOCKS)
        trade(batch);
    if (launch->bytes > 0 && launch->bytes <= BLOCK_BYTES && batch->count < BATCH_BLOCKS)
        batch->blocks[batch->count++] = launch;
    else
        free(launch);
}
