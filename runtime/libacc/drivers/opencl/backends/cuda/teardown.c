/* Intercepts the CUDA driver's calls of __cxa_atexit, and runs its handlers from one of libacc's destructors
 * instead. */
#include "runtime/libacc/drivers/opencl/backends/cuda/teardown.h"

#include "runtime/libacc/base/bindings.h"
#include "runtime/libacc/base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

struct handler {
    struct handler *next;
    void (*function)(void *);
    void *argument;
};

static struct handler *_Atomic newest;

static int keep_handler(void (*function)(void *), void *argument, void *library)
{
    (void)library;
    struct handler *handler = memory_copy(&(struct handler){atomic_load(&newest), function, argument}, sizeof *handler);
    while (!atomic_compare_exchange_weak(&newest, &handler->next, handler))
        continue;
    return 0;
}

/* The destructors of a program or library that uses libacc run before libacc's. If libacc is linked statically, the
 * priority 101 gives the same order. */
__attribute__((destructor(101))) static void run_handlers(void)
{
    for (struct handler *handler = atomic_exchange(&newest, NULL), *next; handler; handler = next) {
        next = handler->next;
        handler->function(handler->argument);
        free(handler);
    }
}

void teardown_postpone(void *library)
{
    bindings_redirect(library, "__cxa_atexit", (void *)keep_handler);
}
