/* Lets a thread wait until another makes a condition true. A waiter spins, then yields its core, then sleeps on a
 * futex. Waking costs no system call unless a thread is asleep.
 *
 * A sleeper first counts itself as asleep and then tests its condition. A waker first changes the condition and then
 * looks for sleepers. At least one of them sees the other's store, so no wake is lost, but only if all four accesses
 * are sequentially consistent. Conditions must therefore be stored and loaded with C's default memory ordering. */
#ifndef LIBACC_BASE_EVENT_H
#define LIBACC_BASE_EVENT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

/* Nanoseconds on the monotonic clock. */
int64_t clock_now(void);

typedef bool condition_function(void *context);

/* How long a waiting thread stays awake. Both times are in nanoseconds from the start of the wait. */
struct patience {
    int64_t spin;  /* until this time, spin without giving up the core */
    int64_t yield; /* until this time, call sched_yield between polls */
};

/* Polls until the condition is met. Returns false if `patience` runs out first. It is inline so that the compiler can
 * inline the condition too. */
static inline bool spin_until(condition_function *is_met, void *context, struct patience patience);

/* Something that threads can sleep on until event_notify wakes them. Initialise it with zeros. */
struct event {
    atomic_uint sequence; /* the futex word */
    atomic_uint sleepers;
};

/* Sleeps until the condition is met, and returns true. Returns false once clock_now reaches `deadline`; 0 means no
 * deadline. */
bool event_sleep(struct event *event, condition_function *is_met, void *context, int64_t deadline);

static inline void event_notify(struct event *event);

/* ---- Futexes. futex_wake wakes only the sleepers whose mask has a bit in common with its mask ---- */

void futex_sleep(atomic_uint *word, unsigned expected, unsigned mask, int64_t deadline);
/* Increments the word before waking, so that a thread that is about to sleep on the old value stays awake. */
void futex_wake(atomic_uint *word, unsigned mask);

/* ---- The inline functions ---- */

/* Called between rounds of polling: reads the clock, and yields the core once the time for spinning is over. `*start`
 * must be 0 at the first call. Returns false when `patience` has run out. */
bool spin_go_on(int64_t *start, struct patience patience);

static inline bool spin_until(condition_function *is_met, void *context, struct patience patience)
{
    enum { POLLS_BETWEEN_CLOCK_READINGS = 16 };
    int64_t start = 0;
    do {
        for (int i = 0; i < POLLS_BETWEEN_CLOCK_READINGS; i++) {
            if (is_met(context))
                return true;
#if defined __x86_64__ || defined __i386__
            __builtin_ia32_pause();
#elif defined __aarch64__
            __asm__ volatile("isb");
#endif
        }
    } while (spin_go_on(&start, patience));
    return false;
}

static inline void event_notify(struct event *event)
{
    if (atomic_load(&event->sleepers) != 0)
        futex_wake(&event->sequence, ~0U);
}

#endif
