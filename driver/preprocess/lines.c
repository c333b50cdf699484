/* Splits preprocessed text into lines and classifies them. The preprocessor has joined continued lines and removed
 * comments, so the first words of a line tell its kind. */
#include "driver/preprocess/lines.h"

#include "driver/strings.h"

#include <ctype.h>

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t\r");
}

/* Steps over `word`, and the spaces after it, if it comes next. */
static bool accept(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (!starts_with(*at, word) || isalnum((unsigned char)(*at)[length]) || (*at)[length] == '_')
        return false;
    *at = skip_spaces(*at + length);
    return true;
}

static enum line_kind classify(struct line *line)
{
    const char *at = skip_spaces(line->begin);
    if (at == line->end)
        return LINE_BLANK;
    if (*at != '#')
        return LINE_CODE;
    at = skip_spaces(at + 1);
    if (isdigit((unsigned char)*at))
        return LINE_MARKER;
    if (accept(&at, "define") || accept(&at, "undef"))
        return LINE_DEFINITION;
    if (!accept(&at, "pragma"))
        return LINE_CODE;
    if (accept(&at, "push_macro") || accept(&at, "pop_macro"))
        return LINE_MACRO_STACK;
    if (!accept(&at, "acc"))
        return LINE_CODE;
    line->rest = at;
    return LINE_DIRECTIVE;
}

line_list lines_split(struct arena *arena, const char *text, size_t length)
{
    line_list lines = {0};
    for (const char *at = text, *end = text + length; at < end;) {
        const char *newline = memchr(at, '\n', end - at);
        struct line line = {.begin = at, .end = newline ? newline : end};
        line.kind = classify(&line);
        LIST_PUSH(arena, lines, line);
        at = line.end + 1;
    }
    return lines;
}

int line_include_step(struct line marker)
{
    const char *quote = memrchr(marker.begin, '"', marker.end - marker.begin);
    const char *flag = quote ? skip_spaces(quote + 1) : "";
    return (*flag == '1') - (*flag == '2');
}
