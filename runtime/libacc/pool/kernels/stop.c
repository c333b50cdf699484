/* Prints where device code stopped, and then aborts or exits as the C library would have. */
#undef NDEBUG
#include "runtime/libacc/pool/kernels/stop.h"

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/pool/kernels/kernel.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool has_begun;

bool stop_has_begun(void)
{
    return atomic_load(&has_begun);
}

/* Lets only the first thread through. That thread may come here again, from an exit handler. */
static void begin(void)
{
    static _Thread_local bool is_this_thread;
    if (hooks.packets)
        hooks.packets->await_posts();
    if (!is_this_thread && atomic_exchange(&has_begun, true))
        for (;;)
            pause();
    is_this_thread = true;
    (void)fflush(stdout);
}

void stop_by_abort(const char *file, int line)
{
    begin();
    (void)fprintf(stderr, "%s:%d: device code called abort()\n", file, line);
    (void)fflush(stderr);
    abort();
}

void stop_by_exit(const char *file, int line, int status)
{
    begin();
    (void)fprintf(stderr, "%s:%d: device code called exit(%d)\n", file, line, status);
    /* Make the thread count as inside a kernel, so that directives in exit handlers run on this thread and move no
     * data. */
    if (!cpu_activity.gang)
        cpu_activity.gang = &cpu_only_gang;
    exit(status);
}

void stop_by_assertion(const char *condition, const char *file, int line, const char *function)
{
    begin();
    __assert_fail(condition, file, (unsigned)line, function);
}
