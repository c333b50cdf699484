/* The state of each thread's chain. */
#include "runtime/libacc/queue/chain.h"

#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/queue/channel.h"

#include <errno.h>

/* Bounds the unfinished work, since some drivers would queue commands without limit. */
enum { LONGEST_CHAIN = 1024 };

static _Thread_local struct {
    struct device *device; /* null unless it may be running this thread's synchronous work */
    unsigned length;
    bool is_open;
} chain;

bool chain_add(struct device *device)
{
    if (chain.device && chain.device != device)
        return false;
    chain.device = device;
    chain.length++;
    return true;
}

void chain_note_finished(const struct device *device)
{
    if (chain.device != device)
        return;
    chain.device = NULL;
    chain.length = 0;
}

/* Does not wait inside a callback from libacc, since the thread may already hold the stream's lock there. */
void chain_finish(void)
{
    struct device *device = chain.device;
    if (!device || ban_is_set() || profile_is_in_action())
        return;
    int users_error = errno;
    chain_note_finished(device);
    channel_finish_stream(device);
    errno = users_error;
}

void chain_settle(void)
{
    if (chain.device && (!chain.is_open || chain.device->shares_memory || chain.length >= LONGEST_CHAIN))
        chain_finish();
}

bool chain_set_open(bool is_open)
{
    bool was_open = chain.is_open;
    chain.is_open = is_open;
    if (!is_open && chain.device)
        chain_finish();
    return was_open;
}
