/* Finds accc's own files and the host compilers. accc's files lie at fixed places relative to its executable, so an
 * installation can be moved. The host compiler must not be accc again, which would recurse forever. So the search of
 * PATH skips links to accc, and an environment variable detects a wrapper script that leads back here. */
#include "driver/toolchain.h"

#include "driver/options/words.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "driver/system/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char nesting_mark[] = "ACCC_RUNNING_HOST_COMPILER";

static bool is_program(const char *path)
{
    return file_is_regular(path) && !access(path, X_OK);
}

static const char *find_other_program(struct arena *arena, const char *name, const char *self)
{
    if (strchr(name, '/'))
        return is_program(name) && !file_is_same(name, self) ? name : NULL;
    const char *search_path = getenv("PATH");
    string_list folders = words_split(arena, search_path ? search_path : "/usr/bin:/bin", ":");
    FOR_EACH (folder, folders) {
        const char *path = arena_format(arena, "%s/%s", folder, name);
        if (is_program(path) && !file_is_same(path, self))
            return path;
    }
    return NULL;
}

/* The command in an environment variable; empty if there is none. A path may have spaces without being quoted. */
static string_list command_in(struct arena *arena, const char *variable)
{
    const char *setting = getenv(variable);
    string_list command = {0};
    if (setting && strchr(setting, '/') && is_program(setting))
        LIST_PUSH(arena, command, setting);
    else if (setting)
        command = words_unquote(arena, setting);
    return command;
}

/* The C++ compiler that goes with a C compiler: "ccache g++-13 -m64" for "ccache gcc-13 -m64". Empty if unknown. */
static string_list cxx_command_for(struct arena *arena, string_list c_command)
{
    static const char *const names[][2] = {{"clang", "clang++"}, {"gcc", "g++"}};
    FOR_EACH (word, c_command) {
        for (size_t i = 0; i < COUNT_OF(names) && word[0] != '-'; i++) {
            const char *name = strstr(path_base(word), names[i][0]);
            if (!name)
                continue;
            string_list command = {0};
            words_extend(arena, &command, c_command);
            command.items[word_at] =
                arena_format(arena, "%.*s%s%s", (int)(name - word), word, names[i][1], name + strlen(names[i][0]));
            return command;
        }
    }
    return (string_list){0};
}

/* Replaces the command's first word by a path. An empty command becomes `usual`. */
static bool locate(struct arena *arena, const char *self, string_list *command, const char *usual, const char *remedy)
{
    if (!command->count)
        LIST_PUSH(arena, *command, usual);
    const char *path = find_other_program(arena, command->items[0], self);
    if (!path)
        return report_error("cannot find a host compiler '%s' other than accc itself; %s", command->items[0], remedy);
    command->items[0] = path;
    return true;
}

static bool find_compilers(struct arena *arena, const char *self, struct toolchain *toolchain)
{
    const char *c_remedy = "set ACCC_CC to gcc or clang", *cxx_remedy = "set ACCC_CXX to g++ or clang++";
    const char *caller = getenv(nesting_mark);
    if (caller)
        return report_error("the host compiler '%s' runs accc again; %s", caller,
                            toolchain->is_cxx ? cxx_remedy : c_remedy);

    toolchain->compiler = command_in(arena, "ACCC_CC");
    if (toolchain->is_cxx) {
        string_list given = command_in(arena, "ACCC_CXX");
        toolchain->cxx_compiler = given.count ? given : cxx_command_for(arena, toolchain->compiler);
        if (!locate(arena, self, &toolchain->cxx_compiler, "c++", cxx_remedy))
            return false;
    }
    if (!locate(arena, self, &toolchain->compiler, "cc", c_remedy))
        return false;
    setenv(nesting_mark, (toolchain->is_cxx ? toolchain->cxx_compiler : toolchain->compiler).items[0], 1);
    return true;
}

bool toolchain_find(struct arena *arena, const char *own_name, struct toolchain *toolchain)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return report_error("cannot find accc's own executable: %s", strerror(errno));
    char *prefix = arena_format(arena, "%s", self);
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';

    *toolchain = (struct toolchain){
        .is_cxx = strstr(path_base(own_name), "++"),
        .include_folder = arena_format(arena, "%s/lib/accc/include", prefix),
        .private_folder = arena_format(arena, "%s/lib/accc", prefix),
        .replacement_folder = arena_format(arena, "%s/lib/accc/replacements", prefix),
        .translator = arena_format(arena, "%s/lib/accc/translator.so", prefix),
        .library_folder = arena_format(arena, "%s/lib", prefix),
    };
    return find_compilers(arena, self, toolchain);
}
