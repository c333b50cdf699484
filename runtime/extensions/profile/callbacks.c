/* The lists may be changed while an event's callbacks are running, by those callbacks or by other threads (section
 * 5.5). So the lock is not held during a callback. Each entry has a serial number, and after each callback the event
 * takes the lock and looks for the entry with the next number. */
#include "runtime/extensions/profile/callbacks.h"

#include "runtime/libacc/base/error.h"

#include <pthread.h>
#include <string.h>

enum { SLOT_ERROR = acc_ev_wait_end + 1, SLOT_FINISHED, SLOT_UNFORESEEN, SLOT_GANGS, SLOT_END, SLOT_COUNT };

struct entry {
    acc_callback callback;
    uint64_t serial;
    unsigned references;
    bool is_disabled;
};

struct list {
    struct entry *entries; /* in order of registration */
    size_t count, capacity;
    bool is_disabled;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static struct list lists[SLOT_COUNT]; /* the list for acc_ev_none only holds the toggle for all events */
static uint64_t last_serial;
static bool is_settled, is_closed;
static atomic_uint wanted_slots;
static _Thread_local bool is_changing, is_thread_disabled;

static void lock_to_change(void)
{
    pthread_rwlock_wrlock(&lock);
    is_changing = true;
}

bool callbacks_are_changing(void)
{
    return is_changing;
}

/* SLOT_COUNT if there is no such event. */
static unsigned slot_of(acc_event_t type)
{
    if (type == acc_ev_error)
        return SLOT_ERROR;
    if (type >= accc_ev_finished && type <= accc_ev_end)
        return SLOT_FINISHED + (type - accc_ev_finished);
    return (unsigned)type <= acc_ev_wait_end ? (unsigned)type : SLOT_COUNT;
}

static bool is_enabled(unsigned slot)
{
    return !lists[acc_ev_none].is_disabled && !lists[slot].is_disabled && (!is_closed || slot == SLOT_ERROR);
}

static void unlock_and_publish(void)
{
    unsigned slots = 0;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        for (size_t i = 0; is_enabled(slot) && i < lists[slot].count; i++)
            slots |= (unsigned)!lists[slot].entries[i].is_disabled << slot;
    atomic_store(&wanted_slots, slots);
    if (lists[SLOT_FINISHED].count > 0)
        hooks.is_timing = true;
    hooks.traces_gangs = slots >> SLOT_GANGS & 1;
    /* These events are raised even when profiling is off, so a tool that listens only to them need not turn it on and
     * slow the program. */
    slots &= ~(1U << SLOT_ERROR | 1U << acc_ev_runtime_shutdown | 1U << SLOT_END);
    hooks.is_profiling = slots || !is_settled;
    is_changing = false;
    pthread_rwlock_unlock(&lock);
}

/* Runs in the child after fork, since other threads may have held the lock for reading. The lock cannot simply be held
 * across the fork: libacc may still have to wait for queues then, and their threads need it. */
static void renew_lock(void)
{
    lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

void callbacks_open(void)
{
    pthread_atfork(NULL, NULL, renew_lock);
    hooks.is_profiling = true;
}

void callbacks_settle(void)
{
    lock_to_change();
    is_settled = true;
    unlock_and_publish();
}

void callbacks_close(void)
{
    lock_to_change();
    is_closed = true;
    unlock_and_publish();
}

/* ---- Registering ---- */

static void change_entry(struct list *list, acc_callback callback, acc_register_t how, bool is_on)
{
    size_t at = 0;
    while (at < list->count && list->entries[at].callback != callback)
        at++;
    if (at == list->count) {
        if (how != acc_reg || !is_on)
            return;
        list->entries = memory_grow(list->entries, list->count, &list->capacity, sizeof *list->entries);
        list->entries[list->count++] = (struct entry){.callback = callback, .serial = ++last_serial};
    }
    struct entry *entry = &list->entries[at];
    if (how == acc_toggle)
        entry->is_disabled = !is_on;
    else if (is_on)
        entry->references++;
    else if (--entry->references == 0)
        memmove(entry, entry + 1, (--list->count - at) * sizeof *entry);
}

void callbacks_change(const struct accc_site *site, acc_event_t type, acc_callback callback, acc_register_t how,
                      bool is_on)
{
    unsigned slot = slot_of(type);
    if (slot == SLOT_COUNT)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "%d is not an event of acc_event_t", (int)type);
    if ((unsigned)how > acc_toggle_per_thread)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "%d is not acc_reg, acc_toggle or acc_toggle_per_thread", (int)how);
    if (how == acc_toggle_per_thread) {
        if (type != acc_ev_none || callback)
            error_fatal(site, ERROR_INVALID_ARGUMENT, "acc_toggle_per_thread takes acc_ev_none and a null callback");
        is_thread_disabled = !is_on;
        return;
    }
    lock_to_change();
    if (!callback && how == acc_toggle)
        lists[slot].is_disabled = !is_on;
    else if (callback && type != acc_ev_none)
        change_entry(&lists[slot], callback, how, is_on);
    unlock_and_publish();
}

/* ---- Running ---- */

bool callbacks_want(acc_event_t type)
{
    return !is_thread_disabled && (atomic_load(&wanted_slots) >> slot_of(type) & 1);
}

static bool is_end(acc_event_t type)
{
    return type == acc_ev_device_init_end || type == acc_ev_device_shutdown_end ||
           (type >= acc_ev_enter_data_end && type <= acc_ev_wait_end && (type - acc_ev_enter_data_end) % 2 == 0);
}

/* Returns the next callback to call and updates `serial`, or returns null at the end. Work that was queued while its
 * event was enabled is reported even if the event has been toggled off since. */
static acc_callback next_callback(unsigned slot, bool is_backwards, uint64_t *serial)
{
    const struct list *list = &lists[slot];
    acc_callback callback = NULL;
    pthread_rwlock_rdlock(&lock);
    bool is_on = slot >= SLOT_FINISHED ? !is_closed || slot == SLOT_END : is_enabled(slot) && !is_thread_disabled;
    for (size_t i = 0; is_on && !callback && i < list->count; i++) {
        const struct entry *entry = &list->entries[is_backwards ? list->count - 1 - i : i];
        if (!entry->is_disabled && (is_backwards ? entry->serial < *serial : entry->serial > *serial)) {
            callback = entry->callback;
            *serial = entry->serial;
        }
    }
    pthread_rwlock_unlock(&lock);
    return callback;
}

void callbacks_run(struct profile_event *event)
{
    acc_event_t type = event->info.event_type;
    uint64_t serial = is_end(type) ? UINT64_MAX : 0;
    for (acc_callback callback; (callback = next_callback(slot_of(type), is_end(type), &serial));)
        callback(&event->info, &event->details, &event->api);
}
