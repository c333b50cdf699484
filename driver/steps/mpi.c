/* MPI's types and constants differ from one implementation to the next, so the layer is compiled for each link, against
 * the mpi.h that goes with the library. mpicc names its folder. Other builds, such as CMake's, give only the library,
 * and the header is looked for beside that. */
#include "driver/steps/mpi.h"

#include "driver/host.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"

/* The value of the option, if `word` is that: joined to it, or the next word; else null. */
static const char *option_value(const char *word, const char *next, const char *option)
{
    return !strcmp(word, option) ? next : starts_with(word, option) ? word + strlen(option) : NULL;
}

/* A name as -l takes it, perhaps followed by a suffix. */
static bool is_mpi_name(const char *name)
{
    static const char *const names[] = {"mpi", "mpich", "mpi_cray", "mpi_ibm"};
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && !strncmp(names[i], name, length))
            return true;
    return false;
}

static bool is_mpi_file(const char *word)
{
    const char *base = path_base(word);
    return word[0] != '-' && starts_with(base, "lib") && (strstr(base, ".so") || !strcmp(path_suffix(base), ".a")) &&
           is_mpi_name(base + strlen("lib"));
}

bool mpi_add_layer(const struct job *job, string_list *arguments)
{
    struct arena *arena = job->arena;
    string_list words = job->line.arguments, library = {0};
    struct process process = {0};
    FOR_EACH (word, words) {
        const char *next = word_at + 1 < words.count ? words.items[word_at + 1] : "", *value;
        if ((value = option_value(word, next, "-I")) || (value = option_value(word, next, "-isystem"))) {
            words_add(arena, &process.command, "-isystem", value, NULL);
        } else if ((value = option_value(word, next, "-L"))) {
            words_add(arena, &process.command, "-idirafter", arena_format(arena, "%s/../include", value), NULL);
        } else if ((value = option_value(word, next, "-l")) && is_mpi_name(value)) {
            words_add(arena, &library, "-l", value, NULL);
        } else if (is_mpi_file(word)) {
            words_add(arena, &process.command, "-idirafter",
                      arena_format(arena, "%s../include", path_folder(arena, word)), NULL);
            words_add(arena, &library, "-Xlinker", word, NULL);
        }
    }
    if (!library.count)
        return true;

    const char *object = cleanup_temporary("mpi_layer.o");
    if (!object)
        return false;
    words_add(arena, &process.command, "-c", "-fPIC", "-pipe", "-std=gnu11",
              arena_format(arena, "%s/shims/mpi/layer.c", job->toolchain.private_folder), "-o", object, NULL);
    /* The MPI library is named again, because an archive, or a library under --as-needed, serves only the objects
     * before it. */
    words_add(arena, arguments, "-Xlinker", object, NULL);
    words_extend(arena, arguments, library);
    return host_run(job, process);
}
