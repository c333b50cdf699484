/* The parts of waiting that are not inline in event.h: reading the clock, yielding, and the futex system calls. */
#include "runtime/libacc/base/event.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

bool spin_go_on(int64_t *start, struct patience patience)
{
    int64_t now = clock_now();
    if (*start == 0)
        *start = now;
    if (now - *start < patience.spin)
        return true;
    if (now - *start >= patience.yield)
        return false;
    sched_yield();
    return true;
}

void futex_sleep(atomic_uint *word, unsigned expected, unsigned mask, int64_t deadline)
{
    int users_errno = errno;
    struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline ? &until : NULL, NULL, mask);
    errno = users_errno;
}

void futex_wake(atomic_uint *word, unsigned mask)
{
    atomic_fetch_add(word, 1);
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, mask);
}

bool event_sleep(struct event *event, condition_function *is_met, void *context, int64_t deadline)
{
    bool was_met;
    atomic_fetch_add(&event->sleepers, 1);
    for (;;) {
        unsigned sequence = atomic_load(&event->sequence);
        was_met = is_met(context);
        if (was_met || (deadline && clock_now() >= deadline))
            break;
        futex_sleep(&event->sequence, sequence, ~0U, deadline);
    }
    atomic_fetch_sub(&event->sleepers, 1);
    return was_met;
}
