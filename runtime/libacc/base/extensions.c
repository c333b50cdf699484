/* Finds and starts the libraries beside libacc, and holds the table that they fill in. */
#include "runtime/libacc/base/extensions.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/hooks.h"
#include "runtime/libacc/base/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

/* Null unless the library is linked into the program. */
#pragma weak accc_start_profile
#pragma weak accc_start_tools
#pragma weak accc_start_managed
#pragma weak accc_start_split
#pragma weak accc_start_parts
#pragma weak accc_start_packets

#define SPELLINGS(name) name, "NVCOMPILER_" name, "NV_" name, "PGI_" name

typedef void start_function(void);

static const struct {
    const char *name;
    start_function *start;
    const char *variables[17];
} extensions[EXTENSION_COUNT] = {
    [EXTENSION_PROFILE] = {"profile", accc_start_profile, {"ACC_PROFLIB"}},
    [EXTENSION_TOOLS] = {"tools",
                         accc_start_tools,
                         {SPELLINGS("ACC_NOTIFY"), SPELLINGS("ACC_TIME"), SPELLINGS("ACC_TRACE"),
                          SPELLINGS("ACC_ROOFLINE")}},
    [EXTENSION_MANAGED] = {"managed", accc_start_managed},
    [EXTENSION_SPLIT] = {"split", accc_start_split, {"ACC_SPLIT", "ACC_SCHEDULE"}},
    [EXTENSION_PARTS] = {"parts", accc_start_parts},
    [EXTENSION_PACKETS] = {"packets", accc_start_packets},
};

struct hooks hooks;

static void no_tool(acc_prof_reg add, acc_prof_reg drop, acc_prof_lookup_func look_up)
{
    (void)add, (void)drop, (void)look_up;
}

/* A weak default, which a profiling tool's definition overrides. Without it, libacc could find libgomp's
 * acc_register_library, which ends the program. */
__typeof__(acc_register_library) acc_register_library __attribute__((weak, alias("no_tool")));

/* Opens an extension in the folder that libacc itself was loaded from, so that an installation can be moved. A run path
 * in libacc would not work under a sanitizer, where dlopen is called from the sanitizer's library. */
static start_function *load(const char *name)
{
    Dl_info info;
    void *self = NULL;
    char folder[PATH_MAX] = ".";
    if (dladdr1(&hooks, &info, &self, RTLD_DL_LINKMAP))
        dlinfo(self, RTLD_DI_ORIGIN, folder);
    char *path = text_format("%s/libacc_%s.so." ACCC_SOVERSION, folder, name),
         *symbol = text_format("accc_start_%s", name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL), *start = library ? dlsym(library, symbol) : NULL;
    if (!start)
        error_fatal(NULL, ERROR_SYSTEM,
                    "cannot load a part of libacc: %s\n"
                    "  note: keep the libacc_*.so." ACCC_SOVERSION " files beside libacc, or link with -static-libacc",
                    dlerror());
    free(symbol);
    free(path);
    return (start_function *)start;
}

void extension_start(enum extension extension)
{
    /* Guards against recursion: reporting a failure to load starts the profiling extension, which may be the one that
     * failed. */
    static _Thread_local unsigned loading;
    static atomic_uint started;
    start_function *start = extensions[extension].start;
    if ((loading | started) >> extension & 1)
        return;
    loading |= 1U << extension;
    start = start ? start : load(extensions[extension].name);
    loading &= ~(1U << extension);
    start();
    started |= 1U << extension;
}

void extension_start_if_wanted(enum extension extension)
{
    bool is_wanted = extension == EXTENSION_PROFILE && acc_register_library != no_tool;
    for (const char *const *variable = extensions[extension].variables; *variable; variable++)
        is_wanted |= getenv(*variable) != NULL;
    if (is_wanted)
        extension_start(extension);
}

/* Starts the profiling tools when libacc is loaded, so that a bad setting stops the program before it has done any
 * work. */
__attribute__((constructor(101))) static void on_load(void)
{
    extension_start_if_wanted(EXTENSION_PROFILE);
    extension_start_if_wanted(EXTENSION_TOOLS);
}
