/* Runs the host compiler's preprocessor on a source. A single run with -dD gives both the preprocessed text and the
 * macro definitions that replay.c needs. Its warnings are printed only if the file turns out to need translation.
 * Otherwise the host compiler reads the source again, and would repeat them. */
#include "driver/preprocess/preprocess.h"

#include "driver/host.h"
#include "driver/preprocess/inlines.h"
#include "driver/preprocess/pragmas.h"
#include "driver/preprocess/replay.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/files.h"

#include <errno.h>
#include <stdlib.h>

/* Under -E the host compiler would name the dependency file and its target after the wrong output. */
static void add_dependency_names(const struct job *job, const struct input *input, string_list *arguments)
{
    const struct command_line *line = &job->line;
    if (!line->writes_dependencies)
        return;
    const char *stem = path_without_suffix(job->arena, line->output ? line->output : path_base(input->path));
    if (!line->names_dependency_file)
        words_add(job->arena, arguments, "-MF", arena_format(job->arena, "%s.d", stem), NULL);
    if (!line->names_dependency_target && line->output && line->stage != STAGE_PREPROCESS)
        words_add(job->arena, arguments, "-MQ", line->output, NULL);
}

static struct process preprocessor(const struct job *job, const struct input *input, string_list flags)
{
    struct process process = {.input = job->standard_input};
    string_list *arguments = &process.command;
    host_add_defaults(job, arguments);
    host_add_openacc(job, arguments);
    bool is_c = input->language == INPUT_C || input->language == INPUT_PREPROCESSED_C;
    /* The translation is compiled with -fopenmp-simd, which needs macros expanded in the user's `omp simd` lines. */
    if (is_c)
        words_add(job->arena, arguments, "-isystem", job->toolchain.replacement_folder, "-fopenmp-simd", NULL);
    words_extend(job->arena, arguments, job->line.compiler_flags);
    words_extend(job->arena, arguments, job->line.preprocessor_flags);
    if (!is_c)
        words_extend(job->arena, arguments, job->line.cxx_flags);
    add_dependency_names(job, input, arguments);
    words_extend(job->arena, arguments, flags);
    words_add(job->arena, arguments, "-E", "-x", is_c ? "c" : input->language_option, input->path, NULL);
    return process;
}

static bool run_preprocessor(const struct job *job, struct process process, struct text *text, struct text *warnings)
{
    process.output = text;
    process.errors = warnings;
    if (host_run(job, process))
        return true;
    fputs(text_string(warnings), stderr);
    return false;
}

bool preprocess_foreign(const struct job *job, const struct input *input, struct text *text)
{
    struct job last = host_for_last_run(job);
    return run_preprocessor(&last, preprocessor(job, input, (string_list){0}), text,
                            &(struct text){.arena = job->arena});
}

static bool read_with_definitions(const struct job *job, const struct input *input, struct text *text,
                                  struct text *warnings)
{
    if (input->language == INPUT_PREPROCESSED_C && !strcmp(input->path, "-")) {
        *text = *job->standard_input;
        return true;
    }
    if (input->language == INPUT_PREPROCESSED_C)
        return file_read(input->path, text) || report_error("cannot read '%s': %s", input->path, strerror(errno));

    return run_preprocessor(job, preprocessor(job, input, words_split(job->arena, "-dD", " ")), text, warnings);
}

static bool read_predefined_macros(const struct job *job, struct text *macros)
{
    struct process process = {.output = macros};
    words_extend(job->arena, &process.command, job->line.compiler_flags);
    words_add(job->arena, &process.command, "-w", "-E", "-dM", "-x", "c", "/dev/null", NULL);
    return host_run(job, process);
}

/* 0 if it is not defined. */
static long macro_value(struct arena *arena, const char *macros, const char *name)
{
    const char *start = arena_format(arena, "#define %s ", name), *definition = strstr(macros, start);
    return definition ? strtol(definition + strlen(start), NULL, 10) : 0;
}

static enum processor processor_of(struct arena *arena, const char *macros)
{
    static const char *const needs[] = {
        [PROCESSOR_SSE2] = "__x86_64__ __SSE2__",
        [PROCESSOR_AVX2] = "__AVX2__",
        [PROCESSOR_AVX512] = "__AVX512F__ __AVX512VL__ __AVX512DQ__ __AVX512BW__",
    };
    for (enum processor next = PROCESSOR_SSE2; next <= PROCESSOR_AVX512; next++)
        FOR_EACH_OF (name, words_split(arena, needs[next], " "))
            if (!macro_value(arena, macros, name))
                return next - 1;
    return PROCESSOR_AVX512;
}

static void identify_host(struct arena *arena, const char *macros, struct preprocessed *unit)
{
    long version = macro_value(arena, macros, "__STDC_VERSION__");
    unit->standard_flag = version > 201710 ? "-std=gnu2x" : version ? "-std=gnu17" : "-std=gnu89";
    unit->host_is_clang = macro_value(arena, macros, "__clang__");
    unit->host_version = (int)macro_value(arena, macros, unit->host_is_clang ? "__clang_major__" : "__GNUC__");
    unit->has_openmp = strstr(macros, "#define _OPENMP ");
    unit->relaxes_math = macro_value(arena, macros, "__FAST_MATH__") ||
                         macro_value(arena, macros, "__RECIPROCAL_MATH__") ||
                         macro_value(arena, macros, "__ASSOCIATIVE_MATH__");
    unit->has_fma = macro_value(arena, macros, "__FMA__");
    unit->processor = processor_of(arena, macros);
}

static void add_line(struct text *text, struct line line, string_list directives, size_t *next_directive)
{
    if (line.kind == LINE_DIRECTIVE && *next_directive < directives.count)
        text_format(text, "#pragma acc %s", directives.items[(*next_directive)++]);
    else
        text_append(text, line.begin, line.end - line.begin);
    text_add(text, "\n");
}

/* Writes the text without its #define and #undef lines, which become blank lines so that line numbers stay right.
 * Blank lines just before a line marker are dropped, and so is a marker that then has no lines after it. This
 * matters because gcc writes a marker for each of its hundreds of predefined macros. */
static void write_without_definitions(line_list lines, string_list directives, struct text *text)
{
    size_t next_directive = 0, blank_lines = 0;
    const struct line *plain_marker = NULL;
    for (const struct line *line = lines.items; line < lines.items + lines.count; line++) {
        if (line->kind == LINE_BLANK || line->kind == LINE_DEFINITION) {
            blank_lines++;
            continue;
        }
        if (line->kind == LINE_MARKER && line > lines.items && !line_include_step(*line)) {
            plain_marker = line;
            blank_lines = 0;
            continue;
        }
        if (plain_marker)
            add_line(text, *plain_marker, directives, &next_directive);
        plain_marker = NULL;
        for (; blank_lines; blank_lines--)
            text_add(text, "\n");
        add_line(text, *line, directives, &next_directive);
    }
}

bool preprocess_for_translation(const struct job *job, const struct input *input, struct preprocessed *unit)
{
    struct arena *arena = job->arena;
    *unit = (struct preprocessed){.text.arena = arena};
    struct text text = {.arena = arena}, warnings = {.arena = arena};
    if (!read_with_definitions(job, input, &text, &warnings))
        return false;
    line_list lines = lines_split(arena, text_string(&text), text.length);
    if (!replay_directives(job, &text, lines, &unit->directives))
        return false;
    bool has_c99_inline = strstr(text_string(&text), "#define __GNUC_STDC_INLINE__ ");
    unit->is_changed = (has_c99_inline && inlines_make_static(arena, lines)) || unit->directives.count;
    if (!unit->is_changed)
        return true;

    fputs(text_string(&warnings), stderr);
    struct text macros = {.arena = arena};
    if (input->language == INPUT_C)
        macros = text;
    else if (!read_predefined_macros(job, &macros))
        return false;
    identify_host(job->arena, text_string(&macros), unit);
    if (input->language != INPUT_C && lines.items[0].kind != LINE_MARKER)
        text_format(&unit->text, "# 1 %s\n", text_quote(arena, input->path));
    write_without_definitions(lines, unit->directives, &unit->text);
    if (unit->directives.count) {
        unit->strict_flags = pragmas_strict_flags(arena, lines);
        unit->has_steering_pragmas = pragmas_steer_compiler(arena, lines);
    }
    /* The generated kernels are appended to this text, so they must not inherit a fast-math pragma that was meant
     * for only a part of the file. */
    if (!unit->host_is_clang && pragmas_relax_after_directive(arena, lines))
        text_add(&unit->text, "#pragma GCC optimize(\"no-fast-math\")\n");
    return true;
}

bool preprocess_for_user(const struct job *job, const struct input *input)
{
    struct arena *arena = job->arena;
    struct text printed = {.arena = arena};
    struct process process = preprocessor(job, input, job->line.last_run_flags);
    process.output = &printed;
    if (!host_run(job, process))
        return false;

    /* The user's flags (-P, -C, -dM) change that output, so the directives are expanded in a run without them. */
    line_list lines = lines_split(arena, text_string(&printed), printed.length);
    size_t count = 0;
    FOR_EACH (line, lines)
        count += line.kind == LINE_DIRECTIVE;
    string_list directives = {0};
    struct text text = {.arena = arena}, warnings = {.arena = arena};
    if (count && !(read_with_definitions(job, input, &text, &warnings) &&
                   replay_directives(job, &text, lines_split(arena, text_string(&text), text.length), &directives)))
        return false;
    if (directives.count != count) /* -C has kept one inside a comment */
        directives.count = 0;

    struct text result = {.arena = arena};
    size_t next_directive = 0;
    FOR_EACH (line, lines)
        add_line(&result, line, directives, &next_directive);
    return file_write(job->line.output ? job->line.output : "-", text_string(&result), result.length);
}
