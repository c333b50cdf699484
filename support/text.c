/* The buffer doubles inside the arena as it grows, and always ends with a null byte. */
#include "support/text.h"

#include <string.h>

/* Without this limit, a long chain of `else if` would print a quadratic number of spaces. */
enum { DEEPEST_INDENT = 64 };

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (!text->data || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *larger = arena_allocate(text->arena, text->capacity);
        if (text->data)
            memcpy(larger, text->data, text->length);
        text->data = larger;
    }
    memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_format_list(text->arena, format, arguments));
    va_end(arguments);
}

void text_lines(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_format_list(text->arena, format, arguments);
    va_end(arguments);
    do {
        size_t length = strcspn(line, "\n");
        if (line[0] == '}' && text->depth > 0)
            text->depth--;
        for (int level = 0; length && line[0] != '#' && level < text->depth && level < DEEPEST_INDENT; level++)
            text_add(text, "    ");
        text_append(text, line, length);
        text_add(text, "\n");
        if (length && line[length - 1] == '{')
            text->depth++;
        line += length + (line[length] == '\n');
    } while (*line);
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

const char *text_quote(struct arena *arena, const char *string)
{
    struct text out = {.arena = arena};
    text_add(&out, "\"");
    for (const char *at = string; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '\n')
            text_add(&out, "\\n");
        else if (byte == '"' || byte == '\\' || (byte == '?' && at > string && at[-1] == '?')) /* no trigraphs */
            text_format(&out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            text_format(&out, "\\%03o", byte);
        else
            text_append(&out, at, 1);
    }
    text_add(&out, "\"");
    return out.data;
}
