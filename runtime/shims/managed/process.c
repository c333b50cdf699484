/* Keeps the program from undoing managed memory's arrangements: its handler of SIGSEGV, and that the C library's own
 * system calls never meet a managed address. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <signal.h>
#include <stdio.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSER int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    static _Atomic(void *) next;
    if (number == SIGSEGV && accc_managed_replace_handler(action, old))
        return 0;
    return ((__typeof__(sigaction) *)next_definition(&next, "sigaction"))(number, action, old);
}

static sighandler_t set_handler(void *next, int number, sighandler_t handler, int flags)
{
    struct sigaction old, action = {.sa_handler = handler, .sa_flags = flags};
    if (number == SIGSEGV && accc_managed_replace_handler(&action, &old))
        return old.sa_handler;
    return ((__typeof__(signal) *)next)(number, handler);
}

INTERPOSER sighandler_t signal(int number, sighandler_t handler)
{
    static _Atomic(void *) next;
    return set_handler(next_definition(&next, "signal"), number, handler, 0);
}

/* What `signal` means under -std=c11 and the like. */
INTERPOSER sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    static _Atomic(void *) next;
    return set_handler(next_definition(&next, "__sysv_signal"), number, handler, (int)SA_RESETHAND);
}

/* The C standard lets a stream use a buffer of its own instead. */
INTERPOSER int setvbuf(FILE *stream, char *buffer, int mode, size_t bytes)
{
    static _Atomic(void *) next;
    return ((__typeof__(setvbuf) *)next_definition(&next, "setvbuf"))(
        stream, accc_managed_contains(buffer) ? NULL : buffer, mode, bytes);
}

INTERPOSER void setbuffer(FILE *stream, char *buffer, size_t bytes)
{
    (void)setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, bytes);
}

INTERPOSER void setbuf(FILE *stream, char *buffer)
{
    setbuffer(stream, buffer, BUFSIZ);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
