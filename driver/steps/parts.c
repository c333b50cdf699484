/* Decides whether a translation may be compiled in parts, and compiles them in parallel. The result must behave like
 * that of a single compile, so any option that is not known to be harmless keeps the translation whole. */
#include "driver/steps/parts.h"

#include "driver/host.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "support/hash.h"

#include <stdlib.h>

enum { USUAL_JOBS = 8 };

/* Whether an option allows parts. Other options may write files of their own, describe the whole translation unit,
 * or depend on what its headers declare. */
static bool is_harmless(struct arena *arena, const char *flag)
{
    if (starts_with(flag, "-Wa,") || !strcmp(flag, "-Ofast") || !strcmp(flag, "-mllvm"))
        return false;
    FOR_EACH_OF (start, words_split(arena,
                                    "-O -W -m -std= -ffp-contract= -fstack-protector -fvisibility= "
                                    "-ftree- -fno-tree- -fdiagnostics-color -pedantic",
                                    " "))
        if (starts_with(flag, start))
            return true;
    return words_contain(words_split(arena,
                                     "-c -v -w -pipe -pthread -fopenmp -fPIC -fpic -fPIE -fpie -fcommon -fno-common "
                                     "-funroll-loops -fomit-frame-pointer -fno-omit-frame-pointer -fwrapv "
                                     "-fno-strict-aliasing -fno-math-errno",
                                     " "),
                         flag);
}

bool parts_allow(const struct job *job, const struct preprocessed *unit, struct compile_options *options)
{
    const struct command_line *line = &job->line;
    const char *setting = getenv("ACCC_JOBS");
    char *end = NULL;
    long jobs = setting && *setting ? strtol(setting, &end, 10) : USUAL_JOBS;
    if ((end && *end) || jobs < 1 || jobs > CLEANUP_MOST_CHILDREN)
        return report_error("ACCC_JOBS is '%s'; give a number from 1 to %d", setting, CLEANUP_MOST_CHILDREN);
    string_list flags = {0};
    words_extend(job->arena, &flags, job->toolchain.compiler);
    words_extend(job->arena, &flags, line->compiler_flags);
    words_extend(job->arena, &flags, line->last_run_flags);
    bool is_allowed = options->optimize && !options->check && !unit->has_steering_pragmas &&
                      !(line->output && line->stage != STAGE_LINK && !strcmp(line->output, "-"));
    options->flags_hash = hash_bytes(HASH_START, &line->fast, sizeof line->fast);
    FOR_EACH (flag, flags) {
        is_allowed &= is_harmless(job->arena, flag) || (flag_at < job->toolchain.compiler.count && flag[0] != '-');
        options->flags_hash = hash_string(options->flags_hash, flag);
    }
    options->most_parts = is_allowed ? (int)jobs - 1 : 0;
    return true;
}

enum parts_outcome parts_compile(const struct job *job, string_list flags, string_list paths, const char *output)
{
    struct arena *arena = job->arena;
    struct text ignored = {.arena = arena};
    struct process link = {.errors = &ignored};
    LIST(struct running_process) compilers = {0};
    FOR_EACH (path, paths) {
        const char *object = arena_format(arena, "%s.o", path_without_suffix(arena, path));
        struct process process = {.errors = path_at ? &ignored : NULL};
        words_extend(arena, &process.command, flags);
        words_add(arena, &process.command, path, "-c", "-o", object, NULL);
        LIST_PUSH(arena, compilers, host_start(job, process));
        LIST_PUSH(arena, link.command, object);
    }
    enum parts_outcome outcome = PARTS_COMPILED;
    FOR_EACH (compiler, compilers)
        if (process_finish(&compiler) != 0 && outcome == PARTS_COMPILED)
            outcome = compiler_at ? PARTS_FAILED : PARTS_REFUSED;
    words_add(arena, &link.command, "-r", "-nostdlib", "-fno-lto", "-o", output, NULL);
    return outcome != PARTS_COMPILED || host_write(job, link, output) ? outcome : PARTS_FAILED;
}
