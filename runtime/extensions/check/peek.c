/* Copies go straight to the driver's synchronous stream. */
#include "runtime/extensions/check/peek.h"

#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/devices/state.h"

static const struct accc_site site = {.function = "-acc=check"};

void peek_device(struct device *device, void *to, struct range from)
{
    pthread_mutex_lock(&device->stream_lock);
    device->driver->copy_out(device->stream, &site, to, from.start, from.bytes);
    device->driver->finish(device->stream);
    pthread_mutex_unlock(&device->stream_lock);
}

void poke_device(struct device *device, struct range to, const void *from)
{
    pthread_mutex_lock(&device->stream_lock);
    device->driver->copy_in(device->stream, &site, to.start, from, to.bytes);
    device->driver->finish(device->stream);
    pthread_mutex_unlock(&device->stream_lock);
}

/* Not memcpy, which a sanitizer intercepts: the range may hold freed memory and the gaps between objects. */
__attribute__((no_sanitize("address", "thread"))) bool peek_host(void *to, struct range from)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) word;
    if (!managed_contains(from.start) && !range_is_mapped(from))
        return false;
    size_t done = 0;
    for (; from.bytes - done >= sizeof(word); done += sizeof(word))
        *(word *)((char *)to + done) = *(volatile word *)(from.start + done);
    for (; done < from.bytes; done++)
        ((char *)to)[done] = ((volatile char *)from.start)[done];
    return true;
}
