/* Each C file with a directive is translated and compiled by itself. One last run of the host compiler then gets the
 * command line as it was written, with those files taken out or replaced by their objects. So other sources, the
 * order of libraries and every option that accc does not know are handled just as cc handles them. */
#include "driver/steps/build.h"

#include "driver/host.h"
#include "driver/preprocess/languages.h"
#include "driver/preprocess/preprocess.h"
#include "driver/report.h"
#include "driver/steps/compile.h"
#include "driver/steps/cuda.h"
#include "driver/steps/link.h"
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

/* A command with no inputs is a question, such as -print-search-dirs, and one with only headers precompiles them. */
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

/* A source is read twice, which standard input and pipes do not allow. */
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

static bool build_input(struct job *job, struct input *input, struct outcome *outcome)
{
    if (input->language != INPUT_C && input->language != INPUT_PREPROCESSED_C) {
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
    if (!unit.is_changed) {
        outcome->kind = INPUT_KEPT;
        return true;
    }
    if (job->line.stage != STAGE_LINK)
        return compile(job, input, &unit, NULL);

    const char *name = path_without_suffix(job->arena, path_base(input->path));
    const char *object = cleanup_temporary(arena_format(job->arena, "%s.o", name));
    if (!object || !compile(job, input, &unit, object))
        return false;
    *outcome = (struct outcome){INPUT_COMPILED, object};
    return true;
}

static void add_arguments(const struct job *job, const struct outcome *outcomes, string_list *arguments)
{
    const struct command_line *line = &job->line;
    size_t next = 0;
    for (size_t position = 0; position < line->arguments.count; position++) {
        bool is_input = next < line->inputs.count && line->inputs.items[next].position == position;
        if (!is_input || outcomes[next].kind == INPUT_KEPT) {
            LIST_PUSH(job->arena, *arguments, line->arguments.items[position]);
        } else if (outcomes[next].kind == INPUT_COMPILED) {
            /* Unlike a plain input, this is out of the reach of -x. */
            words_add(job->arena, arguments, "-Xlinker", outcomes[next].object, NULL);
        }
        next += is_input;
    }
}

static bool run_last(const struct job *job, const struct outcome *outcomes)
{
    const struct command_line *line = &job->line;
    struct process process = {.input = job->standard_input};
    /* Clang warns of flags that a plain assembler file has no use for. */
    if (count_sources(line) || line->stage == STAGE_LINK) {
        host_add_defaults(job, &process.command);
        if (line->openacc)
            host_add_openacc(job, &process.command);
    }
    add_arguments(job, outcomes, &process.command);
    if (line->openacc && links(line) && !link_add_runtime(job, &process.command))
        return false;
    if (line->adds_cxx_library && links(line) && !line->relocatable)
        words_add(job->arena, &process.command, "-lstdc++", "-lm", NULL);
    if (line->output)
        words_add(job->arena, &process.command, "-o", line->output, NULL);
    return host_write(job, process, line->output ? line->output : links(line) ? "a.out" : NULL);
}

bool build(struct job *job)
{
    struct command_line *line = &job->line;
    struct outcome *outcomes = arena_allocate(job->arena, (line->inputs.count + 1) * sizeof *outcomes);
    cuda_add_toolkit(job, links(line));
    if (!line->openacc || line->stage == STAGE_NO_SOURCE_NEEDED || !line->inputs.count)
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
