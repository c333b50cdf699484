/* Operations on file names and lists of words. They work on the text alone, and never look at the file system. */
#include "driver/strings.h"

bool starts_with(const char *string, const char *prefix)
{
    return !strncmp(string, prefix, strlen(prefix));
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_suffix(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_without_suffix(struct arena *arena, const char *path)
{
    return arena_substring(arena, path, path_suffix(path) - path);
}

const char *path_folder(struct arena *arena, const char *path)
{
    return arena_substring(arena, path, path_base(path) - path);
}

void words_add(struct arena *arena, string_list *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        LIST_PUSH(arena, *words, word);
    va_end(arguments);
}

void words_extend(struct arena *arena, string_list *words, string_list more)
{
    FOR_EACH (word, more)
        LIST_PUSH(arena, *words, word);
}

bool words_contain(string_list words, const char *word)
{
    FOR_EACH (other, words)
        if (!strcmp(other, word))
            return true;
    return false;
}

string_list words_split(struct arena *arena, const char *text, const char *separators)
{
    string_list words = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        LIST_PUSH(arena, words, arena_substring(arena, text, length));
        text += length;
    }
    return words;
}

string_list words_for_linker(struct arena *arena, const char *word)
{
    return words_split(arena, word, starts_with(word, "-Wl,") ? "," : "");
}
