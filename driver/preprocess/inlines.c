/* A small scanner over the preprocessed text, which finds the name and storage class of each function declaration.
 * It does not use libclang, because it runs on every file and most files have no directive. */
#include "driver/preprocess/inlines.h"

#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>

struct place {
    struct line *line;
    size_t column;
};

struct function {
    LIST(struct place) inline_words;
    bool is_defined;
    bool is_settled; /* it stays as it is: not every declaration is plain `inline`, or it is a system header's */
};

/* The file-scope declaration that is being read. */
struct declaration {
    struct place inline_word;
    bool is_settled;
    bool has_initializer, declares_several;
    const char *name;
};

struct scan {
    struct arena *arena;
    struct map *by_name;
    LIST(struct function *) inline_functions;
    struct declaration declaration;
    const char *word; /* the last token, if that was a word */
    size_t word_length;
    int braces, parentheses;
    bool is_in_body, is_in_system_header;
};

static bool word_is(const struct scan *scan, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == scan->word_length && !memcmp(*words, scan->word, scan->word_length))
            return true;
    return false;
}

#define WORD_IS(scan, ...) word_is(scan, (const char *const[]){__VA_ARGS__, NULL})

static struct function *find_function(struct scan *scan, const char *name, size_t length, bool is_settled_if_new)
{
    struct function *function = map_find(scan->by_name, name, length);
    if (!function) {
        function = ARENA_NEW(scan->arena, struct function, .is_settled = is_settled_if_new);
        map_put(scan->arena, &scan->by_name, name, length, function);
    }
    return function;
}

/* A call of a function that has no declaration yet declares an external one. */
static void note_call(struct scan *scan)
{
    if (scan->word && scan->is_in_body && !WORD_IS(scan, scan->declaration.name))
        find_function(scan, scan->word, scan->word_length, true);
}

static void end_declaration(struct scan *scan, bool is_definition)
{
    struct declaration declaration = scan->declaration;
    scan->declaration = (struct declaration){0};
    if (!declaration.name)
        return;
    struct function *function = find_function(scan, declaration.name, strlen(declaration.name), false);
    function->is_defined |= is_definition;
    function->is_settled |= declaration.is_settled || declaration.declares_several || !declaration.inline_word.line ||
                            scan->is_in_system_header;
    if (function->is_settled)
        return;
    if (!function->inline_words.count)
        LIST_PUSH(scan->arena, scan->inline_functions, function);
    LIST_PUSH(scan->arena, function->inline_words, declaration.inline_word);
}

static void read_word(struct scan *scan, struct line *line)
{
    if (WORD_IS(scan, "inline", "__inline", "__inline__"))
        scan->declaration.inline_word = (struct place){line, scan->word - line->begin};
    scan->declaration.is_settled |= WORD_IS(scan, "static", "extern", "gnu_inline", "__gnu_inline__", "main");
}

/* The name is the word before the first parenthesis that is not part of a specifier. */
static void open_parenthesis(struct scan *scan)
{
    struct declaration *declaration = &scan->declaration;
    if (scan->parentheses++ == 0 && scan->word && !declaration->name && !declaration->has_initializer &&
        !WORD_IS(scan, "__attribute__", "__attribute", "typeof", "__typeof", "__typeof__", "_Alignas", "_Atomic",
                 "void", "char", "short", "int", "long", "float", "double", "unsigned", "const"))
        declaration->name = arena_substring(scan->arena, scan->word, scan->word_length);
}

static void read_comma(struct scan *scan)
{
    struct declaration rest = {.declares_several = true};
    scan->declaration.declares_several = true;
    end_declaration(scan, false);
    scan->declaration = rest;
}

static void read_punctuation(struct scan *scan, char c)
{
    struct declaration *declaration = &scan->declaration;
    if (c == '{' && scan->braces++ == 0)
        scan->is_in_body = declaration->name && !declaration->has_initializer && scan->parentheses == 0;
    else if (c == '}' && --scan->braces == 0 && scan->is_in_body)
        end_declaration(scan, true);
    else if (scan->braces > 0 && c == '(')
        note_call(scan);
    else if (scan->braces > 0)
        return;
    else if (c == '(')
        open_parenthesis(scan);
    else if (c == ')')
        scan->parentheses--;
    else if (c == '=' && scan->parentheses == 0)
        declaration->has_initializer = true;
    else if (c == ',' && scan->parentheses == 0)
        read_comma(scan);
    else if (c == ';')
        end_declaration(scan, false);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '\\' || (unsigned char)c > 127;
}

static const char *after_literal(const char *at, const char *end)
{
    for (char quote = *at++; at < end && *at != quote; at++)
        at += *at == '\\';
    return at + 1;
}

static void read_code(struct scan *scan, struct line *line)
{
    for (const char *at = line->begin; at < line->end;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (is_word_character(*at)) {
            for (scan->word = at; at < line->end && is_word_character(*at);)
                at++;
            scan->word_length = at - scan->word;
            if (scan->braces == 0)
                read_word(scan, line);
        } else {
            read_punctuation(scan, *at);
            scan->word = NULL;
            at = *at == '"' || *at == '\'' ? after_literal(at, line->end) : at + 1;
        }
    }
}

/* A line marker has the flag 3 after the file's name if that file is a system header. */
static bool marks_system_header(struct line marker)
{
    const char *quote = memrchr(marker.begin, '"', marker.end - marker.begin);
    return quote && memchr(quote, '3', marker.end - quote);
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    return (a->column < b->column) - (a->column > b->column);
}

bool inlines_make_static(struct arena *arena, line_list lines)
{
    struct scan scan = {.arena = arena};
    for (struct line *line = lines.items; line < lines.items + lines.count; line++) {
        if (line->kind == LINE_MARKER)
            scan.is_in_system_header = marks_system_header(*line);
        else if (line->kind == LINE_CODE && line->begin[strspn(line->begin, " \t")] != '#')
            read_code(&scan, line);
    }

    LIST(struct place) places = {0};
    FOR_EACH (function, scan.inline_functions)
        if (function->is_defined && !function->is_settled)
            FOR_EACH (place, function->inline_words)
                LIST_PUSH(arena, places, place);
    if (!places.count)
        return false;
    /* From right to left, since a macro may put several on one line. */
    qsort(places.items, places.count, sizeof *places.items, compare_places);
    FOR_EACH (place, places) {
        struct line *line = place.line;
        line->begin = arena_format(arena, "%.*s__attribute__((__unused__)) static %.*s", (int)place.column, line->begin,
                                   (int)(line->end - line->begin - place.column), line->begin + place.column);
        line->end = strchr(line->begin, '\0');
    }
    return true;
}
