/* Whole files in and out. */
#ifndef DRIVER_SYSTEM_FILES_H
#define DRIVER_SYSTEM_FILES_H

#include "support/text.h"

#include <stdbool.h>

/* Each appends to `contents`, or returns false with errno set. */
bool file_read(const char *path, struct text *contents);
bool file_read_descriptor(int descriptor, struct text *contents);

/* A file's bytes, mapped into memory. The view of a file that is empty or cannot be read has length 0. */
struct file_view {
    const char *bytes;
    size_t length;
};
struct file_view file_map(const char *path);
void file_unmap(struct file_view view);

/* Returns false with errno set. */
bool file_write_descriptor(int descriptor, const char *bytes, size_t length);
/* "-" is standard output. On failure it reports the reason and leaves no partial file. */
bool file_write(const char *path, const char *bytes, size_t length);

/* If standard input, output or error is closed, opens a file on its descriptor in such a way that using it fails.
 * Otherwise the next file to be opened would take that descriptor, and receive the stream's output. */
void file_hold_standard_descriptors(void);
/* Returns false, after a message, if anything printed to `stdout` since the last call was lost. */
bool file_flush_standard_output(void);

bool file_is_regular(const char *path);
bool file_is_pipe(const char *path);
bool file_is_same(const char *first, const char *second);

#endif
