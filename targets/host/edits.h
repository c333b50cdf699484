/* A list of edits to the preprocessed text, each at a byte offset. Line markers keep the user's code at its original
 * file and line. */
#ifndef TARGETS_HOST_EDITS_H
#define TARGETS_HOST_EDITS_H

#include "lowering/print/printer.h"

struct edit {
    struct span span;
    const char *text; /* null to blank the span */
    size_t order;
};

struct edits {
    struct plan *plan;
    LIST(struct edit) list;
};

void edits_blank(struct edits *edits, struct span span);
/* Replaces the span with text that has no newline. */
void edits_replace(struct edits *edits, struct span span, const char *text);
/* Replaces the span with whole lines of generated code, about which the host compiler gives no warning. */
void edits_generate(struct edits *edits, struct span span, const char *lines);

/* Writes the edited text. An edit that lies inside another is dropped. */
void edits_apply(struct edits *edits, struct text *out);

#endif
