/* Collects the words of the command line, and expands each @file into the words that it contains. An @file may name
 * others. One that cannot be read stays an ordinary word, as it does for cc, because it may be an option's value. */
#include "driver/options/words.h"

#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/files.h"

#include <ctype.h>
#include <stdlib.h>

/* Limits on the expansion. Without them, a chain of files that each name the next one twice would grow
 * exponentially. */
enum { DEEPEST_FILE = 64, MOST_FILES = 2000, MOST_WORDS = 1000000 };

static const char *read_word(const char *at, struct text *word)
{
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            text_append(word, ++at, 1);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            text_append(word, at, 1);
    }
    return at;
}

string_list words_unquote(struct arena *arena, const char *text)
{
    string_list words = {0};
    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        struct text word = {.arena = arena};
        text = read_word(text, &word);
        LIST_PUSH(arena, words, text_string(&word));
    }
    return words;
}

static bool expand_files(struct arena *arena, string_list given, int depth, int *files, string_list *words)
{
    FOR_EACH (word, given) {
        struct text contents = {.arena = arena};
        if (words->count == MOST_WORDS)
            return report_error("the command line has more than %d words", MOST_WORDS);
        if (word[0] != '@' || !file_read(word + 1, &contents))
            LIST_PUSH(arena, *words, word);
        else if (depth == DEEPEST_FILE)
            return report_error("the response file '%s' includes itself", word + 1);
        else if (++*files > MOST_FILES)
            return report_error("the command line reads more than %d response files", MOST_FILES);
        else if (!expand_files(arena, words_unquote(arena, text_string(&contents)), depth + 1, files, words))
            return false;
    }
    return true;
}

bool words_collect(struct arena *arena, int argument_count, char **arguments, string_list *words)
{
    string_list given = {0};
    for (int i = 1; i < argument_count; i++)
        LIST_PUSH(arena, given, arguments[i]);
    const char *more = getenv("ACCC_FLAGS");
    if (more)
        words_extend(arena, &given, words_unquote(arena, more));
    return expand_files(arena, given, 0, &(int){0}, words);
}
