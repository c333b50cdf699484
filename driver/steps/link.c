/* Files are handed on with -Xlinker, which neither splits a path at its commas nor falls under an earlier -x. */
#include "driver/steps/link.h"

#include "driver/steps/host.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"

/* A program that only calls the API registers no module, and libacc must learn its targets some other way. The object
 * is made in a run of its own, where the user's -MD, -Werror or --coverage cannot touch it. */
static bool add_targets_object(const struct job *job, string_list *arguments)
{
    const char *object = cleanup_temporary("targets.o");
    if (!object)
        return false;
    struct text source = {.arena = job->arena};
    text_format(&source,
                "void accc_link_targets(unsigned);\n"
                "__attribute__((constructor(101))) static void link_targets(void) { accc_link_targets(%u); }\n",
                job->line.compile.targets);
    struct process process = {.input = &source};
    words_add(job->arena, &process.command, "-c", "-fPIC", "-pipe", "-x", "cpp-output", "-", "-o", object, NULL);
    words_add(job->arena, arguments, "-Xlinker", object, NULL);
    return host_run(job, process);
}

bool link_add_runtime(const struct job *job, string_list *arguments)
{
    const struct command_line *line = &job->line;
    struct arena *arena = job->arena;
    const char *folder = job->toolchain.library_folder;
    if (line->relocatable)
        return true;
    if (!line->shared && !add_targets_object(job, arguments))
        return false;

    words_add(arena, arguments, "-L", folder, NULL); /* for a Makefile that says -lacc itself */
    if (line->static_runtime || line->static_program)
        words_add(arena, arguments, "-Xlinker", arena_format(arena, "%s/libacc.a", folder), "-lhwloc", "-lpthread",
                  "-ldl", NULL);
    else
        words_add(arena, arguments, "-Xlinker", arena_format(arena, "%s/libacc.so", folder), "-Xlinker", "-rpath",
                  "-Xlinker", folder, NULL);
    /* glibc's libm.so is a script that brings in libmvec too. libatomic serves atomics wider than a register. */
    words_add(arena, arguments, "-lm", "-Wl,--push-state,--as-needed", "-latomic", "-Wl,--pop-state", NULL);
    return true;
}
