/* Fuzzes the reading of the command line. It only parses: nothing that runs a command or opens a file is linked in.
 * The input's first line is the command line, quoted as in a response file, and each further one is such a file. */
#include "driver/options/command_line.h"
#include "driver/options/words.h"
#include "driver/strings.h"
#include "driver/system/files.h"
#include "test/fuzz/target.h"

#include <assert.h>
#include <stdlib.h>

static string_list lines;

/* `@1` is the line after the first. */
bool file_read(const char *path, struct text *contents)
{
    size_t number = strtoul(path, NULL, 10);
    if (!number || number >= lines.count)
        return false;
    text_add(contents, lines.items[number]);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create();
    lines = words_split(arena, arena_substring(arena, (const char *)data, size), "\n");
    string_list arguments = {0}, words = {0};
    LIST_PUSH(arena, arguments, "accc");
    words_extend(arena, &arguments, words_unquote(arena, lines.count ? lines.items[0] : ""));
    struct command_line line;
    if (words_collect(arena, (int)arguments.count, (char **)arguments.items, &words) &&
        command_line_parse(arena, words, &line)) {
        assert(line.compile.targets);
        FOR_EACH (input, line.inputs)
            assert(input.position < line.arguments.count && line.arguments.items[input.position] == input.path);
    }
    arena_destroy(arena);
    return 0;
}
