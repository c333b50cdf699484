/* Resolving a fault takes locks and calls the driver, which a signal handler normally must not do. It is safe here
 * because the signal is synchronous, and because managed memory is never given to the C library's allocator or to a
 * driver, so neither can be the code that faulted. */
#include "runtime/extensions/managed/faults.h"

#include "runtime/extensions/managed/arena.h"
#include "runtime/libacc/base/error.h"

#include <errno.h>

static bool (*resolver)(void *address);
static struct sigaction programs_action;
static atomic_bool is_watching;

/* Restores the default action, so that the process dies. A real fault happens again when the handler returns; a signal
 * that was sent, as by kill, has to be raised again. */
static void die(const siginfo_t *information)
{
    atomic_store(&is_watching, false);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (information->si_code <= 0)
        (void)raise(SIGSEGV);
}

static void pass_on(int number, siginfo_t *information, void *context)
{
    struct sigaction action = programs_action;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        die(information);
        return;
    }
    if (action.sa_flags & SA_RESETHAND)
        programs_action = (struct sigaction){.sa_handler = SIG_DFL};
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, information, context);
    else
        action.sa_handler(number);
}

static void handle(int number, siginfo_t *information, void *context)
{
    int saved = errno;
    bool is_resolved =
        information->si_code > 0 && arena_contains(information->si_addr) && resolver(information->si_addr);
    errno = saved;
    if (!is_resolved)
        pass_on(number, information, context);
}

/* SA_NODEFER leaves the signal unblocked, since the program's handler may touch managed memory too. */
void faults_watch(bool (*resolve)(void *address))
{
    if (resolver)
        return;
    resolver = resolve;
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};
    if (sigaction(SIGSEGV, &action, &programs_action) != 0)
        error_fatal(NULL, ERROR_SYSTEM, "cannot handle SIGSEGV, which managed memory needs: %m");
    atomic_store(&is_watching, true);
}

bool faults_replace_handler(const struct sigaction *action, struct sigaction *old)
{
    if (!atomic_load(&is_watching))
        return false;
    struct sigaction previous = programs_action;
    if (action)
        programs_action = *action;
    if (old)
        *old = previous;
    return true;
}
