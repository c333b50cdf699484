/* Keeps the twins in a set of ranges. Finding an existing twin takes only a read lock, so that a signal handler can
 * call sem_post. */
#include "runtime/extensions/managed/twins.h"

#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct twin {
    struct range object;
    void *memory;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static struct range_set twins;
static atomic_bool has_had_twins;

static void take_lock(void)
{
    pthread_rwlock_wrlock(&lock);
}

static void give_lock(void)
{
    pthread_rwlock_unlock(&lock);
}

/* In the child after fork, the lock is reinitialised instead of unlocked, since it records the parent's thread as its
 * writer. */
static void renew_lock(void)
{
    pthread_rwlock_init(&lock, NULL);
}

static void start(void)
{
    pthread_atfork(take_lock, give_lock, renew_lock);
    atomic_store(&has_had_twins, true);
}

static void *find_exactly(struct range object)
{
    const struct twin *twin = (const struct twin *)range_set_find(&twins, object.start, object.bytes);
    return twin && twin->object.start == object.start && twin->object.bytes == object.bytes ? twin->memory : NULL;
}

static void remove_within(struct range range)
{
    for (struct twin *twin; (twin = (struct twin *)range_set_find(&twins, range.start, range.bytes));) {
        range_set_remove(&twins, &twin->object);
        free(twin->memory);
        free(twin);
    }
}

/* The copy is made without the lock, since reading the object may wait for a device. */
static void *add(struct range object, size_t stack_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    void *made = stack_bytes ? memory_allocate(1, stack_bytes) : memory_copy(object.start, object.bytes);
    take_lock();
    void *memory = find_exactly(object);
    if (memory) {
        free(made);
    } else {
        remove_within(object);
        memory = made;
        range_set_add(&twins, memory_copy(&(struct twin){object, made}, sizeof(struct twin)));
    }
    give_lock();
    return memory;
}

void *twins_find(struct range object, size_t stack_bytes)
{
    pthread_rwlock_rdlock(&lock);
    void *memory = find_exactly(object);
    give_lock();
    return memory ? memory : add(object, stack_bytes);
}

bool twins_may_exist(void)
{
    return atomic_load(&has_had_twins);
}

void twins_forget(struct range range)
{
    take_lock();
    remove_within(range);
    give_lock();
}
