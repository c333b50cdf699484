/* A system call does not fault on memory that is on a device: it fails. So these stand in for the C library's functions
 * that hand their caller's memory to the kernel, and bring it back first.
 *
 * All their arguments and results are integers or pointers, which every 64-bit Linux passes alike. One signature
 * therefore serves, under names of its own that cannot clash with the headers'. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <errno.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/uio.h>

enum { ARGUMENT_COUNT = 6 };

enum shape {
    SHAPE_SMALL,   /* any argument may point to a path or a struct */
    SHAPE_BUFFER,  /* (descriptor, buffer, bytes, ...) */
    SHAPE_FILLED,  /* (buffer, bytes, ...) */
    SHAPE_ITEMS,   /* (buffer, size, count, stream) */
    SHAPE_CHECKED, /* (buffer, its size, size, count, stream) */
    SHAPE_VECTOR,  /* (descriptor, iovec array, count, ...) */
    SHAPE_MESSAGE  /* (descriptor, msghdr, flags) */
};

enum access { READS, WRITES };

static void bring_small(const void *address)
{
    accc_managed_bring_home(address, PATH_MAX, true);
}

static void bring_vector(const struct iovec *vector, size_t count, enum access access)
{
    for (size_t i = 0; vector && count <= IOV_MAX && i < count; i++)
        accc_managed_bring_home(vector[i].iov_base, vector[i].iov_len, access == WRITES);
}

static void bring_message(const struct msghdr *message, enum access access)
{
    if (!message)
        return;
    bring_small(message);
    bring_small(message->msg_name);
    accc_managed_bring_home(message->msg_control, message->msg_controllen, true);
    bring_vector(message->msg_iov, message->msg_iovlen, access);
}

static void bring_arguments(enum shape shape, enum access access, void *const *arguments)
{
    size_t second = (size_t)arguments[1], third = (size_t)arguments[2];
    switch (shape) {
    case SHAPE_SMALL:
        for (int i = 0; i < ARGUMENT_COUNT; i++)
            bring_small(arguments[i]);
        break;
    case SHAPE_BUFFER:
        accc_managed_bring_home(arguments[1], third, access == WRITES);
        for (int i = 3; i < ARGUMENT_COUNT; i++)
            bring_small(arguments[i]);
        break;
    case SHAPE_FILLED:
        accc_managed_bring_home(arguments[0], second, true);
        break;
    case SHAPE_ITEMS:
        accc_managed_bring_home(arguments[0], second * third, access == WRITES);
        break;
    case SHAPE_CHECKED:
        accc_managed_bring_home(arguments[0], third * (size_t)arguments[3], true);
        break;
    case SHAPE_VECTOR:
        bring_vector(arguments[1], (unsigned)third, access);
        break;
    case SHAPE_MESSAGE:
        bring_message(arguments[1], access);
        break;
    }
}

typedef long any_function(void *, void *, void *, void *, void *, void *);

/* Another thread's region may take the memory again before the kernel has used it. */
static long forward(any_function *function, enum shape shape, enum access access, void *const *arguments)
{
    for (;;) {
        unsigned long epoch = accc_managed_epoch();
        bring_arguments(shape, access, arguments);
        long result = function(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
        if (result != -1 || errno != EFAULT || epoch == accc_managed_epoch())
            return result;
    }
}

/* Registers beyond the function's own arguments hold anything, and must not bring memory home. */
#define INTERPOSE(name, count, shape, access)                                            \
    INTERPOSER any_function interposed_##name __asm__(#name);                            \
    long interposed_##name(void *a, void *b, void *c, void *d, void *e, void *f)         \
    {                                                                                    \
        static _Atomic(void *) next;                                                     \
        void *arguments[ARGUMENT_COUNT] = {a, b, c, d, e, f};                            \
        for (int i = (count); i < ARGUMENT_COUNT; i++)                                   \
            arguments[i] = NULL;                                                         \
        return forward(next_definition(&next, #name), SHAPE_##shape, access, arguments); \
    }
#define SMALL(name, count) INTERPOSE(name, count, SMALL, WRITES)

INTERPOSE(read, 3, BUFFER, WRITES)
INTERPOSE(__read_chk, 4, BUFFER, WRITES)
INTERPOSE(pread, 4, BUFFER, WRITES)
INTERPOSE(pread64, 4, BUFFER, WRITES)
INTERPOSE(__pread_chk, 5, BUFFER, WRITES)
INTERPOSE(__pread64_chk, 5, BUFFER, WRITES)
INTERPOSE(recv, 4, BUFFER, WRITES)
INTERPOSE(__recv_chk, 5, BUFFER, WRITES)
INTERPOSE(recvfrom, 6, BUFFER, WRITES)
INTERPOSE(write, 3, BUFFER, READS)
INTERPOSE(pwrite, 4, BUFFER, READS)
INTERPOSE(pwrite64, 4, BUFFER, READS)
INTERPOSE(send, 4, BUFFER, READS)
INTERPOSE(sendto, 6, BUFFER, READS)
INTERPOSE(getrandom, 3, FILLED, WRITES)
INTERPOSE(getentropy, 2, FILLED, WRITES)
INTERPOSE(getcwd, 2, FILLED, WRITES)
INTERPOSE(mlock, 2, FILLED, WRITES)
INTERPOSE(fread, 4, ITEMS, WRITES)
INTERPOSE(fread_unlocked, 4, ITEMS, WRITES)
INTERPOSE(__fread_chk, 5, CHECKED, WRITES)
INTERPOSE(__fread_unlocked_chk, 5, CHECKED, WRITES)
INTERPOSE(fwrite, 4, ITEMS, READS)
INTERPOSE(fwrite_unlocked, 4, ITEMS, READS)
INTERPOSE(readv, 3, VECTOR, WRITES)
INTERPOSE(preadv, 4, VECTOR, WRITES)
INTERPOSE(preadv64, 4, VECTOR, WRITES)
INTERPOSE(preadv2, 5, VECTOR, WRITES)
INTERPOSE(writev, 3, VECTOR, READS)
INTERPOSE(pwritev, 4, VECTOR, READS)
INTERPOSE(pwritev64, 4, VECTOR, READS)
INTERPOSE(pwritev2, 5, VECTOR, READS)
INTERPOSE(recvmsg, 3, MESSAGE, WRITES)
INTERPOSE(sendmsg, 3, MESSAGE, READS)

SMALL(open, 3)
SMALL(open64, 3)
SMALL(__open_2, 2)
SMALL(__open64_2, 2)
SMALL(openat, 4)
SMALL(openat64, 4)
SMALL(creat, 2)
SMALL(creat64, 2)
SMALL(fopen, 2)
SMALL(fopen64, 2)
SMALL(freopen, 3)
SMALL(freopen64, 3)
SMALL(opendir, 1)
SMALL(access, 2)
SMALL(stat, 2)
SMALL(stat64, 2)
SMALL(lstat, 2)
SMALL(lstat64, 2)
SMALL(fstat, 2)
SMALL(fstat64, 2)
SMALL(fstatat, 4)
SMALL(fstatat64, 4)
SMALL(statvfs, 2)
SMALL(chdir, 1)
SMALL(chmod, 2)
SMALL(mkdir, 2)
SMALL(rmdir, 1)
SMALL(remove, 1)
SMALL(unlink, 1)
SMALL(rename, 2)
SMALL(link, 2)
SMALL(symlink, 2)
SMALL(readlink, 3)
SMALL(truncate, 2)
SMALL(system, 1)
SMALL(popen, 2)
SMALL(pipe, 1)
SMALL(poll, 3)
SMALL(select, 5)
SMALL(accept, 3)
SMALL(bind, 3)
SMALL(connect, 3)
SMALL(waitpid, 3)
SMALL(nanosleep, 2)
SMALL(getrusage, 2)
SMALL(times, 1)
SMALL(uname, 1)
