/* Builds a string with stdio. Running out of memory is fatal. */
#ifndef LIBACC_OPENCL_PROGRAM_TEXT_H
#define LIBACC_OPENCL_PROGRAM_TEXT_H

#include <stdio.h>

/* Must not move while it is open. */
struct opencl_text {
    FILE *stream;
    char *bytes;
    size_t length;
};

void opencl_text_open(struct opencl_text *text);
void opencl_text_add(struct opencl_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These two results are released with free(). */
char *opencl_text_close(struct opencl_text *text);
char *opencl_text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
