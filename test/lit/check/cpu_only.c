// What only the CPU can run: the reference repeats no effect, and steps aside where it cannot follow.
// RUN: %accc -acc=check -ta=multicore -O0 -pthread %s -o %t
// RUN: env ACC_CHECK=noabsent %t 2>&1 | FileCheck %s --implicit-check-not=error --implicit-check-not=warning
// Generated code adds no warning.
// RUN: %accc -acc=check -ta=multicore -std=c89 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -c %S/Inputs/old.c -o %t.o
#include "../Inputs/check.h"

#include <pthread.h>
#include <stdlib.h>

enum { N = 64 };
static int out[N];

static int twice(int value)
{
    return 2 * value;
}

static int counter(void)
{
    static int calls;
    return ++calls;
}

static int depth(int n)
{
    return n ? 1 + depth(n - 1) : 0;
}

static void draws_numbers_once(void)
{
    srand(7);
    int expected = (rand(), rand());
    srand(7);
#pragma acc serial
    out[0] = rand();
    EXPECT(rand() == expected);
}

static int started, answer;

static void *reply(void *unused)
{
    while (!__atomic_load_n(&started, __ATOMIC_ACQUIRE))
        continue;
    __atomic_store_n(&answer, 1, __ATOMIC_RELEASE);
    return unused;
}

/* The kernel reaches both flags in the host's memory. */
static void waits_for_the_host(void)
{
    struct {
        int *started, *answer;
    } flags = {&started, &answer};
    pthread_t thread;
    pthread_create(&thread, NULL, reply, NULL);
#pragma acc serial copyin(flags)
    {
#pragma acc atomic write
        *flags.started = 1;
        for (int seen = 0; !seen;) {
#pragma acc atomic read
            seen = *flags.answer;
        }
    }
    pthread_join(thread, NULL);
}

int main(void)
{
    int (*volatile chosen)(int) = twice;
    int (*function)(int) = chosen;
    // CHECK: cpu_only.c:[[@LINE+3]]: warning: {{.*}} because it calls a function through a pointer
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = function(i);
    EXPECT(out[N - 1] == 2 * (N - 1));

    // CHECK: cpu_only.c:[[@LINE+2]]: warning: {{.*}} because it calls a routine that keeps a static variable
    counter();
#pragma acc serial
    out[0] = counter();
    EXPECT(out[0] == 2);

#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = depth(i);
    EXPECT(out[9] == 9);

    draws_numbers_once();
    // CHECK: warning: {{.*}} because it waits for a change from elsewhere
    waits_for_the_host();
    return failures;
}
