/* accc, an OpenACC compiler that stands in for cc. This folder is its driver. options/ reads the command line, and
 * steps/ carries it out by running the host compiler (gcc or clang). preprocess/ prepares a C file for the
 * translator, which is the rest of the compiler, and system/ deals with files and processes. */
#include "driver/host.h"
#include "driver/options/words.h"
#include "driver/steps/build.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"

#include <stdlib.h>

static bool print_versions(const struct job *job)
{
    printf("accc %s (OpenACC 3.3), with the host compiler:\n", ACCC_VERSION);
    struct process process = {0};
    words_add(job->arena, &process.command, "--version", NULL);
    struct job last = host_for_last_run(job);
    return file_flush_standard_output() && host_run(&last, process);
}

static bool run(struct arena *arena, int argument_count, char **arguments)
{
    struct job job = {.arena = arena};
    string_list words = {0};
    if (!words_collect(arena, argument_count, arguments, &words) || !command_line_parse(arena, words, &job.line))
        return false;
    if (job.line.help) {
        option_print_help(stdout);
        return file_flush_standard_output();
    }
    if (!toolchain_find(arena, argument_count ? arguments[0] : "accc", &job.toolchain))
        return false;
    return job.line.version ? print_versions(&job) : build(&job);
}

int main(int argument_count, char **arguments)
{
    file_hold_standard_descriptors();
    cleanup_install();
    struct arena *arena = arena_create();
    bool succeeded = run(arena, argument_count, arguments);
    arena_destroy(arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
