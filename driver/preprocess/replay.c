/* Expands the macros in directives by running the host's preprocessor again, over a generated script. The script has
 * every #define and #undef of the file in order. Each directive stands at its place among them, as plain text
 * followed by a separator, so it is expanded with the macros that were in force there.
 *
 * -dD leaves out #pragma push_macro and pop_macro, so those are read from the user's own files and inserted by line
 * number. That also inserts a pair which an #if had switched off. No definition lies between such a pair, so the two
 * cancel. */
#include "driver/preprocess/replay.h"

#include "driver/host.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/files.h"

#include <ctype.h>
#include <limits.h>

static const char separator[] = "__accc_end_of_directive";

/* A file that the preprocessor is in the middle of. */
struct open_file {
    line_list lines; /* empty unless it pops a macro */
    size_t lines_passed;
    struct open_file *includer;
};

struct script {
    struct text text;
    const struct source *source;
    struct open_file *file;
};

static struct position position_of(const struct script *script, const char *at)
{
    return source_position(script->source, at - script->source->text);
}

static void add_line(struct text *text, const char *begin, const char *end)
{
    text_append(text, begin, end - begin);
    text_add(text, "\n");
}

static void enter_file(struct script *script, struct position position)
{
    struct arena *arena = script->text.arena;
    script->file = ARENA_NEW(arena, struct open_file, .includer = script->file);
    struct text contents = {.arena = arena};
    if (!position.in_system_header && file_is_regular(position.file) && file_read(position.file, &contents) &&
        strstr(text_string(&contents), "pop_macro"))
        script->file->lines = lines_split(arena, contents.data, contents.length);
}

static void restore_pragmas_before(struct script *script, int line_number)
{
    struct open_file *file = script->file;
    for (; file->lines_passed < file->lines.count && (int)file->lines_passed + 1 < line_number; file->lines_passed++) {
        struct line line = file->lines.items[file->lines_passed];
        const char *parenthesis = memchr(line.begin, ')', line.end - line.begin);
        if (line.kind == LINE_MACRO_STACK && parenthesis)
            add_line(&script->text, line.begin, parenthesis + 1);
    }
}

static void follow_marker(struct script *script, struct line marker)
{
    int step = line_include_step(marker);
    if (step > 0) {
        /* The marker stands where the #include did. */
        restore_pragmas_before(script, position_of(script, marker.begin).line);
        enter_file(script, position_of(script, marker.end + 1));
    } else if (step < 0 && script->file->includer) {
        restore_pragmas_before(script, INT_MAX);
        script->file = script->file->includer;
    }
}

static void write_script(struct script *script, line_list lines)
{
    enter_file(script, position_of(script, lines.items[0].end + (lines.count > 1)));
    for (size_t i = 0; i < lines.count; i++) {
        struct line line = lines.items[i];
        if (line.kind == LINE_MARKER && i > 0 && i + 1 < lines.count)
            follow_marker(script, line);
        if (line.kind != LINE_DEFINITION && line.kind != LINE_DIRECTIVE)
            continue;
        struct position position = position_of(script, line.begin);
        if (position.file[0] != '<') /* clang numbers the lines of <built-in> */
            restore_pragmas_before(script, position.line);
        if (line.kind == LINE_DEFINITION) {
            add_line(&script->text, line.begin, line.end);
            continue;
        }
        /* The marker serves __LINE__ and messages. The semicolon keeps a stray # from starting the line. */
        text_format(&script->text, "# %d %s\n;", position.line, text_quote(script->text.arena, position.file));
        add_line(&script->text, line.rest, line.end);
        text_format(&script->text, "%s\n", separator);
    }
}

static const char *as_one_line(struct arena *arena, const char *begin, const char *end)
{
    begin += strspn(begin, " \t\n");
    begin += *begin == ';';
    begin += strspn(begin, " \t\n");
    while (end > begin && isspace((unsigned char)end[-1]))
        end--;
    char *line = arena_substring(arena, begin, end - begin);
    for (char *newline = line; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    return line;
}

bool replay_directives(const struct job *job, const struct text *text, line_list lines, string_list *directives)
{
    struct arena *arena = job->arena;
    size_t expected = 0;
    FOR_EACH (line, lines)
        expected += line.kind == LINE_DIRECTIVE;
    if (!expected)
        return true;

    struct script script = {.text.arena = arena, .source = source_create(arena, text->data, text->length)};
    write_script(&script, lines);
    struct text expanded = {.arena = arena};
    struct process process = {.input = &script.text, .output = &expanded};
    words_add(arena, &process.command, "-E", "-P", "-undef", "-nostdinc", "-w", "-x", "c", "-", NULL);
    if (!host_run(job, process))
        return false;

    for (const char *at = text_string(&expanded), *end; (end = strstr(at, separator)); at = end + strlen(separator))
        LIST_PUSH(arena, *directives, as_one_line(arena, at, end));
    return directives->count == expected ||
           report_error("a macro call in an OpenACC directive does not end within that directive");
}
