/* Waiting for another thread: spin, then yield the core, then sleep on a futex.
 *
 * A sleeper announces itself and then tests its condition; a waker changes the condition and then looks for sleepers.
 * One of them sees the other only if all four accesses are sequentially consistent, so conditions must be stored and
 * loaded with C's default ordering. Waking costs no system call unless a thread is asleep. */
#ifndef LIBACC_BASE_EVENT_H
#define LIBACC_BASE_EVENT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

/* Nanoseconds on the monotonic clock. */
int64_t clock_now(void);

typedef bool condition_function(void *context);

/* How long to stay awake, in nanoseconds from the start of a wait. */
struct patience {
    int64_t spin;  /* keep the core until then */
    int64_t yield; /* offer it to other threads until then */
};

/* False if patience ran out first. Inline, so that the condition is too. */
static inline bool spin_until(condition_function *is_met, void *context, struct patience patience);

/* Starts zeroed. */
struct event {
    atomic_uint sequence; /* the futex word */
    atomic_uint sleepers;
};

/* Sleeps until the condition is met, or returns false at the deadline, unless that is 0. */
bool event_sleep(struct event *event, condition_function *is_met, void *context, int64_t deadline);

static inline void event_notify(struct event *event);

/* ---- Futexes. A wake reaches the sleepers whose mask shares a bit with its own ---- */

void futex_sleep(atomic_uint *word, unsigned expected, unsigned mask, int64_t deadline);
/* Changes the word first, so that a thread about to sleep on its old value does not. */
void futex_wake(atomic_uint *word, unsigned mask);

/* ---- The inline functions ---- */

/* One step of a long spin. `start` is 0 at first. False when patience has run out. */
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
