/* Keeps libgomp's OpenACC routines out of a link. With the shared libgomp, it is enough to name libacc first. With
 * the archive it is not, because any OpenMP region pulls in the members that define acc_*. So the link gets a copy
 * of the archive in which those symbols are local. */
#include "driver/steps/libgomp.h"

#include "driver/host.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"

#include <errno.h>
#include <unistd.h>

static const char archive_name[] = "libgomp.a";

static bool is_libgomp(const char *word, const char *previous)
{
    if (!strcmp(previous, "-l"))
        return !strcmp(word, "gomp") || starts_with(word, ":libgomp.");
    if (word[0] == '-')
        return !strcmp(word, "-lgomp") || starts_with(word, "-l:libgomp.");
    return starts_with(path_base(word), "libgomp.so") || !strcmp(path_base(word), archive_name);
}

size_t libgomp_position(struct arena *arena, string_list arguments)
{
    FOR_EACH (argument, arguments) {
        const char *previous = argument_at ? arguments.items[argument_at - 1] : "";
        FOR_EACH_OF (word, words_for_linker(arena, argument))
            if (is_libgomp(word, previous))
                return argument_at - (!strcmp(previous, "-l") || !strcmp(previous, "-Xlinker"));
    }
    return arguments.count;
}

static bool may_find_archive(const struct job *job, string_list arguments, bool is_implied)
{
    if (libgomp_position(job->arena, arguments) == arguments.count)
        return is_implied && job->line.static_program;
    FOR_EACH (argument, arguments)
        if (strstr(argument, "-Bstatic") || strstr(argument, ":libgomp.a"))
            return true;
    return job->line.static_program;
}

/* The host compiler's answer to a -print option; the bare name if it knows no such file. */
static const char *host_path(const struct job *job, const char *option, const char *name)
{
    struct text answer = {.arena = job->arena};
    struct process process = {.output = &answer};
    words_add(job->arena, &process.command, arena_format(job->arena, "%s=%s", option, name), NULL);
    return host_run(job, process) && answer.length ? words_split(job->arena, answer.data, "\n").items[0] : name;
}

/* Returns the copy's path, or null after a message. */
static const char *copy_archive(const struct job *job, const char *archive)
{
    const char *copy = cleanup_temporary(archive_name);
    if (!copy)
        return NULL;
    struct process process = {.echo = job->line.verbose};
    words_add(job->arena, &process.command, host_path(job, "-print-prog-name", "objcopy"), "--wildcard",
              "--localize-symbol=acc_*", archive, copy, NULL);
    return process_run(job->arena, &process) == 0 ? copy : NULL;
}

/* Adds a -L folder with the copy of the archive. The linker searches it after the user's folders and before the host
 * compiler's. It also has a link to the shared libgomp, so that a -lgomp outside -Bstatic still finds that one. */
static bool add_folder(const struct job *job, string_list *arguments)
{
    const char *archive = host_path(job, "-print-file-name", archive_name);
    if (!file_is_regular(archive))
        return true;
    const char *copy = copy_archive(job, archive);
    if (!copy)
        return false;
    const char *folder = path_folder(job->arena, copy);
    words_add(job->arena, arguments, "-L", folder, NULL);
    const char *link = arena_format(job->arena, "%slibgomp.so", folder);
    return !symlink(host_path(job, "-print-file-name", "libgomp.so"), link) ||
           report_error("cannot create '%s': %s", link, strerror(errno));
}

bool libgomp_replace_archive(const struct job *job, string_list *arguments, bool is_implied)
{
    FOR_EACH (argument, *arguments)
        if (!strcmp(path_base(argument), archive_name) && file_is_regular(argument) &&
            !(arguments->items[argument_at] = copy_archive(job, argument)))
            return false;
    return !may_find_archive(job, *arguments, is_implied) || add_folder(job, arguments);
}
