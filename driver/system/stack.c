/* Runs the translator on a thread with a very large stack. Only the pages that it touches cost memory. The calling
 * thread waits for it, and enforces the time limit. */
#include "driver/system/stack.h"

#include "driver/report.h"
#include "driver/system/cleanup.h"
#include "support/list.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MOST_STACK_BYTES = 512 << 20, GUARD_BYTES = 1 << 20, SIGNAL_STACK_BYTES = 64 << 10, USUAL_SECONDS = 120 };

struct call {
    bool (*function)(void *);
    void *argument;
    bool result;
};

static _Atomic uintptr_t stack_start, stack_bytes;
static struct sigaction other_faults;

/* Reports an overflow of the stack. For any other fault it restores the previous handler and returns, so that the
 * instruction faults again. */
static void catch_overflow(int number, siginfo_t *fault, void *context)
{
    (void)context;
    uintptr_t depth = stack_start - (uintptr_t)fault->si_addr;
    if (depth > stack_bytes - GUARD_BYTES && depth < stack_bytes + GUARD_BYTES)
        cleanup_and_fail("accc: error: this file is nested too deeply to translate\n");
    sigaction(number, &other_faults, NULL);
    if (fault->si_code <= 0) /* the signal came from kill, so it would not recur */
        raise(number);
}

static void *make_call(void *argument)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    stack_start = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = catch_overflow, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &other_faults);
    struct call *call = argument;
    call->result = call->function(call->argument);
    sigaction(SIGSEGV, &other_faults, NULL);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return NULL;
}

static bool read_time_limit(long *seconds)
{
    const char *setting = getenv("ACCC_TIME_LIMIT");
    char *end = NULL;
    *seconds = setting && *setting ? strtol(setting, &end, 10) : USUAL_SECONDS;
    return ((!end || !*end) && *seconds >= 0) ||
           report_error("ACCC_TIME_LIMIT is '%s'; give a number of seconds, or 0 for no limit", setting);
}

/* The limit counts processor time, so a busy machine does not make a file exceed it. */
static void wait_for(pthread_t thread, long seconds)
{
    clock_t start = clock();
    while (pthread_timedjoin_np(thread, NULL, &(struct timespec){.tv_sec = time(NULL) + 2}) == ETIMEDOUT)
        if (seconds && (clock() - start) / CLOCKS_PER_SEC >= seconds)
            cleanup_and_fail("accc: error: this file takes too long to translate; split its largest functions, or "
                             "allow more seconds with ACCC_TIME_LIMIT\n");
}

/* The whole stack counts against `ulimit -v` and `ulimit -d`, and must leave most of either to libclang and the heap.
 */
static size_t affordable_bytes(void)
{
    enum { SHARE = 8 };
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    size_t bytes = MOST_STACK_BYTES;
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (!getrlimit(resources[i], &limit) && limit.rlim_cur / SHARE < bytes)
            bytes = limit.rlim_cur / SHARE;
    }
    return bytes;
}

bool stack_call_deep(bool (*function)(void *), void *argument)
{
    long seconds = 0;
    if (!read_time_limit(&seconds))
        return false;
    struct call call = {function, argument, false};
    stack_bytes = affordable_bytes();
    mallopt(M_ARENA_MAX, 1); /* a heap of the thread's own would reserve 64 MiB at a time */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setguardsize(&attributes, GUARD_BYTES);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, make_call, &call);
    pthread_attr_destroy(&attributes);
    if (error)
        return report_error("cannot start the compiler's thread: %s", strerror(error));
    wait_for(thread, seconds);
    return call.result;
}
