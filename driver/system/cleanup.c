/* Removes temporary files and partial outputs when the driver ends. A signal handler may do this at any moment. So
 * the things to remove are kept in globals, each entry is complete before one atomic store publishes it, and the
 * removal uses only async-signal-safe calls. */
#include "driver/system/cleanup.h"

#include "driver/report.h"
#include "support/list.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct temporary {
    const char *folder;
    const struct temporary *next;
};

static struct arena *arena; /* lives as long as the process, as the handlers do */
static const struct temporary *_Atomic temporaries;
static const char *_Atomic output;
static struct stat output_before;                     /* zeroed if there was no such file */
static _Atomic pid_t children[CLEANUP_MOST_CHILDREN]; /* 0 in free places */

static void remove_output(void)
{
    const char *path = output;
    struct stat now;
    if (!path || lstat(path, &now) || !S_ISREG(now.st_mode))
        return;
    if (now.st_ino != output_before.st_ino || now.st_ctim.tv_sec != output_before.st_ctim.tv_sec ||
        now.st_ctim.tv_nsec != output_before.st_ctim.tv_nsec)
        unlink(path);
}

/* The host compiler may have put files of its own beside accc's. readdir is not safe in a signal handler. */
static void remove_folder(const char *path)
{
    _Alignas(struct dirent64) char entries[4096];
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < length; at += ((struct dirent64 *)&entries[at])->d_reclen)
            unlinkat(folder, ((struct dirent64 *)&entries[at])->d_name, 0);
    close(folder);
    rmdir(path);
}

static void remove_files(void)
{
    remove_output();
    for (const struct temporary *temporary = temporaries; temporary; temporary = temporary->next)
        remove_folder(temporary->folder);
}

static void end_by_signal(int number)
{
    static const char crash[] = "accc: internal error: the compiler crashed on this input\n";
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        pid_t child = children[i];
        if (child > 0) {
            kill(child, number);
            waitpid(child, NULL, 0);
        }
    }
    remove_files();
    if (number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGFPE || number == SIGILL)
        (void)!write(STDERR_FILENO, crash, sizeof crash - 1);
    raise(number);
}

void cleanup_and_fail(const char *message)
{
    remove_files();
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(EXIT_FAILURE);
}

void cleanup_install(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU,
                                SIGXFSZ, SIGSEGV, SIGBUS,  SIGABRT, SIGFPE,  SIGILL};
    arena = arena_create();
    atexit(remove_files);
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND | SA_ONSTACK}, inherited;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (!sigaction(fatal[i], NULL, &inherited) && inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal[i], &action, NULL);
    signal(SIGCHLD, SIG_DFL); /* ignored, it would discard the host compiler's exit status */
}

const char *cleanup_temporary(const char *name)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = arena_format(arena, "%s/accc-XXXXXX", parent);

    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    const char *file = NULL;
    if (mkdtemp(folder)) {
        file = arena_format(arena, "%s/%s", folder, name);
        temporaries = ARENA_NEW(arena, struct temporary, folder, temporaries);
    } else {
        report_error("cannot make a temporary folder in '%s': %s", parent, strerror(errno));
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return file;
}

void cleanup_begin_output(const char *path)
{
    if (!path || lstat(path, &output_before))
        output_before = (struct stat){0};
    output = path;
}

void cleanup_end_output(bool complete)
{
    if (!complete)
        remove_output();
    output = NULL;
}

static void replace_child(pid_t old, pid_t new)
{
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        if (children[i] == old) {
            children[i] = new;
            return;
        }
    }
}

void cleanup_add_child(pid_t child)
{
    replace_child(0, child);
}

void cleanup_remove_child(pid_t child)
{
    replace_child(child, 0);
}
