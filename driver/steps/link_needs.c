/* Only the linker knows which members of an archive a link uses, and whether the program defines a name such as
 * acc_init itself. So accc asks it, by making a trial link that traces libacc's symbols. Most links have nothing to do
 * with OpenACC and should not pay for a trial, so the inputs are first searched for the names of those symbols. A
 * search of the bytes works for every format, the intermediate code of -flto included. */
#include "driver/steps/link_needs.h"

#include "accc_abi.h"
#include "driver/host.h"
#include "driver/steps/link_inputs.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"

#include <ar.h>
#include <arpa/inet.h>
#include <stdlib.h>

/* Each object with directives defines this name followed by its targets, as a number. See targets/host/module.c. */
static const char targets_symbol[] = "__acc_targets_";
enum { TARGET_SETS = 2 * ACCC_TARGET_SHARES_HEAP };

/* Everything that libacc defines, from the index that starts libacc.a: a count, that many offsets, then the names. */
static string_list libacc_symbols(const struct job *job)
{
    struct file_view archive = file_map(arena_format(job->arena, "%s/libacc.a", job->toolchain.library_folder));
    uint32_t count = 0;
    size_t at = SARMAG + sizeof(struct ar_hdr);
    if (archive.length >= at + sizeof count)
        memcpy(&count, archive.bytes + at, sizeof count);
    count = ntohl(count);
    string_list symbols = {0};
    for (at += sizeof count * (1 + (size_t)count); symbols.count < count && at < archive.length;) {
        size_t length = strnlen(archive.bytes + at, archive.length - at);
        LIST_PUSH(job->arena, symbols, arena_substring(job->arena, archive.bytes + at, length));
        at += length + 1;
    }
    file_unmap(archive);
    return symbols;
}

/* ---- The search of the inputs ---- */

static bool bytes_start_with(const char *bytes, const char *end, const char *start)
{
    return (size_t)(end - bytes) >= strlen(start) && !memcmp(bytes, start, strlen(start));
}

static bool may_use_symbols(struct file_view file, string_list symbols)
{
    const char *end = file.bytes + file.length;
    if (bytes_start_with(file.bytes, end, "!<thin>\n")) /* its members are other files */
        return true;
    for (const char *at = file.bytes; (at = memmem(at, end - at, "acc", strlen("acc"))); at++)
        if (bytes_start_with(at, end, "acc_") || bytes_start_with(at, end, "accc_"))
            FOR_EACH (symbol, symbols)
                if (bytes_start_with(at, end, symbol))
                    return true;
    return false;
}

bool link_needs_are_possible(const struct job *job)
{
    string_list files = link_inputs_find(job), symbols = libacc_symbols(job);
    FOR_EACH (path, files)
        if (starts_with(path_base(path), "libacc.so") || !strcmp(path_base(path), "libacc.a"))
            return false;
    FOR_EACH (path, files) {
        struct file_view file = file_map(path);
        bool is_possible = file.length && may_use_symbols(file, symbols);
        file_unmap(file);
        if (is_possible)
            return true;
    }
    return false;
}

/* ---- The trial ---- */

/* GNU ld translates its trace into the user's language. */
static void run_in_english(const struct job *job, struct process process)
{
    const char *setting = getenv("LC_ALL"), *saved = setting ? arena_format(job->arena, "%s", setting) : NULL;
    setenv("LC_ALL", "C", 1);
    host_run(job, process);
    if (saved)
        setenv("LC_ALL", saved, 1);
    else
        unsetenv("LC_ALL");
}

/* The symbols of the lines that end in `phrase` and a name, as in "sum.o: reference to accc_register". */
static string_list traced_symbols(struct arena *arena, const struct text *trace, const char *phrase)
{
    string_list symbols = {0};
    FOR_EACH_OF (line, words_split(arena, text_string(trace), "\n")) {
        const char *found = strstr(line, phrase);
        /* lld also reports the archive members that it could have used. */
        if (found && !strstr(line, ": lazy definition of ") && !words_contain(symbols, found + strlen(phrase)))
            LIST_PUSH(arena, symbols, found + strlen(phrase));
    }
    return symbols;
}

bool link_needs_find(const struct job *job, string_list arguments, struct link_needs *needs)
{
    struct arena *arena = job->arena;
    const char *output = cleanup_temporary("trial");
    if (!output)
        return false;
    string_list symbols = libacc_symbols(job);
    struct text option = {.arena = arena}, trace = {.arena = arena};
    text_add(&option, "-Wl");
    FOR_EACH (symbol, symbols)
        text_format(&option, ",-y,%s", symbol);
    for (unsigned targets = 1; targets < TARGET_SETS; targets++)
        text_format(&option, ",-y,%s%u", targets_symbol, targets);

    struct process process = {.input = job->standard_input, .output = &trace, .errors = &trace};
    words_extend(arena, &process.command, arguments);
    words_add(arena, &process.command, text_string(&option), "-o", output, NULL);
    run_in_english(job, process);

    *needs = (struct link_needs){0};
    string_list defined = traced_symbols(arena, &trace, " definition of ");
    FOR_EACH (symbol, defined)
        if (starts_with(symbol, targets_symbol))
            needs->targets |= (unsigned)strtoul(symbol + strlen(targets_symbol), NULL, 10);
    needs->needs_libacc = needs->targets;
    FOR_EACH_OF (symbol, traced_symbols(arena, &trace, ": reference to "))
        needs->needs_libacc |= words_contain(symbols, symbol) && !words_contain(defined, symbol);
    return true;
}
