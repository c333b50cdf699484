/* Probes and copies memory with process_vm_readv, which stops at the first page that it cannot read and returns how far
 * it got. */
#include "runtime/libacc/base/readable.h"

#include <sys/uio.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, PROBES_IN_A_CALL = 256 };

/* How many of `count` pages can be read, going `step` bytes at a time from `page`. */
static size_t count_readable(uintptr_t page, long step, size_t count)
{
    size_t done = 0;
    while (done < count) {
        struct iovec probes[PROBES_IN_A_CALL];
        char bytes[PROBES_IN_A_CALL];
        size_t asked = count - done < PROBES_IN_A_CALL ? count - done : PROBES_IN_A_CALL;
        for (size_t i = 0; i < asked; i++)
            probes[i] = (struct iovec){(void *)(page + (done + i) * (uintptr_t)step), 1};
        ssize_t got = process_vm_readv(getpid(), &(struct iovec){bytes, asked}, 1, probes, asked, 0);
        done += got > 0 ? (size_t)got : 0;
        if (got != (ssize_t)asked)
            break;
    }
    return done;
}

struct range readable_around(struct range range, const char *anchor)
{
    uintptr_t page = (uintptr_t)anchor / PAGE_BYTES;
    size_t from_here = count_readable(page * PAGE_BYTES, PAGE_BYTES, (range_end(range) - 1) / PAGE_BYTES - page + 1);
    if (from_here == 0)
        return (struct range){0};
    size_t before = count_readable((page - 1) * PAGE_BYTES, -PAGE_BYTES, page - (uintptr_t)range.start / PAGE_BYTES);
    return range_overlap(range, range_between((page - before) * PAGE_BYTES, (page + from_here) * PAGE_BYTES));
}

bool readable_copy(void *to, struct range from)
{
    for (size_t done = 0; done < from.bytes;) {
        size_t left = from.bytes - done;
        ssize_t got = process_vm_readv(getpid(), &(struct iovec){(char *)to + done, left}, 1,
                                       &(struct iovec){from.start + done, left}, 1, 0);
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}
