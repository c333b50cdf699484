/* The lines of a preprocessor's output, by kind. */
#ifndef DRIVER_PREPROCESS_LINES_H
#define DRIVER_PREPROCESS_LINES_H

#include "support/list.h"

enum line_kind {
    LINE_CODE, /* other pragmas too */
    LINE_BLANK,
    LINE_MARKER,
    LINE_DEFINITION, /* #define or #undef */
    LINE_DIRECTIVE,  /* #pragma acc */
    LINE_MACRO_STACK /* #pragma push_macro or pop_macro */
};

struct line {
    enum line_kind kind;
    const char *begin, *end; /* without the newline */
    const char *rest;        /* of a directive: what follows `acc` */
};

typedef LIST(struct line) line_list;

line_list lines_split(struct arena *arena, const char *text, size_t length);

/* Of a marker: 1 if it enters an included file, -1 if it returns from one, else 0. */
int line_include_step(struct line marker);

#endif
