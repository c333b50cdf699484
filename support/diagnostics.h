/* Prints messages in the form `file:line:col: error: ...`, followed by the user's own line and a caret. Preprocessing
 * moves tokens, so the column is found by searching the user's line for the token at the given offset. A message that
 * repeats an earlier one at the same place is dropped. */
#ifndef SUPPORT_DIAGNOSTICS_H
#define SUPPORT_DIAGNOSTICS_H

#include "support/list.h"
#include "support/source.h"

struct diagnostics {
    struct arena *arena;
    const struct source *source;
    bool warnings_are_errors, warnings_are_off;
    int error_count;
    struct map *reported, *files;
    bool last_was_dropped;
};

void diagnose_error(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diagnose_warning(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Belongs to the message before it, and is dropped with it. */
void diagnose_note(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
