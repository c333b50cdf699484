/* Async arguments, and each thread's default queue. */
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/queue/queue.h"

enum { INITIAL_DEFAULT = 0 };

static _Thread_local int default_async = INITIAL_DEFAULT;

int async_resolve(const struct accc_site *site, int async)
{
    if (async >= 0 || async == acc_async_sync)
        return async;
    if (async == acc_async_noval)
        return default_async;
    if (async == acc_async_default)
        return INITIAL_DEFAULT;
    error_fatal(site, ERROR_INVALID_ASYNC,
                "%d is not an async queue: use a number from 0 up, acc_async_noval or acc_async_sync", async);
}

int async_default(void)
{
    return default_async;
}

void async_set_default(const struct accc_site *site, int async)
{
    default_async = async_resolve(site, async);
}
