/* accc's files lie at fixed places relative to its executable, so an installation can be moved. The host compiler
 * must not be accc again: the search steps over links to it, and a mark in the environment stops a wrapper script
 * that leads back here. */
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

static bool find_compiler(struct arena *arena, const char *self, string_list *compiler)
{
    const char *caller = getenv(nesting_mark);
    if (caller)
        return report_error("the host compiler '%s' runs accc again; set ACCC_CC to gcc or clang", caller);

    const char *setting = getenv("ACCC_CC");
    if (setting && strchr(setting, '/') && is_program(setting))
        LIST_PUSH(arena, *compiler, setting);
    else if (setting)
        *compiler = words_unquote(arena, setting);
    if (!compiler->count)
        LIST_PUSH(arena, *compiler, "cc");

    const char *path = find_other_program(arena, compiler->items[0], self);
    if (!path)
        return report_error("cannot find a host compiler '%s' other than accc itself; set ACCC_CC to gcc or clang",
                            compiler->items[0]);
    compiler->items[0] = path;
    setenv(nesting_mark, path, 1);
    return true;
}

bool toolchain_find(struct arena *arena, struct toolchain *toolchain)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return report_error("cannot find accc's own executable: %s", strerror(errno));
    char *prefix = arena_format(arena, "%s", self);
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';

    *toolchain = (struct toolchain){
        .include_folder = arena_format(arena, "%s/lib/accc/include", prefix),
        .private_folder = arena_format(arena, "%s/lib/accc", prefix),
        .replacement_folder = arena_format(arena, "%s/lib/accc/replacements", prefix),
        .translator = arena_format(arena, "%s/lib/accc/translator.so", prefix),
        .library_folder = arena_format(arena, "%s/lib", prefix),
    };
    return find_compiler(arena, self, &toolchain->compiler);
}
