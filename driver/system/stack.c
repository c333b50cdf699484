/* The stack is a thread's. Only the pages that are touched cost memory. */
#include "driver/system/stack.h"

#include "driver/report.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { STACK_BYTES = 512 << 20, SIGNAL_STACK_BYTES = 64 << 10 };

struct call {
    bool (*function)(void *);
    void *argument;
    bool result;
};

static void *make_call(void *argument)
{
    /* Should even this stack overflow, the handler that removes temporaries needs one to run on. */
    static char signal_stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct call *call = argument;
    call->result = call->function(call->argument);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return NULL;
}

bool stack_call_deep(bool (*function)(void *), void *argument)
{
    struct call call = {function, argument, false};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, make_call, &call);
    pthread_attr_destroy(&attributes);
    if (error)
        return report_error("cannot start the compiler's thread: %s", strerror(error));
    pthread_join(thread, NULL);
    return call.result;
}
