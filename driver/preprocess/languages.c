/* Looks for directives in C++, Fortran and the other languages that accc does not translate, in order to refuse
 * them. It searches the text that the host compiler will see, which for most languages is the preprocessed text. */
#include "driver/preprocess/languages.h"

#include "driver/preprocess/lines.h"
#include "driver/preprocess/preprocess.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/files.h"
#include "support/diagnostics.h"

#include <errno.h>
#include <strings.h>

enum { LONGEST_RAW_TAG = 16 };

struct language {
    const char *name;
    const char *words; /* its suffixes, and its names for -x */
    bool needs_preprocessing, is_fortran;
};

static const struct language languages[] = {
    {"C++", ".cc .cp .cpp .cxx .c++ .C .CC .CPP .CXX .cppm .ccm .cxxm .c++m .ixx c++ c++-module", true, false},
    {"C++", ".ii c++-cpp-output", false, false},
    {"Objective-C", ".m .mm .M objective-c objective-c++", true, false},
    {"Objective-C", ".mi .mii objective-c-cpp-output objective-c++-cpp-output objc-cpp-output", false, false},
    {"CUDA", ".cu cuda", true, false},
    {"HIP", ".hip hip", true, false},
    {"Fortran", ".F .FOR .FTN .fpp .FPP .F90 .F95 .F03 .F08 f77-cpp-input f95-cpp-input", true, true},
    {"Fortran", ".f .for .ftn .f90 .f95 .f03 .f08 f77 f95", false, true},
};

static const struct language *language_of(struct arena *arena, const struct input *input)
{
    const char *word = strcmp(input->language_option, "none") ? input->language_option : path_suffix(input->path);
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (words_contain(words_split(arena, languages[i].words, " "), word))
            return &languages[i];
    return NULL;
}

bool language_is_foreign(struct arena *arena, const struct input *input)
{
    return language_of(arena, input);
}

/* Returns false. `text` starts with a line marker, and `at` is in it. */
static bool refuse(struct arena *arena, const struct text *text, const char *at, const struct language *language)
{
    struct diagnostics diagnostics = {.arena = arena, .source = source_create(arena, text->data, text->length)};
    diagnose_error(&diagnostics, (size_t)(at - text->data),
                   "accc compiles OpenACC only in C, and this directive is in %s; move its code to a C file, %s"
                   "or compile this file with -noacc to ignore its directives",
                   language->name, language->is_fortran ? "" : "hide it with '#ifndef __cplusplus', ");
    return false;
}

static struct text start_text(struct arena *arena, const char *path)
{
    struct text text = {.arena = arena};
    text_format(&text, "# 1 %s\n", text_quote(arena, strcmp(path, "-") ? path : "<stdin>"));
    return text;
}

/* ---- Languages with pragmas ---- */

/* The end of the last raw string that starts in the line at or after `from`, or else `from`. */
static const char *skip_raw_strings(struct arena *arena, struct line line, const char *from)
{
    for (const char *at = from; at < line.end && (at = memmem(at, line.end - at, "R\"", 2));) {
        at += 2;
        int length = (int)strcspn(at, "() \\\"\n");
        const char *end = at[length] == '(' && length <= LONGEST_RAW_TAG
                              ? strstr(at, arena_format(arena, ")%.*s\"", length, at))
                              : NULL;
        if (end)
            from = at = end;
    }
    return from;
}

static bool refuse_pragmas(struct arena *arena, const struct text *text, const struct language *language)
{
    const char *code = text->data;
    FOR_EACH_OF (line, lines_split(arena, text->data, text->length)) {
        if (line.kind == LINE_DIRECTIVE && line.begin >= code)
            return refuse(arena, text, strchr(line.begin, '#'), language);
        code = skip_raw_strings(arena, line, code > line.begin ? code : line.begin);
    }
    return true;
}

/* ---- Fortran ---- */

/* Sentinels other than `!` belong to fixed form, and stand in the first column (OpenACC 2.1). */
static bool is_fortran_directive(struct line line, const char *first)
{
    bool is_comment = *first == '!' || (first == line.begin && *first && strchr("cC*", *first));
    return is_comment && !strncasecmp(first + 1, "$acc", strlen("$acc")) && strchr(" \t0", first[strlen("!$acc")]);
}

/* The file that an INCLUDE line names; null for any other line. */
static const char *included_name(struct arena *arena, const char *first)
{
    if (strncasecmp(first, "include", strlen("include")))
        return NULL;
    const char *quote = first + strlen("include");
    quote += strspn(quote, " \t");
    return *quote == '"' || *quote == '\'' ? arena_substring(arena, quote + 1, strcspn(quote + 1, "\"'\n")) : NULL;
}

/* Null if it is neither beside the source nor in a folder of -I. */
static const char *find_included(const struct job *job, const struct input *input, const char *name)
{
    const char *path =
        *name == '/' ? name : arena_format(job->arena, "%s%s", path_folder(job->arena, input->path), name);
    string_list words = job->line.arguments;
    for (size_t i = 0; !file_is_regular(path) && i < words.count; i++) {
        if (i && !strcmp(words.items[i - 1], "-I"))
            path = arena_format(job->arena, "%s/%s", words.items[i], name);
        else if (starts_with(words.items[i], "-I") && words.items[i][2])
            path = arena_format(job->arena, "%s/%s", words.items[i] + 2, name);
    }
    return file_is_regular(path) ? path : NULL;
}

/* `seen` are the included files that have been read already. */
static bool refuse_sentinels(const struct job *job, const struct input *input, const struct text *text,
                             string_list *seen)
{
    struct arena *arena = job->arena;
    FOR_EACH_OF (line, lines_split(arena, text->data, text->length)) {
        const char *first = line.begin + strspn(line.begin, " \t");
        if (is_fortran_directive(line, first))
            return refuse(arena, text, first, language_of(arena, input));
        const char *name = included_name(arena, first), *path = name ? find_included(job, input, name) : NULL;
        if (!path || words_contain(*seen, path))
            continue;
        LIST_PUSH(arena, *seen, path);
        struct text included = start_text(arena, path);
        if (file_read(path, &included) && !refuse_sentinels(job, input, &included, seen))
            return false;
    }
    return true;
}

/* ---- Any of them ---- */

static bool read_text(const struct job *job, const struct input *input, struct text *text)
{
    const struct language *language = language_of(job->arena, input);
    bool needs_preprocessing = language->needs_preprocessing;
    FOR_EACH (flag, job->line.arguments)
        if (language->is_fortran && (!strcmp(flag, "-cpp") || !strcmp(flag, "-nocpp")))
            needs_preprocessing = !strcmp(flag, "-cpp");
    if (needs_preprocessing)
        return preprocess_foreign(job, input, text);
    if (strcmp(input->path, "-"))
        return file_read(input->path, text) || report_error("cannot read '%s': %s", input->path, strerror(errno));
    text_append(text, text_string(job->standard_input), job->standard_input->length);
    return true;
}

bool language_refuse_directives(const struct job *job, const struct input *input)
{
    const struct language *language = language_of(job->arena, input);
    struct text text = start_text(job->arena, input->path);
    if (!read_text(job, input, &text))
        return false;
    return language->is_fortran ? refuse_sentinels(job, input, &text, &(string_list){0})
                                : refuse_pragmas(job->arena, &text, language);
}
