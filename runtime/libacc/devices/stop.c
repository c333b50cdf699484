/* Says where device code stopped, and then does what the C library would have done there. */
#undef NDEBUG
#include "runtime/libacc/devices/stop.h"

#include "runtime/libacc/cpu/kernel.h"
#include "runtime/libacc/queue/host_calls.h"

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

/* An exit handler may stop the program again. */
static void begin(void)
{
    static _Thread_local bool is_this_thread;
    host_calls_await();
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
    /* As inside any kernel, the handlers' directives then run on this thread and move no data. */
    cpu_activity.gang = accc_gang_self();
    exit(status);
}

void stop_by_assertion(const char *condition, const char *file, int line, const char *function)
{
    begin();
    __assert_fail(condition, file, (unsigned)line, function);
}
