/* A user's file as it was before preprocessing, for messages to quote. */
#ifndef SUPPORT_ORIGINAL_H
#define SUPPORT_ORIGINAL_H

#include "support/arena.h"

/* Empty if the file cannot be read. */
const char *original_text(struct arena *arena, const char *path, size_t *length);

#endif
