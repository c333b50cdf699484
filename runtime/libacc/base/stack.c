/* Enlarges the main thread's stack without changing the limit for anything else. Linux checks the stack limit only when
 * it grows the stack's mapping. So this raises the limit, grows the mapping, and restores the limit, and later threads
 * and child processes get their usual stacks. No memory is used until it is touched. */
#include "runtime/libacc/base/stack.h"

#include <errno.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Without address randomisation, libraries lie 128 MiB below the stack. */
enum { NEAREST_BYTES = 120 << 20, FARTHEST_BYTES = 1 << 30, ARGUMENT_BYTES = 8 << 20 };

/* Grows the stack down to an address by passing the address to a system call as a path name. If the stack cannot grow
 * that far, the call fails, where a plain load would crash. */
static void reach(uintptr_t address)
{
    syscall(SYS_faccessat, -1, address, F_OK);
}

void stack_enlarge(void)
{
    struct rlimit space, limit;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur != RLIM_INFINITY || getrlimit(RLIMIT_STACK, &limit) != 0 ||
        limit.rlim_cur >= FARTHEST_BYTES || limit.rlim_max < FARTHEST_BYTES + ARGUMENT_BYTES)
        return;
    int saved = errno;
    if (setrlimit(RLIMIT_STACK, &(struct rlimit){FARTHEST_BYTES + ARGUMENT_BYTES, limit.rlim_max}) == 0) {
        reach((uintptr_t)__builtin_frame_address(0) - NEAREST_BYTES);
        reach((uintptr_t)__builtin_frame_address(0) - FARTHEST_BYTES);
        setrlimit(RLIMIT_STACK, &limit);
    }
    errno = saved;
}
