// Threads sleep on locks in managed memory, and write files from it, while another's regions keep taking the heap.
// REDEFINE: %{flags} = -D_GNU_SOURCE -pthread
// RUN: %{run-managed}
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

enum { THREADS = 3, ROUNDS = 300, BYTES = 1 << 20, WRITES = 10 };

static struct shared {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_rwlock_t readers;
    pthread_barrier_t barrier;
    sem_t semaphore;
    mtx_t recursive;
    int turn, total, *count;
} *shared;
static atomic_int running = THREADS + 1;

static void *take_turns(void *argument)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&shared->mutex);
        while (shared->turn % THREADS != (long)argument)
            pthread_cond_wait(&shared->changed, &shared->mutex);
        shared->turn++;
        pthread_cond_broadcast(&shared->changed);
        pthread_mutex_unlock(&shared->mutex);
        pthread_barrier_wait(&shared->barrier);
        sem_wait(&shared->semaphore);
        pthread_rwlock_wrlock(&shared->readers);
        assert(mtx_lock(&shared->recursive) == thrd_success && mtx_trylock(&shared->recursive) == thrd_success);
        shared->total++;
        mtx_unlock(&shared->recursive);
        mtx_unlock(&shared->recursive);
        pthread_rwlock_unlock(&shared->readers);
        sem_post(&shared->semaphore);
    }
    running--;
    return NULL;
}

static void *copy_through_file(void *unused)
{
    char *out = memset(malloc(BYTES), 'x', BYTES), *in = malloc(BYTES);
    FILE *file = tmpfile();
    for (int i = 0; i < WRITES; i++) {
        fseek(file, 0, SEEK_SET);
        assert(fwrite(out, 4, BYTES / 4, file) == BYTES / 4 && fflush(file) == 0);
        assert(pwrite(fileno(file), out, BYTES, BYTES) == BYTES && pread(fileno(file), in, BYTES, 0) == BYTES);
        assert(fread(in, 8, BYTES, file) == BYTES / 8 && memcmp(in, out, BYTES) == 0);
    }
    fclose(file);
    free(in);
    free(out);
    running--;
    return unused;
}

static atomic_int interruptions;

static void note_interruption(int number)
{
    interruptions += number == SIGURG;
}

static void *lock_once(void *unused)
{
    pthread_mutex_lock(&shared->mutex);
    pthread_mutex_unlock(&shared->mutex);
    return unused;
}

/* After a signal the kernel looks at the mutex again, which by then is on the device. */
static void interrupt_a_sleeper(struct shared *own)
{
    pthread_t sleeper;
    signal(SIGURG, note_interruption);
    pthread_mutex_lock(&own->mutex);
    pthread_create(&sleeper, NULL, lock_once, NULL);
    for (int round = 1; round <= 10; round++) {
#pragma acc serial
        *own->count = 0;
        pthread_kill(sleeper, SIGURG);
        while (interruptions < round)
            sched_yield();
    }
    pthread_mutex_unlock(&own->mutex);
    pthread_join(sleeper, NULL);
}

int main(void)
{
    struct shared *own = shared = calloc(1, sizeof *shared);
    own->count = calloc(1, sizeof *own->count);
    own->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_init(&own->changed, NULL);
    pthread_rwlock_init(&own->readers, NULL);
    pthread_barrier_init(&own->barrier, NULL, THREADS);
    sem_init(&own->semaphore, 0, 2);
    mtx_init(&own->recursive, mtx_plain | mtx_recursive);

    interrupt_a_sleeper(own);

    pthread_t threads[THREADS + 1];
    for (long i = 0; i <= THREADS; i++)
        pthread_create(&threads[i], NULL, i < THREADS ? take_turns : copy_through_file, (void *)i);
    int regions = 0;
    for (; running && regions < 10 * ROUNDS; regions++) {
#pragma acc serial
        ++*own->count;
    }
    for (int i = 0; i <= THREADS; i++)
        pthread_join(threads[i], NULL);
    assert(own->turn == THREADS * ROUNDS && own->total == THREADS * ROUNDS && *own->count == regions);

    /* A lock that is freed while it is held leaves nothing to the next one at its address. */
    pthread_mutex_lock(&own->mutex);
    free(own->count);
    free(own);
    own = calloc(1, sizeof *own);
    assert(pthread_mutex_trylock(&own->mutex) == 0);
    free(own);
    return 0;
}
