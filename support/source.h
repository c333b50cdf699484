/* The preprocessed text of one translation unit. The compiler represents every source location as an offset into this
 * text, and the text's line markers map an offset back to the user's file and line. */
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

/* The user's file and line for an offset. It takes time logarithmic in the size of the text. */
struct position source_position(const struct source *source, size_t offset);

#endif
