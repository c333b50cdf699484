/* Changes to the preprocessed text, by offset. Line markers keep the user's own code at its file and line. */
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
/* With text that stays on its line. */
void edits_replace(struct edits *edits, struct span span, const char *text);
/* With whole lines, about which the host compiler gives no warning. */
void edits_generate(struct edits *edits, struct span span, const char *lines);

/* An edit that lies inside another is dropped. */
void edits_apply(struct edits *edits, struct text *out);

#endif
