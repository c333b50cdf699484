/* Makes locks work in managed memory. A thread sleeps on a lock through a system call, and the C library aborts if that
 * call fails because the lock's page is on a device. So for a lock in managed memory, every library in the process uses
 * a twin in ordinary memory instead (see accc_managed_twin). Locking then also brings nothing back from the device.
 *
 * These functions all take at most four integers or pointers and return an int, so one signature serves for all. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <pthread.h>
#include <semaphore.h>

typedef int lock_function(void *, void *, void *, void *);

/* Whether the functions below are really the ones in use. A sanitizer or the program may have replaced some of them.
 * Twins are then not used, since all the functions must agree on where a lock is. */
static bool are_in_force(void);

static void *twin_of(void *object, size_t bytes)
{
    return accc_managed_contains(object) && are_in_force() ? accc_managed_twin(object, bytes, 0) : object;
}

/* Initialises the object itself. Its twin copies it on first use, just as it would copy a static initialiser. */
static int initialize(lock_function *next, size_t bytes, void *object, void *b, void *c, void *d)
{
    accc_managed_forget_twins(object, bytes);
    return next(object, b, c, d);
}

static int destroy(lock_function *next, size_t bytes, void *object)
{
    int result = next(twin_of(object, bytes), NULL, NULL, NULL);
    if (result == 0)
        accc_managed_forget_twins(object, bytes);
    return result;
}

#define INTERPOSE(name, version, call)                                \
    static int own_##name(void *a, void *b, void *c, void *d)         \
    {                                                                 \
        static _Atomic(void *) cache;                                 \
        lock_function *next = next_version(&cache, #name, (version)); \
        (void)b, (void)c, (void)d;                                    \
        return call;                                                  \
    }                                                                 \
    COMMON_INTERPOSER lock_function interposed_##name __asm__(#name) __attribute__((alias("own_" #name)));

/* Before glibc 2.36, dlsym returns the oldest version of a symbol, and the oldest condition variables have a different
 * layout. */
#define CONDITION_VERSION "GLIBC_2.3.2"

#define LIFETIME(prefix, type, version)                                           \
    INTERPOSE(prefix##_init, version, initialize(next, sizeof(type), a, b, c, d)) \
    INTERPOSE(prefix##_destroy, version, destroy(next, sizeof(type), a))
#define USE(name, type) INTERPOSE(name, NULL, next(twin_of(a, sizeof(type)), b, c, d))
#define WAKE(name, version) INTERPOSE(name, version, next(twin_of(a, sizeof(pthread_cond_t)), b, c, d))
#define WAIT(name, version) \
    INTERPOSE(name, version, next(twin_of(a, sizeof(pthread_cond_t)), twin_of(b, sizeof(pthread_mutex_t)), c, d))

LIFETIME(pthread_mutex, pthread_mutex_t, NULL)
USE(pthread_mutex_lock, pthread_mutex_t)
USE(pthread_mutex_trylock, pthread_mutex_t)
USE(pthread_mutex_timedlock, pthread_mutex_t)
USE(pthread_mutex_clocklock, pthread_mutex_t)
USE(pthread_mutex_unlock, pthread_mutex_t)
USE(pthread_mutex_consistent, pthread_mutex_t)
USE(pthread_mutex_getprioceiling, pthread_mutex_t)
USE(pthread_mutex_setprioceiling, pthread_mutex_t)

LIFETIME(pthread_cond, pthread_cond_t, CONDITION_VERSION)
WAKE(pthread_cond_signal, CONDITION_VERSION)
WAKE(pthread_cond_broadcast, CONDITION_VERSION)
WAIT(pthread_cond_wait, CONDITION_VERSION)
WAIT(pthread_cond_timedwait, CONDITION_VERSION)
WAIT(pthread_cond_clockwait, NULL)

LIFETIME(pthread_rwlock, pthread_rwlock_t, NULL)
USE(pthread_rwlock_rdlock, pthread_rwlock_t)
USE(pthread_rwlock_tryrdlock, pthread_rwlock_t)
USE(pthread_rwlock_timedrdlock, pthread_rwlock_t)
USE(pthread_rwlock_clockrdlock, pthread_rwlock_t)
USE(pthread_rwlock_wrlock, pthread_rwlock_t)
USE(pthread_rwlock_trywrlock, pthread_rwlock_t)
USE(pthread_rwlock_timedwrlock, pthread_rwlock_t)
USE(pthread_rwlock_clockwrlock, pthread_rwlock_t)
USE(pthread_rwlock_unlock, pthread_rwlock_t)

LIFETIME(pthread_barrier, pthread_barrier_t, NULL)
USE(pthread_barrier_wait, pthread_barrier_t)

LIFETIME(sem, sem_t, NULL)
USE(sem_wait, sem_t)
USE(sem_trywait, sem_t)
USE(sem_timedwait, sem_t)
USE(sem_clockwait, sem_t)
USE(sem_post, sem_t)
USE(sem_getvalue, sem_t)

/* C11's types are POSIX's under other names. Their destructors return nothing, and cannot fail. */
#define C11_LIFETIME(prefix, type)                                             \
    INTERPOSE(prefix##_init, NULL, initialize(next, sizeof(type), a, b, c, d)) \
    INTERPOSE(prefix##_destroy, NULL, (destroy(next, sizeof(type), a), accc_managed_forget_twins(a, sizeof(type)), 0))

C11_LIFETIME(mtx, pthread_mutex_t)
USE(mtx_lock, pthread_mutex_t)
USE(mtx_trylock, pthread_mutex_t)
USE(mtx_timedlock, pthread_mutex_t)
USE(mtx_unlock, pthread_mutex_t)

C11_LIFETIME(cnd, pthread_cond_t)
WAKE(cnd_signal, NULL)
WAKE(cnd_broadcast, NULL)
WAIT(cnd_wait, NULL)
WAIT(cnd_timedwait, NULL)

#define IS_OWN(name) (interposed_##name == own_##name)

static bool are_in_force(void)
{
    return IS_OWN(pthread_mutex_lock) && IS_OWN(pthread_cond_wait) && IS_OWN(pthread_rwlock_rdlock) &&
           IS_OWN(pthread_barrier_wait) && IS_OWN(sem_wait) && IS_OWN(mtx_lock);
}
