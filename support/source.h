/* The preprocessed text of one translation unit. Every place in the compiler is an offset into it; its line
 * markers lead back to the user's files. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/arena.h"

#include <stdbool.h>

struct span {
    size_t begin, end; /* end is one past the last byte; both are 0 for something the compiler made */
};

struct position {
    const char *file; /* unescaped */
    int line;
    bool in_system_header;
};

struct source {
    const char *text;
    size_t length;
    struct line_table *lines;
};

struct source *source_create(struct arena *arena, const char *text, size_t length);

/* Logarithmic in the size of the text. */
struct position source_position(const struct source *source, size_t offset);

#endif
