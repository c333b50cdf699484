/* Makes system calls work on managed memory. Given memory that is on a device, a system call does not raise SIGSEGV: it
 * fails with EFAULT. So these functions intercept the C library's functions that pass their caller's memory to Linux,
 * and bring that memory back first. If a call still fails with EFAULT, it used memory that the shape of its arguments
 * did not reveal, and it is retried with the whole heap brought back.
 *
 * All their arguments and results are integers or pointers, which every 64-bit Linux passes in the same way. So one
 * signature serves for all, under C names that cannot clash with the headers' declarations. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/managed/signals.h"
#include "runtime/shims/shims.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { ARGUMENT_COUNT = 7 };

enum shape {
    SHAPE_UNKNOWN,  /* nothing is brought back unless the call fails */
    SHAPE_SMALL,    /* any argument may point to a path or a struct */
    SHAPE_MASKED,   /* the same, and the last is a signal mask */
    SHAPE_BUFFER,   /* (descriptor, buffer, bytes, ...) */
    SHAPE_STREAM,   /* the same, and a short transfer can be continued */
    SHAPE_PLACED,   /* the same, with a file offset as the fourth argument */
    SHAPE_FILLED,   /* (buffer, bytes, ...) */
    SHAPE_VECTOR,   /* (descriptor, iovec array, count, ...) */
    SHAPE_MESSAGE,  /* (descriptor, msghdr, flags) */
    SHAPE_MESSAGES, /* (descriptor, mmsghdr array, count, ...) */
    SHAPE_COMMAND,  /* (command, ...), which runs with this process's environment */
    SHAPE_SPAWN     /* as posix_spawn */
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

static void bring_string(const char *string)
{
    if (accc_managed_contains(string))
        accc_managed_bring_home(string, strlen(string) + 1, false);
}

static void bring_strings(char *const *strings)
{
    for (; strings && *strings; strings++)
        bring_string(*strings);
}

static void bring_arguments(enum shape shape, enum access access, void *const *arguments)
{
    size_t second = (size_t)arguments[1], third = (size_t)arguments[2];
    int first_small = 3;
    switch (shape) {
    case SHAPE_UNKNOWN:
        return;
    case SHAPE_SMALL:
    case SHAPE_MASKED:
        first_small = 0;
        break;
    case SHAPE_BUFFER:
    case SHAPE_STREAM:
    case SHAPE_PLACED:
        accc_managed_bring_home(arguments[1], third, access == WRITES);
        break;
    case SHAPE_FILLED:
        accc_managed_bring_home(arguments[0], second, true);
        break;
    case SHAPE_VECTOR:
        bring_vector(arguments[1], (unsigned)third, access);
        break;
    case SHAPE_MESSAGE:
        bring_message(arguments[1], access);
        break;
    case SHAPE_MESSAGES:
        for (unsigned i = 0; arguments[1] && i < (unsigned)third; i++)
            bring_message(&((const struct mmsghdr *)arguments[1])[i].msg_hdr, access);
        break;
    case SHAPE_COMMAND:
        bring_string(arguments[0]);
        bring_strings(environ);
        break;
    case SHAPE_SPAWN:
        bring_strings(arguments[4]);
        bring_strings(arguments[5]);
        first_small = 0;
        break;
    }
    for (int i = first_small; i < ARGUMENT_COUNT; i++)
        bring_small(arguments[i]);
}

typedef long any_function(void *, void *, void *, void *, void *, void *, void *);

/* Makes the call, and tells whether it failed with EFAULT. A failure returns -1, as an int or a long, or a null
 * pointer. `errno` changes only if the function changes it. */
static long call(any_function *function, void *const *at, bool *has_faulted)
{
    int before = errno;
    errno = 0;
    long result = function(at[0], at[1], at[2], at[3], at[4], at[5], at[6]);
    *has_faulted = errno == EFAULT && ((int)result == -1 || result == 0);
    errno = errno ? errno : before;
    return result;
}

/* Retries as needed, since a region on another thread may take the memory again before the system call has used it. */
static long call_until_done(any_function *function, enum shape shape, enum access access, void *const *arguments)
{
    for (;;) {
        unsigned long epoch = accc_managed_epoch();
        bool has_faulted;
        bring_arguments(shape, access, arguments);
        long result = call(function, arguments, &has_faulted);
        if (!has_faulted || (epoch == accc_managed_epoch() && !accc_managed_bring_all_home())) {
            errno = has_faulted ? EFAULT : errno;
            return result;
        }
    }
}

static bool is_regular_file(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/* If the memory is taken in the middle of a transfer, Linux reports a short one. Programs do not expect that of a
 * regular file, so this transfers the rest. */
static long transfer_all(any_function *function, enum shape shape, enum access access, void **arguments)
{
    for (long done = 0;;) {
        unsigned long epoch = accc_managed_epoch();
        long moved = call_until_done(function, shape, access, arguments);
        if (moved <= 0)
            return done ? done : moved;
        done += moved;
        if (moved == (long)arguments[2] || epoch == accc_managed_epoch() || !is_regular_file((int)(long)arguments[0]))
            return done;
        arguments[1] = (char *)arguments[1] + moved;
        arguments[2] = (void *)((long)arguments[2] - moved);
        if (shape == SHAPE_PLACED)
            arguments[3] = (void *)((long)arguments[3] + moved);
    }
}

static long forward(any_function *function, int count, enum shape shape, enum access access, void **arguments)
{
    /* Registers beyond the function's own arguments hold garbage, which must not be taken for pointers to bring
     * back. */
    for (int i = count; i < ARGUMENT_COUNT; i++)
        arguments[i] = NULL;
    sigset_t mask;
    if (shape == SHAPE_MASKED)
        arguments[count - 1] = (void *)signals_without_faults(arguments[count - 1], &mask);
    if ((shape == SHAPE_STREAM || shape == SHAPE_PLACED) && accc_managed_contains(arguments[1]))
        return transfer_all(function, shape, access, arguments);
    return call_until_done(function, shape, access, arguments);
}

#define PARAMETERS void *a, void *b, void *c, void *d, void *e, void *f, void *g
#define INTERPOSE_VERSION(name, version, count, shape, access)                                        \
    INTERPOSER any_function interposed_##name __asm__(#name);                                         \
    long interposed_##name(PARAMETERS)                                                                \
    {                                                                                                 \
        static _Atomic(void *) next;                                                                  \
        void *arguments[ARGUMENT_COUNT] = {a, b, c, d, e, f, g};                                      \
        return forward(next_version(&next, #name, version), count, SHAPE_##shape, access, arguments); \
    }
#define INTERPOSE(name, count, shape, access) INTERPOSE_VERSION(name, NULL, count, shape, access)
#define SMALL(name, count) INTERPOSE(name, count, SMALL, WRITES)
#define UNKNOWN(name, count) INTERPOSE(name, count, UNKNOWN, WRITES)

#include "runtime/shims/managed/system_calls.h"

/* ---- Functions that need more than an entry in system_calls.h ---- */

INTERPOSER any_function interposed___ppoll_chk __asm__("__ppoll_chk");
long interposed___ppoll_chk(PARAMETERS)
{
    static _Atomic(void *) next;
    sigset_t mask;
    void *arguments[ARGUMENT_COUNT] = {a, b, c, (void *)signals_without_faults(d, &mask), e, f, g};
    return forward(next_definition(&next, "__ppoll_chk"), 5, SHAPE_SMALL, WRITES, arguments);
}

/* Only the arguments of known calls are treated as pointers. Drivers call `syscall` too, and garbage in its unused
 * registers must not bring memory back. */
INTERPOSER any_function interposed_syscall __asm__("syscall");
long interposed_syscall(PARAMETERS)
{
    static _Atomic(void *) next;
    long number = (long)a;
    if (number == SYS_read || number == SYS_pread64 || number == SYS_getdents64 || number == SYS_recvfrom)
        accc_managed_bring_home(c, (size_t)d, true);
    else if (number == SYS_write || number == SYS_pwrite64 || number == SYS_sendto)
        accc_managed_bring_home(c, (size_t)d, false);
    else if (number == SYS_getrandom)
        accc_managed_bring_home(b, (size_t)c, true);
    else if (number == SYS_readv || number == SYS_writev || number == SYS_preadv || number == SYS_pwritev)
        bring_vector((const struct iovec *)c, (size_t)d, WRITES);
    unsigned long mask;
    if (number == SYS_rt_sigprocmask && c && (size_t)e == sizeof mask) {
        mask = *(const unsigned long *)c & ~(1UL << (SIGSEGV - 1));
        c = &mask;
    }
    return call_until_done(next_definition(&next, "syscall"), SHAPE_UNKNOWN, WRITES, (void *[]){a, b, c, d, e, f, g});
}

/* For the `exec` functions that take a variable list of arguments, which may be too long for any fixed signature. */
static int run_list(any_function *run, bool has_environment, const char *path, const char *first, va_list rest)
{
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, const char *))
        count++;
    va_end(counted);
    const char *words[count];
    words[0] = first;
    for (size_t i = 1; i < count; i++)
        words[i] = va_arg(rest, const char *);
    return (int)run((void *)path, (void *)words, has_environment ? va_arg(rest, void *) : NULL, NULL, NULL, NULL, NULL);
}

#define LISTED(name, run, has_environment)                                                     \
    INTERPOSER int interposed_##name(const char *path, const char *first, ...) __asm__(#name); \
    int interposed_##name(const char *path, const char *first, ...)                            \
    {                                                                                          \
        va_list rest;                                                                          \
        va_start(rest, first);                                                                 \
        int result = run_list(interposed_##run, has_environment, path, first, rest);           \
        va_end(rest);                                                                          \
        return result;                                                                         \
    }

LISTED(execl, execv, false)
LISTED(execlp, execvp, false)
LISTED(execle, execve, true)

/* If the shims are in a library that was loaded after the C library, other code's calls do not come here. Managed
 * memory must then return to the host after every use. */
__attribute__((constructor(101))) static void check_precedence(void)
{
    Dl_info first, library;
    if (dladdr(dlsym(RTLD_DEFAULT, "__pread64_chk"), &first) &&
        dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_release"), &library) && first.dli_fbase == library.dli_fbase)
        accc_managed_keep_at_home();
}
