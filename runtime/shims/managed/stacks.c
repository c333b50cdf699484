/* Keeps stacks out of managed memory, since a fault cannot be handled on a stack that is itself on a device. If the
 * program allocates a stack for a thread, a signal handler or a ucontext, it is replaced by a twin in ordinary memory
 * (see accc_managed_twin). */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <ucontext.h>

/* Extra room on each stack, since handling a fault calls the device's driver, which the program did not allow for. */
enum { FAULT_STACK_BYTES = 256 << 10 };
enum { MOST_CONTEXT_ARGUMENTS = 16 };

static stack_t usable_stack(stack_t stack)
{
    if (accc_managed_contains(stack.ss_sp) && stack.ss_size > 0) {
        stack.ss_sp = accc_managed_twin(stack.ss_sp, stack.ss_size, stack.ss_size + FAULT_STACK_BYTES);
        stack.ss_size += FAULT_STACK_BYTES;
    }
    return stack;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSER int pthread_attr_setstack(pthread_attr_t *attributes, void *start, size_t bytes)
{
    stack_t stack = usable_stack((stack_t){.ss_sp = start, .ss_size = bytes});
    return NEXT(pthread_attr_setstack)(attributes, stack.ss_sp, stack.ss_size);
}

/* Reports the program's own stack as the old one, not its twin, since the program may ask for it in order to free
 * it. */
INTERPOSER int sigaltstack(const stack_t *stack, stack_t *old)
{
    static _Thread_local stack_t given, used;
    stack_t wanted = stack ? *stack : (stack_t){.ss_flags = SS_DISABLE}, previous;
    stack_t usable = wanted.ss_flags & SS_DISABLE ? wanted : usable_stack(wanted);
    if (NEXT(sigaltstack)(stack ? &usable : NULL, &previous) != 0)
        return -1;
    if (old)
        *old = previous.ss_sp && previous.ss_sp == used.ss_sp ? (stack_t){given.ss_sp, previous.ss_flags, given.ss_size}
                                                              : previous;
    if (stack) {
        given = wanted;
        used = usable;
    }
    return 0;
}

/* Switching contexts makes a system call that reads one context's signal mask and writes the other's, so both must be
 * on the host. */
static void prepare_context(const ucontext_t *context)
{
    accc_managed_bring_home(context, sizeof *context, true);
    if (sigismember(&context->uc_sigmask, SIGSEGV))
        sigdelset(&((ucontext_t *)context)->uc_sigmask, SIGSEGV);
}

INTERPOSER int setcontext(const ucontext_t *context)
{
    prepare_context(context);
    return NEXT(setcontext)(context);
}

INTERPOSER int swapcontext(ucontext_t *saved, const ucontext_t *context)
{
    accc_managed_bring_home(saved, sizeof *saved, true);
    prepare_context(context);
    return NEXT(swapcontext)(saved, context);
}

/* Each argument takes a word, whether it is an int or a pointer. */
INTERPOSER void makecontext(ucontext_t *context, void (*function)(void), int count, ...)
{
    long words[MOST_CONTEXT_ARGUMENTS] = {0};
    if (count > MOST_CONTEXT_ARGUMENTS)
        accc_shim_fail(__func__, "with managed memory a context's function takes at most 16 arguments; pass a struct");
    va_list arguments;
    va_start(arguments, count);
    for (int i = 0; i < count; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    stack_t given = context->uc_stack;
    context->uc_stack = usable_stack(given);
    __typeof__(makecontext) *make = NEXT(makecontext);
    make(context, function, count, words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
         words[8], words[9], words[10], words[11], words[12], words[13], words[14], words[15]);
    context->uc_stack = given;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
