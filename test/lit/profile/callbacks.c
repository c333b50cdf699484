// The lists of callbacks: order, counts, toggles, changes during an event, and threads (sections 5.4 and 5.5).
// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t -pthread && %t
// RUN: not %t nested 2>&1 | FileCheck %s
// CHECK: acc_copyin: error: a callback for an allocation, a transfer or an implicit wait cannot map data
#include <acc_prof.h>
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static _Thread_local char calls[16];
static _Thread_local void (*during)(void);
static _Thread_local int own_thread;

#define CALLBACK(name)                                                                  \
    static void name(acc_callback_info *info, acc_event_info *event, acc_api_info *api) \
    {                                                                                   \
        (void)event, (void)api;                                                         \
        own_thread = info->thread_id;                                                   \
        calls[strlen(calls)] = *#name;                                                  \
        void (*action)(void) = during;                                                  \
        during = NULL;                                                                  \
        if (action)                                                                     \
            action();                                                                   \
    }
CALLBACK(a)
CALLBACK(b)
CALLBACK(c)

#define START acc_ev_update_start
#define END acc_ev_update_end

static const char *update(void)
{
    static int data;
    memset(calls, 0, sizeof calls);
#pragma acc update device(data) if_present
    return calls;
}
#define EXPECT(text) assert(strcmp(update(), text) == 0)

static void add_c(void)
{
    acc_prof_register(START, c, acc_reg);
}

static void add_c_to_end(void)
{
    acc_prof_register(END, c, acc_reg);
}

static void remove_a_and_b(void)
{
    acc_prof_unregister(START, a, acc_reg);
    acc_prof_unregister(START, b, acc_reg);
}

static void disable_all(void)
{
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle);
}

static void run_region(void)
{
    int done = 0;
#pragma acc serial copy(done)
    done = 1;
    calls[strlen(calls)] = done ? 'R' : '?';
}

static void map_data(void)
{
    acc_copyin(calls, 1);
}

static void test_order_and_counts(void)
{
    acc_callback_register(START, a, acc_reg);
    acc_callback_register(START, b, acc_reg);
    acc_callback_register(START, a, acc_reg);
    acc_callback_register(END, a, acc_reg);
    acc_callback_register(END, b, acc_reg);
    EXPECT("abba");
    acc_callback_unregister(START, a, acc_reg);
    EXPECT("abba");
    acc_callback_unregister(START, a, acc_reg);
    acc_callback_unregister(START, c, acc_reg);
    EXPECT("bba");
    acc_callback_register(START, a, acc_reg);
    EXPECT("baba");
}

static void test_toggles(void)
{
    acc_prof_unregister(START, b, acc_toggle);
    acc_prof_unregister(START, b, acc_toggle);
    acc_prof_register(START, c, acc_toggle);
    EXPECT("aba");
    acc_prof_unregister(START, NULL, acc_toggle);
    acc_prof_register(START, b, acc_toggle);
    EXPECT("ba");
    disable_all();
    acc_prof_register(START, NULL, acc_toggle);
    EXPECT("");
    acc_prof_register(acc_ev_none, NULL, acc_toggle);
    EXPECT("baba");
}

static void test_changes_during_an_event(void)
{
    during = run_region;
    EXPECT("bRaba");
    during = disable_all;
    EXPECT("b");
    acc_prof_register(acc_ev_none, NULL, acc_toggle);
    during = add_c;
    EXPECT("bacba");
    during = remove_a_and_b;
    EXPECT("bcba");
    acc_prof_unregister(START, c, acc_reg);
    during = add_c_to_end;
    EXPECT("ba");
    EXPECT("cba");
}

static atomic_uint seen_threads;

static void *churn(void *unused)
{
    for (int i = 0; i < 2000; i++) {
        acc_prof_register(START, a, acc_reg);
        EXPECT("acba");
        acc_prof_unregister(START, a, acc_reg);
    }
    atomic_fetch_or(&seen_threads, 1U << own_thread);
    return unused;
}

static void test_threads(void)
{
    pthread_t threads[4];
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    EXPECT("");
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    acc_prof_register(acc_ev_none, NULL, acc_toggle_per_thread);
    EXPECT("cba");
    assert(own_thread == 0 && seen_threads == 0x1E);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        acc_prof_register(acc_ev_create, a, acc_reg);
        during = map_data;
        acc_create(argv, 1);
    }
    EXPECT("");
    assert(!acc_prof_lookup("acc_anything"));
    test_order_and_counts();
    test_toggles();
    test_changes_during_an_event();
    test_threads();
}
