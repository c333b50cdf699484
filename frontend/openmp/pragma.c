/* Splits OpenMP pragmas into words. The host compiler checks their syntax, so this file reports no errors. */
#include "frontend/openmp/pragma.h"

static const char separators[] = " \t\r,";

/* Steps over a word and its argument. */
static struct omp_word read_word(struct arena *arena, const char **at)
{
    size_t length = strcspn(*at, " \t\r,(");
    struct omp_word word = {arena_substring(arena, *at, length), NULL};
    *at += length + strspn(*at + length, " \t");
    if (**at == '(') {
        const char *first = ++*at;
        for (int depth = 1; **at && (depth += (**at == '(') - (**at == ')'));)
            ++*at;
        word.argument = arena_substring(arena, first, (size_t)(*at - first));
        *at += **at == ')';
    }
    *at += strspn(*at, separators);
    return word;
}

omp_pragma_list omp_pragmas_read(const struct tokens *tokens)
{
    struct arena *arena = tokens->arena;
    omp_pragma_list found = {0};
    FOR_EACH (pragma, tokens->pragmas) {
        const char *at = pragma.text;
        if (strcmp(read_word(arena, &at).name, "omp") || !*at)
            continue;
        struct omp_pragma *read =
            ARENA_NEW(arena, struct omp_pragma, .span = pragma.span, .next_token = pragma.next_token);
        while (*at)
            LIST_PUSH(arena, read->words, read_word(arena, &at));
        LIST_PUSH(arena, found, read);
    }
    return found;
}

bool omp_name_is_one_of(const char *name, const char *names)
{
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strlen(name) == length && !strncmp(name, names, length))
            return true;
    }
    return false;
}

const struct omp_word *omp_find(const struct omp_pragma *pragma, const char *names)
{
    for (size_t i = 0; i < pragma->words.count; i++)
        if (omp_name_is_one_of(pragma->words.items[i].name, names))
            return &pragma->words.items[i];
    return NULL;
}

string_list omp_items(struct arena *arena, const struct omp_word *word)
{
    string_list items = {0};
    for (const char *at = word->argument ? word->argument : ""; *(at += strspn(at, separators));) {
        size_t length = strcspn(at, separators);
        LIST_PUSH(arena, items, arena_substring(arena, at, length));
        at += length;
    }
    return items;
}
