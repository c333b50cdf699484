/* Collects edits and applies them in order of position. Generated lines are marked as coming from a system header, so
 * that they cause no warning under any options. */
#include "targets/host/edits.h"

#include <stdlib.h>

void edits_replace(struct edits *edits, struct span span, const char *text)
{
    LIST_PUSH(edits->plan->arena, edits->list, (struct edit){span, text, edits->list.count});
}

void edits_blank(struct edits *edits, struct span span)
{
    if (span.end)
        edits_replace(edits, span, NULL);
}

void edits_generate(struct edits *edits, struct span span, const char *lines)
{
    struct text text = {.arena = edits->plan->arena};
    struct printer printer = {text.arena, edits->plan, .out = &text};
    text_add(&text, "\n");
    print_line_marker(&printer, span.begin, true);
    text_add(&text, lines);
    print_line_marker(&printer, span.end, false);
    edits_replace(edits, span, print_hold_lines(edits->plan, text.data));
}

/* At one offset an insertion comes first, and then the longest replacement. */
static int by_position(const void *left, const void *right)
{
    const struct edit *a = left;
    const struct edit *b = right;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    if (a->span.end != b->span.end)
        return a->span.end == a->span.begin || (b->span.end != b->span.begin && a->span.end > b->span.end) ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void edits_apply(struct edits *edits, struct text *out)
{
    const struct source *source = edits->plan->unit->source;
    size_t done = 0;
    if (edits->list.count)
        qsort(edits->list.items, edits->list.count, sizeof *edits->list.items, by_position);
    FOR_EACH (edit, edits->list) {
        if (edit.span.begin < done)
            continue;
        text_append(out, source->text + done, edit.span.begin - done);
        if (edit.text)
            text_add(out, edit.text);
        for (size_t at = edit.span.begin; !edit.text && at < edit.span.end; at++)
            text_add(out, source->text[at] == '\n' ? "\n" : " ");
        done = edit.span.end;
    }
    text_append(out, source->text + done, source->length - done);
}
