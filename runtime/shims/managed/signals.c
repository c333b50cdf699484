/* Keeps SIGSEGV working for managed memory, which comes back to the host through that signal. The program's own handler
 * must not replace libacc's. And no thread may block the signal, since Linux kills a process that faults while it is
 * blocked. POSIX leaves such a fault undefined, so no correct program relies on blocking it. */
#include "runtime/shims/managed/signals.h"

#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <pthread.h>
#include <time.h>

const sigset_t *signals_without_faults(const sigset_t *set, sigset_t *copy)
{
    if (!set)
        return NULL;
    *copy = *set;
    sigdelset(copy, SIGSEGV);
    return copy;
}

/* Unblocks SIGSEGV, since a process inherits its parent's signal mask. */
__attribute__((constructor(101))) static void allow_faults(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    NEXT(pthread_sigmask)(SIG_UNBLOCK, &faults, NULL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* ---- Handlers ---- */

INTERPOSER int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (number == SIGSEGV && accc_managed_replace_handler(action, old))
        return 0;
    struct sigaction copy = action ? *action : (struct sigaction){0};
    sigdelset(&copy.sa_mask, SIGSEGV);
    return NEXT(sigaction)(number, action ? &copy : NULL, old);
}

static sighandler_t set_handler(__typeof__(signal) *next, int number, sighandler_t handler, int flags)
{
    struct sigaction old, action = {.sa_handler = handler, .sa_flags = flags};
    if (number == SIGSEGV && accc_managed_replace_handler(&action, &old))
        return old.sa_handler;
    return next(number, handler);
}

INTERPOSER sighandler_t signal(int number, sighandler_t handler)
{
    return set_handler(NEXT(signal), number, handler, 0);
}

/* The headers turn `signal` into this under -std=c11 and the like. */
INTERPOSER sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return set_handler(NEXT(__sysv_signal), number, handler, (int)SA_RESETHAND);
}

/* ---- Masks ---- */

/* Works on copies, since either set may be in managed memory, which must not be passed to a system call. */
static int change_mask(__typeof__(sigprocmask) *next, int how, const sigset_t *set, sigset_t *old)
{
    sigset_t copy, previous;
    sigemptyset(&previous);
    int result = next(how, signals_without_faults(set, &copy), &previous);
    if (old && result == 0)
        *old = previous;
    return result;
}

INTERPOSER int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(NEXT(sigprocmask), how, set, old);
}

INTERPOSER int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(NEXT(pthread_sigmask), how, set, old);
}

#if __GLIBC_PREREQ(2, 32)
INTERPOSER int pthread_attr_setsigmask_np(pthread_attr_t *attributes, const sigset_t *set)
{
    sigset_t copy;
    return NEXT(pthread_attr_setsigmask_np)(attributes, signals_without_faults(set, &copy));
}
#endif

/* The older BSD and System V functions. The headers mark them as deprecated, so they are defined under other C names,
 * with asm labels. */
#define OLD_MASK_FUNCTION(name, result)                                  \
    INTERPOSER int interposed_##name(int argument) __asm__(#name);       \
    int interposed_##name(int argument)                                  \
    {                                                                    \
        static _Atomic(void *) cache;                                    \
        int (*next)(int) = (int (*)(int))next_definition(&cache, #name); \
        return result;                                                   \
    }

OLD_MASK_FUNCTION(sigblock, next(argument & ~(1 << (SIGSEGV - 1))))
OLD_MASK_FUNCTION(sigsetmask, next(argument & ~(1 << (SIGSEGV - 1))))
OLD_MASK_FUNCTION(sighold, argument == SIGSEGV ? 0 : next(argument))

/* ---- Timers ---- */

struct notification {
    void (*function)(union sigval);
    union sigval value;
    struct notification *next;
};

static void notify(union sigval value)
{
    const struct notification *notification = value.sival_ptr;
    allow_faults();
    notification->function(notification->value);
}

/* A timer's thread may start after the timer is deleted, so these records are never freed. Timers with the same
 * function and value share one. */
static struct notification *find_notification(const struct sigevent *event)
{
    static _Atomic(struct notification *) all;
    for (struct notification *known = all; known; known = known->next)
        if (known->function == event->sigev_notify_function && known->value.sival_ptr == event->sigev_value.sival_ptr)
            return known;
    struct notification *made = accc_stage_allocate(sizeof *made);
    if (!made)
        return NULL;
    *made = (struct notification){event->sigev_notify_function, event->sigev_value, all};
    while (!atomic_compare_exchange_weak(&all, &made->next, made))
        continue;
    return made;
}

/* The C library runs a timer's function with every signal blocked, so wrap it in one that unblocks SIGSEGV. */
INTERPOSER int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    static _Atomic(void *) next;
    struct sigevent copy = event ? *event : (struct sigevent){0};
    if (event && event->sigev_notify == SIGEV_THREAD) {
        copy.sigev_notify_function = notify;
        if (!(copy.sigev_value.sival_ptr = find_notification(event)))
            return -1;
    }
    return ((__typeof__(timer_create) *)next_version(&next, "timer_create", "GLIBC_2.3.3"))(clock, event ? &copy : NULL,
                                                                                            timer);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
