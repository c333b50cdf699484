/* The line table holds the position of every line of the preprocessed text, worked out from its line markers. */
#include "support/source.h"

#include "support/list.h"

#include <ctype.h>
#include <limits.h>

struct line {
    size_t offset;
    struct position position;
};

struct line_table {
    LIST(struct line) lines;
};

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* Reads what follows a backslash. */
static char read_escape(const char **at, const char *end)
{
    int value = 0, digits = 0;
    for (; digits < 3 && *at < end && **at >= '0' && **at <= '7'; digits++)
        value = 8 * value + (*(*at)++ - '0');
    if (digits)
        return (char)value;
    char letter = *(*at)++;
    return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter;
}

/* Reads what follows an opening quote, up to and including the closing one. */
static const char *read_file_name(struct arena *arena, const char **at, const char *end)
{
    char *name = arena_allocate(arena, (size_t)(end - *at) + 1);
    for (char *out = name; *at < end;) {
        char byte = *(*at)++;
        if (byte == '"')
            break;
        *out++ = byte == '\\' && *at < end ? read_escape(at, end) : byte;
    }
    return name;
}

/* `# 12 "file" 1 3` or `#line 12 "file"`; the flag 3 marks a system header. */
static bool read_marker(struct arena *arena, const char *at, const char *end, struct position *position)
{
    if (at == end || *at != '#')
        return false;
    at = skip_spaces(at + 1, end);
    if (end - at > 4 && !memcmp(at, "line", 4))
        at = skip_spaces(at + 4, end);
    if (at == end || !isdigit((unsigned char)*at))
        return false;
    int line = 0;
    for (; at < end && isdigit((unsigned char)*at); at++)
        line = line < INT_MAX / 10 ? 10 * line + (*at - '0') : INT_MAX;
    at = skip_spaces(at, end);
    if (at < end && *at != '"')
        return false;
    position->line = line;
    if (at + 1 < end) {
        at++;
        position->file = read_file_name(arena, &at, end);
        position->in_system_header = memchr(at, '3', (size_t)(end - at));
    }
    return true;
}

struct source *source_create(struct arena *arena, const char *text, size_t length)
{
    struct line_table *table = arena_allocate(arena, sizeof *table);
    struct position position = {.file = "<input>", .line = 1};
    size_t offset = 0;
    do {
        const char *newline = memchr(text + offset, '\n', length - offset);
        const char *end = newline ? newline : text + length;
        LIST_PUSH(arena, table->lines, (struct line){offset, position});
        if (!read_marker(arena, text + offset, end, &position) && position.line < INT_MAX)
            position.line++;
        offset = (size_t)(end - text) + 1;
    } while (offset < length);
    return ARENA_NEW(arena, struct source, .text = text, .length = length, .lines = table);
}

struct position source_position(const struct source *source, size_t offset)
{
    const struct line *lines = source->lines->lines.items;
    size_t low = 0, high = source->lines->lines.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (lines[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return lines[low].position;
}
