/* A growing string with indentation, for generated code. Start one with `struct text out = {.arena = arena}`. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/arena.h"

struct text {
    struct arena *arena;
    char *data;
    size_t length, capacity;
    int depth;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends whole lines, each indented. A line that starts with `}` closes a level and one that ends with `{` opens
 * one. Lines that start with `#` are not indented. */
void text_lines(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Never null. */
const char *text_string(const struct text *text);

/* `string` as a C string literal, whatever bytes it holds. */
const char *text_quote(struct arena *arena, const char *string);

#endif
