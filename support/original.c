/* A `#line` directive may name any path, so this opens only regular files that are small enough to be source. */
#include "support/original.h"

#include <stdio.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 256 << 20 };

const char *original_text(struct arena *arena, const char *path, size_t *length)
{
    struct stat status;
    FILE *stream =
        !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size <= LARGEST_FILE ? fopen(path, "rb") : NULL;
    *length = 0;
    if (!stream)
        return "";
    char *bytes = arena_allocate(arena, (size_t)status.st_size + 1);
    *length = fread(bytes, 1, (size_t)status.st_size, stream);
    fclose(stream);
    return bytes;
}
