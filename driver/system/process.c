/* Starts child processes and collects their output. A redirected stream is a file in memory, which cannot fill up as
 * a pipe does and leaves nothing to remove. */
#include "driver/system/process.h"

#include "driver/report.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void echo_command(struct arena *arena, string_list command)
{
    struct text line = {.arena = arena};
    FOR_EACH (word, command)
        text_format(&line, " %s", *word && !strpbrk(word, " \t\n'\"\\") ? word : text_quote(arena, word));
    fprintf(stderr, "accc: running%s\n", text_string(&line));
}

/* Returns -1 with errno set on failure. */
static int memory_file(const struct text *contents)
{
    int descriptor = memfd_create("accc", MFD_CLOEXEC);
    if (descriptor >= 0 && contents &&
        (!file_write_descriptor(descriptor, contents->data, contents->length) || lseek(descriptor, 0, SEEK_SET))) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/* Returns an errno value. Signals are blocked until the child is recorded, so that the handler in cleanup.c cannot
 * miss it. */
static int spawn(struct arena *arena, string_list command, const int streams[STREAM_COUNT], pid_t *child)
{
    const char **arguments = arena_allocate(arena, (command.count + 1) * sizeof *arguments);
    memcpy(arguments, command.items, command.count * sizeof *arguments);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (streams[stream] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);

    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    if (!error)
        cleanup_add_child(*child);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int wait_for(pid_t child, const char *program)
{
    int status = 0;
    waitpid(child, &status, 0);
    cleanup_remove_child(child);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    if (WTERMSIG(status) != SIGPIPE)
        report_error("'%s' was ended by a signal: %s", program, strsignal(WTERMSIG(status)));
    return 1;
}

static bool collect(int descriptor, struct text *contents)
{
    return descriptor < 0 || (!lseek(descriptor, 0, SEEK_SET) && file_read_descriptor(descriptor, contents));
}

struct running_process process_start(struct arena *arena, const struct process *process)
{
    if (process->echo)
        echo_command(arena, process->command);
    const bool redirected[STREAM_COUNT] = {process->input, process->output, process->errors};
    struct running_process running = {*process, .streams = {-1, -1, -1}};
    for (int stream = 0; stream < STREAM_COUNT && !running.error; stream++)
        if (redirected[stream] &&
            (running.streams[stream] = memory_file(stream == STDIN_FILENO ? process->input : NULL)) < 0)
            running.error = errno;
    if (!running.error)
        running.error = spawn(arena, process->command, running.streams, &running.child);
    return running;
}

int process_finish(const struct running_process *running)
{
    const struct process *process = &running->process;
    const char *program = process->command.items[0];
    const int *streams = running->streams;
    int error = running->error, status = error ? 1 : wait_for(running->child, program);
    if (!error &&
        !(collect(streams[STDOUT_FILENO], process->output) && collect(streams[STDERR_FILENO], process->errors)))
        error = errno;

    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (streams[stream] >= 0)
            close(streams[stream]);
    if (error)
        report_error("cannot run '%s': %s", program, strerror(error));
    return error ? 1 : status;
}

int process_run(struct arena *arena, const struct process *process)
{
    struct running_process running = process_start(arena, process);
    return process_finish(&running);
}
