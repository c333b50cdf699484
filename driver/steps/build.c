/* Each C file that has a directive is translated and compiled on its own. Then one last run of the host compiler gets
 * the command line as the user wrote it, with those files removed or replaced by their objects. In this way other
 * sources, the order of libraries and the options that accc does not know are all handled exactly as cc handles them.
 *
 * For accc++ the last run is the C++ compiler's, so C files without directives are compiled on their own too. */
#include "driver/steps/build.h"

#include "accc_abi.h"
#include "driver/host.h"
#include "driver/preprocess/languages.h"
#include "driver/preprocess/preprocess.h"
#include "driver/report.h"
#include "driver/steps/compile.h"
#include "driver/steps/cuda.h"
#include "driver/steps/link.h"
#include "driver/steps/link_needs.h"
#include "driver/steps/link_routines.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"

#include <errno.h>
#include <unistd.h>

/* What becomes of an input in the last run. */
struct outcome {
    enum { INPUT_KEPT, INPUT_FINISHED, INPUT_COMPILED } kind;
    const char *object; /* INPUT_COMPILED */
};

static size_t count_inputs(const struct command_line *line, enum input_language language)
{
    size_t count = 0;
    FOR_EACH (input, line->inputs)
        count += input.language == language;
    return count;
}

static size_t count_sources(const struct command_line *line)
{
    return line->inputs.count - count_inputs(line, INPUT_FOR_LINKER);
}

/* Whether the command links. One with no inputs only asks a question, such as -print-search-dirs, and one with only
 * headers precompiles them. */
static bool links(const struct command_line *line)
{
    return line->stage == STAGE_LINK && (line->inputs.count > count_inputs(line, INPUT_HEADER) || line->names_library);
}

/* The host compiler would make these checks if it saw all the inputs together. */
static bool check_output(const struct command_line *line)
{
    if (!line->output)
        return true;
    if (line->stage != STAGE_LINK && count_sources(line) > 1)
        return report_error("'-o' cannot be used with '-c', '-S' or '-E' and several source files");
    FOR_EACH (input, line->inputs)
        if (file_is_regular(input.path) && file_is_same(input.path, line->output))
            return report_error("the input file '%s' is also the output file", input.path);
    return true;
}

/* A source is read more than once, which standard input and pipes do not allow. So they are copied first. */
static bool make_rereadable(struct job *job, struct input *input)
{
    bool is_standard_input = !strcmp(input->path, "-");
    if (!is_standard_input && !file_is_pipe(input->path))
        return true;
    struct text *contents = ARENA_NEW(job->arena, struct text, .arena = job->arena);
    if (!(is_standard_input ? file_read_descriptor(STDIN_FILENO, contents) : file_read(input->path, contents)))
        return report_error("cannot read '%s': %s", input->path, strerror(errno));
    if (is_standard_input) {
        job->standard_input = contents;
        return true;
    }
    const char *copy = cleanup_temporary(path_base(input->path));
    if (!copy || !file_write(copy, contents->data, contents->length))
        return false;
    input->path = job->line.arguments.items[input->position] = copy;
    return true;
}

static bool is_c(const struct input *input)
{
    return input->language == INPUT_C || input->language == INPUT_PREPROCESSED_C;
}

/* `unit` is null for a file that needs no translation. */
static bool compile_apart(const struct job *job, const struct input *input, const struct preprocessed *unit,
                          struct outcome *outcome)
{
    const char *name = path_without_suffix(job->arena, path_base(input->path)), *object = NULL;
    outcome->kind = INPUT_FINISHED;
    if (job->line.stage == STAGE_LINK && !(object = cleanup_temporary(arena_format(job->arena, "%s.o", name))))
        return false;
    if (!(unit ? compile(job, input, unit, object) : compile_unchanged(job, input, object)))
        return false;
    if (object)
        *outcome = (struct outcome){INPUT_COMPILED, object};
    return true;
}

static bool build_openacc_input(struct job *job, struct input *input, struct outcome *outcome)
{
    if (!is_c(input)) {
        if (job->line.stage == STAGE_PREPROCESS || !language_is_foreign(job->arena, input) ||
            (make_rereadable(job, input) && language_refuse_directives(job, input)))
            return true;
        outcome->kind = INPUT_FINISHED;
        return false;
    }
    outcome->kind = INPUT_FINISHED;
    if (!make_rereadable(job, input))
        return false;
    if (job->line.stage == STAGE_PREPROCESS)
        return preprocess_for_user(job, input);

    struct preprocessed unit;
    if (!preprocess_for_translation(job, input, &unit))
        return false;
    outcome->kind = INPUT_KEPT;
    return !unit.is_changed || compile_apart(job, input, &unit, outcome);
}

static bool looks_for_directives(const struct command_line *line)
{
    return line->openacc && line->stage != STAGE_NO_SOURCE_NEEDED;
}

static bool build_input(struct job *job, struct input *input, struct outcome *outcome)
{
    if (looks_for_directives(&job->line) && !build_openacc_input(job, input, outcome))
        return false;
    bool would_become_cxx = job->toolchain.is_cxx && is_c(input) && outcome->kind == INPUT_KEPT;
    return !would_become_cxx || compile_apart(job, input, NULL, outcome);
}

/* ---- The last run ---- */

static void add_arguments(const struct job *job, const struct outcome *outcomes, string_list *arguments)
{
    const struct command_line *line = &job->line;
    size_t next = 0;
    for (size_t position = 0; position < line->arguments.count; position++) {
        bool is_input = next < line->inputs.count && line->inputs.items[next].position == position;
        if (!is_input || outcomes[next].kind == INPUT_KEPT) {
            LIST_PUSH(job->arena, *arguments, line->arguments.items[position]);
        } else if (outcomes[next].kind == INPUT_COMPILED) {
            /* An earlier -x would apply to a plain input, but does not apply to one after -Xlinker. */
            words_add(job->arena, arguments, "-Xlinker", outcomes[next].object, NULL);
        }
        next += is_input;
    }
}

/* The arguments of the last run, without libacc and the output. */
static string_list last_arguments(const struct job *job, const struct outcome *outcomes)
{
    const struct command_line *line = &job->line;
    string_list arguments = {0};
    /* Clang warns of flags that a plain assembler file has no use for. */
    if (count_sources(line) || line->stage == STAGE_LINK) {
        host_add_defaults(job, &arguments);
        if (line->openacc)
            host_add_openacc(job, &arguments);
    }
    add_arguments(job, outcomes, &arguments);
    if (line->adds_cxx_library && links(line) && !line->relocatable)
        words_add(job->arena, &arguments, "-lstdc++", "-lm", NULL);
    return arguments;
}

/* For a link without -acc. If its objects need libacc, the job takes their targets, as if the command had named them.
 */
static bool find_needs(struct job *job, const struct outcome *outcomes, bool *needs_libacc)
{
    struct command_line *line = &job->line;
    if (line->relocatable || !link_needs_are_possible(job))
        return true;
    for (size_t i = 0; i < line->inputs.count; i++)
        if (outcomes[i].kind == INPUT_KEPT && !make_rereadable(job, &line->inputs.items[i]))
            return false;
    struct job last = host_for_last_run(job);
    struct link_needs needs;
    if (!link_needs_find(&last, last_arguments(job, outcomes), &needs))
        return false;
    *needs_libacc = needs.needs_libacc;
    if (needs.targets)
        line->compile.targets = needs.targets | (line->compile.targets & ACCC_TARGET_MANAGED);
    return true;
}

static bool run_last(struct job *job, const struct outcome *outcomes)
{
    const struct command_line *line = &job->line;
    bool needs_libacc = links(line) && line->openacc;
    if (links(line) && !line->openacc && !find_needs(job, outcomes, &needs_libacc))
        return false;
    struct process process = {.command = last_arguments(job, outcomes), .input = job->standard_input};
    if (needs_libacc && !link_add_runtime(job, &process.command))
        return false;
    if (line->output)
        words_add(job->arena, &process.command, "-o", line->output, NULL);
    struct job last = host_for_last_run(job);
    const char *output = line->output ? line->output : links(line) ? "a.out" : NULL;
    return host_write(&last, process, output) && (!needs_libacc || link_routines_check(job, output));
}

bool build(struct job *job)
{
    struct command_line *line = &job->line;
    struct outcome *outcomes = arena_allocate(job->arena, (line->inputs.count + 1) * sizeof *outcomes);
    cuda_add_toolkit(job, links(line));
    if (!line->inputs.count || !(looks_for_directives(line) || job->toolchain.is_cxx))
        return run_last(job, outcomes);
    if (!check_output(line))
        return false;

    bool succeeded = true, inputs_remain = false;
    for (size_t i = 0; i < line->inputs.count; i++) {
        succeeded &= build_input(job, &line->inputs.items[i], &outcomes[i]);
        inputs_remain |= outcomes[i].kind != INPUT_FINISHED;
    }
    if (!inputs_remain || (!succeeded && line->stage == STAGE_LINK))
        return succeeded;
    return run_last(job, outcomes) && succeeded;
}
