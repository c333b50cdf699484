/* Starts and places threads. */
#include "runtime/libacc/base/thread.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

enum { SMALLEST_STACK = 1 << 20, FRUGAL_STACK = 16 << 20, USUAL_STACK = 256 << 20, LARGEST_STACK = 1 << 30 };

/* Room for the 8,192 processors that Linux supports. */
struct processor_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

/* The stack size for a new thread. A stack costs nothing until it is touched, so the size is generous unless `ulimit
 * -v` limits the address space. */
static size_t stack_bytes(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return FRUGAL_STACK;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < USUAL_STACK)
        return USUAL_STACK;
    return limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
}

int thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPIPE, SIGPROF};
    sigset_t blocked, original;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &original);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    int error = EAGAIN;
    for (size_t bytes = stack_bytes(); error && bytes >= SMALLEST_STACK; bytes /= 4) {
        pthread_attr_setstacksize(&attributes, bytes);
        error = pthread_create(thread, &attributes, run, argument);
    }
    pthread_attr_destroy(&attributes);

    pthread_sigmask(SIG_SETMASK, &original, NULL);
    if (!error)
        pthread_setname_np(*thread, name);
    return error;
}

bool thread_pin(int processor)
{
    struct processor_mask mask = {0};
    CPU_SET_S(processor, sizeof mask, mask.sets);
    return sched_setaffinity(0, sizeof mask, mask.sets) == 0;
}

void thread_move(int processor)
{
    struct processor_mask original;
    if (sched_getaffinity(0, sizeof original, original.sets) == 0 &&
        CPU_ISSET_S(processor, sizeof original, original.sets) && thread_pin(processor))
        sched_setaffinity(0, sizeof original, original.sets);
}
