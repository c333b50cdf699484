/* Every word that the linker gets is tried as a file name. A word that is really an option's value, such as the name
 * of a map file, at worst adds a file too many to the list. */
#include "driver/steps/link_inputs.h"

#include "driver/strings.h"
#include "driver/system/files.h"

#include <stdlib.h>

struct search {
    struct arena *arena;
    string_list folders;
    bool prefers_archives; /* -static or -Bstatic may apply */
    string_list files;
};

string_list link_inputs_folders(const struct job *job)
{
    const char *path = getenv("LIBRARY_PATH");
    string_list folders = words_split(job->arena, path ? path : "", ":"), words = job->line.arguments;
    FOR_EACH (word, words)
        if (starts_with(word, "-L"))
            LIST_PUSH(job->arena, folders, word[2] || word_at + 1 == words.count ? word + 2 : words.items[word_at + 1]);
    words_add(job->arena, &folders, "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib", NULL);
    return folders;
}

static void add_words(struct search *search, string_list words);

/* The words of a linker script that names files, or of a linker's @file. Any other file has none. */
static string_list words_in(struct arena *arena, const char *path, bool is_response_file)
{
    struct file_view view = file_map(path);
    bool is_text = view.length && !memchr(view.bytes, '\0', view.length);
    const char *text = is_text ? arena_substring(arena, view.bytes, view.length) : "";
    file_unmap(view);
    bool names_files = is_response_file || strstr(text, "INPUT") || strstr(text, "GROUP");
    return words_split(arena, names_files ? text : "", " \t\r\n(),\"");
}

/* Returns whether there is such a file. */
static bool add_file(struct search *search, const char *path, bool is_response_file)
{
    if (!file_is_regular(path))
        return false;
    if (!words_contain(search->files, path)) {
        LIST_PUSH(search->arena, search->files, path);
        add_words(search, words_in(search->arena, path, is_response_file));
    }
    return true;
}

/* `name` is what follows -l. */
static void add_library(struct search *search, const char *name)
{
    struct arena *arena = search->arena;
    FOR_EACH (folder, search->folders) {
        if (name[0] == ':')
            add_file(search, arena_format(arena, "%s/%s", folder, name + 1), false);
        else if (!add_file(search, arena_format(arena, "%s/lib%s.so", folder, name), false) || search->prefers_archives)
            add_file(search, arena_format(arena, "%s/lib%s.a", folder, name), false);
    }
}

static void add_words(struct search *search, string_list words)
{
    FOR_EACH (word, words) {
        search->prefers_archives |= word[0] == '-' && strstr(word, "static");
        if (starts_with(word, "-L") && (word[2] || word_at + 1 < words.count))
            LIST_PUSH(search->arena, search->folders, word[2] ? word + 2 : words.items[word_at + 1]);
    }
    FOR_EACH (word, words) {
        if (starts_with(word, "-l") && (word[2] || word_at + 1 < words.count))
            add_library(search, word[2] ? word + 2 : words.items[word_at + 1]);
        else if (word[0] == '@')
            add_file(search, word + 1, true);
        else if (word[0] != '-' && !add_file(search, word, false)) /* a script's files may be in the folders */
            add_library(search, arena_format(search->arena, ":%s", word));
    }
}

string_list link_inputs_find(const struct job *job)
{
    struct search search = {.arena = job->arena, .folders = link_inputs_folders(job)};
    string_list words = {0};
    FOR_EACH (flag, job->line.linker_flags)
        if (strcmp(flag, "-Xlinker"))
            words_extend(job->arena, &words, words_for_linker(job->arena, flag));
    FOR_EACH (input, job->line.inputs)
        if (input.language == INPUT_FOR_LINKER)
            LIST_PUSH(job->arena, words, input.path);
    add_words(&search, words);
    return search.files;
}
