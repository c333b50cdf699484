// The host gets its data back whatever signals a thread blocks, and on stacks that are themselves from malloc.
// REDEFINE: %{flags} = -D_GNU_SOURCE -pthread -Wno-deprecated-declarations
// RUN: %{run-managed}
// RUN: sh -c 'ACC_DEVICE_TYPE=opencl env --block-signal "$0"' %t
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/select.h>
#include <time.h>
#include <ucontext.h>

enum { STACK_BYTES = 100 << 10 };

static int **table, expected;
static volatile int checks;
static sigset_t all;

/* It loads a pointer, and so takes the whole heap. */
static void advance(void)
{
    int **rows = table;
#pragma acc serial
    ++**rows;
    expected++;
}

static void check(void)
{
    assert(*(volatile int *)*table == expected);
    checks++;
}

static void *check_in_thread(void *unused)
{
    check();
    advance();
    check();
    return unused;
}

static void run_thread(const pthread_attr_t *attributes)
{
    pthread_t thread;
    advance();
    assert(pthread_create(&thread, attributes, check_in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void masks(void)
{
    sigset_t *old = malloc(sizeof *old), now;
    advance();
    check();
    advance();
    assert(pthread_sigmask(SIG_BLOCK, &all, old) == 0);
    check();
    run_thread(NULL);
    advance();
    assert(sigprocmask(SIG_SETMASK, &all, &now) == 0 && sigismember(&now, SIGINT));
    check();
    sigsetmask(~0);
    sighold(SIGSEGV);
    advance();
    check();
    assert(sigprocmask(SIG_SETMASK, old, NULL) == 0);
    free(old);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    run_thread(&attributes);
    pthread_attr_destroy(&attributes);
}

static void handle(int number)
{
    (void)number;
    check();
}

static void handlers(void)
{
    stack_t stack = {.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES}, old;
    assert(sigaltstack(&stack, NULL) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_mask = all, .sa_flags = SA_ONSTACK}, NULL);
    sigset_t others = all, before;
    sigdelset(&others, SIGUSR1);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (int way = 0; way < 3; way++) {
        int done = checks;
        advance();
        raise(SIGUSR1);
        int result = way == 0   ? sigsuspend(&others)
                     : way == 1 ? ppoll(NULL, 0, NULL, &others)
                                : pselect(0, NULL, NULL, NULL, NULL, &others);
        assert(result == -1 && checks == done + 1);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    assert(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &old) == 0 && old.ss_sp == stack.ss_sp);
    free(old.ss_sp);
}

static void notify(union sigval value)
{
    check();
    sem_post(value.sival_ptr);
}

static void timer(void)
{
    static sem_t done;
    timer_t timer;
    sem_init(&done, 0, 0);
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD, .sigev_notify_function = notify, .sigev_value.sival_ptr = &done};
    advance();
    assert(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    assert(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
    sem_wait(&done);
    timer_delete(timer);
}

static void coroutine(int a, int b, int c, int d, int e, int f, int g)
{
    assert(a + b + c + d + e + f == 21 && g == 7);
    check_in_thread(NULL);
}

static void stacks(void)
{
    char *stack = aligned_alloc(4096, 10 * STACK_BYTES);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert(pthread_attr_setstack(&attributes, stack, 10 * STACK_BYTES) == 0);
    run_thread(&attributes);
    pthread_attr_destroy(&attributes);

    static ucontext_t caller;
    ucontext_t *context = malloc(sizeof *context);
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    context->uc_link = &caller;
    context->uc_sigmask = all;
    makecontext(context, (void (*)(void))coroutine, 7, 1, 2, 3, 4, 5, 6, 7);
    advance();
    int done = checks;
    assert(swapcontext(&caller, context) == 0 && checks == done + 2);
    free(context);
    free(stack);
}

int main(void)
{
    sigfillset(&all);
    table = malloc(sizeof *table);
    *table = calloc(1, sizeof **table);
    masks();
    handlers();
    timer();
    stacks();
    return 0;
}
