/* Starts the host compiler, and adds accc's default flags. The defaults imitate PGI's compiler, because programs
 * that were written for it depend on them. */
#include "driver/host.h"

#include "accc_abi.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"

struct running_process host_start(const struct job *job, struct process process)
{
    string_list arguments = process.command;
    process.command = (string_list){0};
    words_extend(job->arena, &process.command, job->toolchain.compiler);
    words_extend(job->arena, &process.command, arguments);
    process.echo = job->line.verbose;
    return process_start(job->arena, &process);
}

bool host_run(const struct job *job, struct process process)
{
    struct running_process running = host_start(job, process);
    return process_finish(&running) == 0;
}

bool host_write(const struct job *job, struct process process, const char *output)
{
    cleanup_begin_output(output);
    bool complete = host_run(job, process);
    cleanup_end_output(complete);
    return complete;
}

struct job host_for_last_run(const struct job *job)
{
    struct job last = *job;
    if (job->toolchain.is_cxx)
        last.toolchain.compiler = job->toolchain.cxx_compiler;
    return last;
}

void host_add_defaults(const struct job *job, string_list *arguments)
{
    const struct command_line *line = &job->line;
    if (line->fast)
        words_add(job->arena, arguments, "-march=native", NULL);
    if (line->traps)
        words_add(job->arena, arguments, arena_format(job->arena, "-DACCC_TRAPS=%u", line->traps), "-include",
                  arena_format(job->arena, "%s/accc_traps.h", job->toolchain.include_folder), NULL);
    if (!line->openacc)
        return;
    if (!line->sets_optimization && line->compile.targets != ACCC_TARGET_HOST)
        words_add(job->arena, arguments, "-O2", NULL);
    words_add(job->arena, arguments, "-fcommon", NULL); /* many programs define globals in a header */
}

void host_add_openacc(const struct job *job, string_list *arguments)
{
    words_add(job->arena, arguments, "-D_OPENACC=202211", "-isystem", job->toolchain.include_folder, NULL);
}
