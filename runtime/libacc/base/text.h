/* Builds a string with stdio. Running out of memory is fatal. */
#ifndef LIBACC_BASE_TEXT_H
#define LIBACC_BASE_TEXT_H

#include <stdio.h>

/* A string being built. The struct must not move between text_open and text_close. */
struct text {
    FILE *stream;
    char *bytes;
    size_t length;
};

void text_open(struct text *text);
void text_add(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These two results are released with free(). */
char *text_close(struct text *text);
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
