/* What it costs a thread to put a packet in a queue whose thread is awake.
 *
 *     accc -O3 -ta=multicore bench/packets/submission.c -o submission && ./submission
 *
 * Each round wakes the consumer, times a burst that fits the ring, and then waits for the queue outside the clock. */
#define _GNU_SOURCE
#include <accc.h>

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { QUEUE = 1, BURST = 512, ROUNDS = 2001, MOST_PRODUCERS = 8 };

/* ---- libacc waits and wakes through these two, so this program's definitions see its system calls ---- */

static _Thread_local long system_calls;
static long (*real_syscall)(long number, ...);
static int (*real_yield)(void);

long syscall(long number, ...)
{
    long given[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        given[i] = va_arg(arguments, long);
    va_end(arguments);
    system_calls++;
    if (!real_syscall)
        real_syscall = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real_syscall(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

int sched_yield(void)
{
    system_calls++;
    return real_yield();
}

/* ---- The packets ---- */

static struct {
    _Alignas(128) long count;
} served;

static void add(const void *payload, size_t bytes)
{
    (void)bytes;
    served.count += *(const long *)payload;
}

static void submit_function(void)
{
    const long one = 1;
    accc_queue_host_function(add, &one, sizeof one, QUEUE);
}

static void submit_kernel(void)
{
    long *count = &served.count;
#pragma acc serial deviceptr(count) async(QUEUE)
    ++*count;
}

/* ---- Measuring ---- */

struct producer {
    pthread_t thread;
    void (*submit)(void);
    _Atomic long *meeting;
    int burst;
    double times[ROUNDS]; /* of one packet */
    long system_calls;
};

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Spins, so that the producers' bursts overlap. */
static void meet(_Atomic long *arrivals, int producers)
{
    long target = ((*arrivals)++ / producers + 1) * producers;
    while (*arrivals < target)
        continue;
}

static void *produce(void *context)
{
    struct producer *producer = context;
    for (int round = 0; round < ROUNDS; round++) {
        producer->submit();
        acc_wait(QUEUE);
        meet(producer->meeting, BURST / producer->burst);
        long calls_before = system_calls;
        double began = nanoseconds();
        for (int i = 0; i < producer->burst; i++)
            producer->submit();
        producer->times[round] = (nanoseconds() - began) / producer->burst;
        producer->system_calls += system_calls - calls_before;
        acc_wait(QUEUE);
    }
    return NULL;
}

static void measure(const char *name, void (*submit)(void), int count)
{
    static struct producer producers[MOST_PRODUCERS];
    _Atomic long meeting = 0;
    served.count = 0;
    for (int i = 0; i < count; i++) {
        producers[i] = (struct producer){.submit = submit, .meeting = &meeting, .burst = BURST / count};
        if (pthread_create(&producers[i].thread, NULL, produce, &producers[i]) != 0)
            abort();
    }
    long calls = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(producers[i].thread, NULL);
        calls += producers[i].system_calls;
    }
    if (served.count != (long)ROUNDS * (BURST + count)) {
        (void)fprintf(stderr, "%s: packets were lost\n", name);
        exit(1);
    }
    double *times = producers[0].times;
    qsort(times, ROUNDS, sizeof *times, compare);
    printf("%-14s %9d %9.0f %9.0f %8ld in %d\n", name, count, times[ROUNDS / 2], times[ROUNDS * 9 / 10], calls,
           ROUNDS * BURST);
}

int main(void)
{
    real_yield = (int (*)(void))dlsym(RTLD_NEXT, "sched_yield");
    printf("%-14s %9s %9s %9s %s\n", "packet", "producers", "median ns", "90% ns", "  system calls");
    measure("host function", submit_function, 1);
    measure("kernel", submit_kernel, 1);
    for (int count = 2; count <= MOST_PRODUCERS && count < accc_get_num_units(0, acc_device_multicore); count *= 2)
        measure("host function", submit_function, count);
    return 0;
}
