/* Finds where to put the caret. Suppose that the word at a message's offset is the second `n` on its line of the
 * preprocessed text. The caret then goes under the second `n` on the user's line, or on its continuation lines. If a
 * macro produced the word, the caret goes under the line's first word. */
#include "support/diagnostics.h"

#include "support/map.h"
#include "support/original.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>

/* How much of a long line is shown on each side of the caret. */
enum { CONTEXT_BYTES = 160 };

struct excerpt {
    const char *begin, *end;
};

struct user_file {
    LIST(struct excerpt) lines;
};

static void split_lines(struct arena *arena, struct user_file *file, const char *at, const char *end)
{
    if (end - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3))
        at += 3;
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *stop = newline ? newline : end;
        LIST_PUSH(arena, file->lines, (struct excerpt){at, stop > at && stop[-1] == '\r' ? stop - 1 : stop});
        at = stop + 1;
    }
}

/* Has no lines if it cannot be read. */
static const struct user_file *user_file(struct diagnostics *diagnostics, const char *path)
{
    struct user_file *file = map_find(diagnostics->files, path, strlen(path));
    if (file)
        return file;
    file = arena_allocate(diagnostics->arena, sizeof *file);
    map_put(diagnostics->arena, &diagnostics->files, path, strlen(path), file);
    size_t length = 0;
    const char *text = original_text(diagnostics->arena, path, &length);
    split_lines(diagnostics->arena, file, text, text + length);
    return file;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* The word that starts at `at`, or the single byte there if it is not part of a word. `at` is before `end`. */
static struct excerpt word_at(const char *at, const char *end)
{
    const char *stop = at + 1;
    while (is_word_byte(*at) && stop < end && is_word_byte(*stop))
        stop++;
    return (struct excerpt){at, stop};
}

/* Subtracts one from `*wanted` for each occurrence of the word in the line, stopping at zero. Returns the last
 * occurrence counted, or null. */
static const char *find_word(struct excerpt line, struct excerpt word, long *wanted)
{
    const char *found = NULL;
    size_t length = (size_t)(word.end - word.begin);
    for (const char *at = line.begin; at < line.end && *wanted;) {
        const char *stop = word_at(at, line.end).end;
        if ((size_t)(stop - at) == length && !memcmp(at, word.begin, length)) {
            found = at;
            --*wanted;
        }
        at = stop;
    }
    return found;
}

struct place {
    struct position position;
    struct excerpt line;
    const char *caret;
};

static struct place preprocessed_place(const struct source *source, size_t offset)
{
    const char *end = source->text + source->length;
    struct place place = {source_position(source, offset),
                          .caret = offset < source->length ? source->text + offset : end};
    place.line = (struct excerpt){place.caret, place.caret};
    while (place.line.begin > source->text && place.line.begin[-1] != '\n')
        place.line.begin--;
    while (place.line.end < end && *place.line.end != '\n')
        place.line.end++;
    return place;
}

static struct place find_place(struct diagnostics *diagnostics, size_t offset)
{
    struct place seen = preprocessed_place(diagnostics->source, offset);
    const struct user_file *file = user_file(diagnostics, seen.position.file);
    if (seen.position.line < 1 || (size_t)seen.position.line > file->lines.count)
        return seen;
    struct place place = {.position = seen.position, .line = file->lines.items[seen.position.line - 1]};
    place.caret = seen.caret == seen.line.end ? place.line.end : place.line.begin;
    while (place.caret < place.line.end && isspace((unsigned char)*place.caret))
        place.caret++;
    if (seen.caret == seen.line.end)
        return place;

    struct excerpt word = word_at(seen.caret, seen.line.end);
    long wanted = -1;
    find_word((struct excerpt){seen.line.begin, seen.caret}, word, &wanted);
    wanted = -wanted;
    for (size_t number = (size_t)seen.position.line; wanted && number <= file->lines.count; number++) {
        struct excerpt line = file->lines.items[number - 1];
        const char *found = find_word(line, word, &wanted);
        if (found)
            place = (struct place){{.file = seen.position.file, .line = (int)number}, line, found};
        if (line.begin == line.end || line.end[-1] != '\\')
            break;
    }
    return place;
}

static void add_line_and_caret(struct text *out, struct place place)
{
    const char *begin = place.caret - place.line.begin > CONTEXT_BYTES ? place.caret - CONTEXT_BYTES : place.line.begin;
    const char *end = place.line.end - place.caret > CONTEXT_BYTES ? place.caret + CONTEXT_BYTES : place.line.end;
    for (const char *at = begin; at < end; at++)
        text_append(out, *at != '\t' && iscntrl((unsigned char)*at) ? " " : at, 1);
    text_add(out, "\n");
    for (const char *at = begin; at < place.caret; at++)
        if ((*at & 0xC0) != 0x80) /* a UTF-8 character takes one column */
            text_add(out, *at == '\t' ? "\t" : " ");
    text_add(out, "^\n");
}

static void print(struct diagnostics *diagnostics, size_t offset, const char *severity, const char *message)
{
    struct place place = find_place(diagnostics, offset);
    struct text out = {.arena = diagnostics->arena};
    text_format(&out, "%s:%d:%td: %s: %s\n", place.position.file, place.position.line,
                place.caret - place.line.begin + 1, severity, message);
    add_line_and_caret(&out, place);
    /* One write, so that the messages of parallel builds do not mix. */
    fputs(text_string(&out), stderr);
}

static void report(struct diagnostics *diagnostics, size_t offset, bool is_error, const char *message)
{
    const char *key = arena_format(diagnostics->arena, "%zu %s", offset, message);
    diagnostics->last_was_dropped = map_find(diagnostics->reported, key, strlen(key));
    /* A repeat still counts: a pass may compare the count before and after its work. */
    diagnostics->error_count += is_error;
    if (diagnostics->last_was_dropped)
        return;
    map_put(diagnostics->arena, &diagnostics->reported, key, strlen(key), diagnostics);
    print(diagnostics, offset, is_error ? "error" : "warning", message);
}

void diagnose_error(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, offset, true, arena_format_list(diagnostics->arena, format, arguments));
    va_end(arguments);
}

void diagnose_warning(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
{
    if (diagnostics->warnings_are_off) {
        diagnostics->last_was_dropped = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, offset, diagnostics->warnings_are_errors,
           arena_format_list(diagnostics->arena, format, arguments));
    va_end(arguments);
}

void diagnose_note(struct diagnostics *diagnostics, size_t offset, const char *format, ...)
{
    if (diagnostics->last_was_dropped)
        return;
    va_list arguments;
    va_start(arguments, format);
    print(diagnostics, offset, "note", arena_format_list(diagnostics->arena, format, arguments));
    va_end(arguments);
}
