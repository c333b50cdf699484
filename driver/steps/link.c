/* Adds libacc and its companions to a link. Files are passed with -Xlinker, because -Wl would split a path at its
 * commas and a plain argument would be subject to an earlier -x. */
#include "driver/steps/link.h"

#include "accc_abi.h"
#include "driver/host.h"
#include "driver/steps/libgomp.h"
#include "driver/steps/mpi.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"

/* Adds a small object whose constructors tell libacc the link's options. A program that only calls the API has no
 * translated object from which libacc could learn them. The object is compiled in a run of its own, so that the
 * user's -MD, -Werror or --coverage does not affect it. */
static bool add_targets_object(const struct job *job, string_list *arguments)
{
    const char *object = cleanup_temporary("targets.o");
    if (!object)
        return false;
    struct text source = {.arena = job->arena};
    const struct command_line *line = &job->line;
    if (line->cuda || line->names_cuda_library)
        text_format(&source,
                    "void accc_link_cuda(unsigned);\n"
                    "__attribute__((constructor(101))) static void link_cuda(void) { accc_link_cuda(%d); }\n",
                    line->names_cuda_library ? ACCC_CUDA_LIBRARY : ACCC_CUDA_OPTION);
    if (!line->shared)
        text_format(&source,
                    "void accc_link_targets(unsigned);\n"
                    "__attribute__((constructor(101))) static void link_targets(void) { accc_link_targets(%u); }\n",
                    line->compile.targets);
    if (!line->shared && line->compile.check)
        text_add(&source, "void accc_check_register(const void *, unsigned);\n"
                          "__attribute__((constructor(101))) static void check(void) { accc_check_register(0, 0); }\n");
    struct process process = {.input = &source};
    words_add(job->arena, &process.command, "-c", "-fPIC", "-pipe", "-x", "cpp-output", "-", "-o", object, NULL);
    words_add(job->arena, arguments, "-Xlinker", object, NULL);
    return host_run(job, process);
}

static void add_private_file(const struct job *job, string_list *arguments, const char *name)
{
    words_add(job->arena, arguments, "-Xlinker", arena_format(job->arena, "%s/%s", job->toolchain.private_folder, name),
              NULL);
}

/* runtime/shims/managed/allocation.c defines the wrappers. */
static void add_managed_heap(const struct job *job, string_list *arguments)
{
    add_private_file(job, arguments, "managed.o");
    words_add(job->arena, arguments, "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=free",
              "-Wl,--wrap=aligned_alloc,--wrap=memalign,--wrap=valloc,--wrap=posix_memalign",
              "-Wl,--wrap=strdup,--wrap=strndup", "-ldl", NULL);
}

/* libgomp defines the acc_ routines too, and the linker binds a name to the first library that has it. */
static void add_before_libgomp(struct arena *arena, string_list *arguments, const char *library)
{
    size_t position = libgomp_position(arena, *arguments);
    string_list result = {0};
    FOR_EACH (argument, *arguments) {
        if (argument_at == position)
            words_add(arena, &result, "-Wl,--push-state,--no-as-needed,-Bdynamic", "-Xlinker", library,
                      "-Wl,--pop-state", NULL);
        LIST_PUSH(arena, result, argument);
    }
    *arguments = result;
}

static void add_libacc(const struct job *job, string_list *arguments, bool is_managed)
{
    const struct command_line *line = &job->line;
    struct arena *arena = job->arena;
    const char *folder = job->toolchain.library_folder;
    words_add(arena, arguments, "-L", folder, NULL); /* for a Makefile that says -lacc itself */
    if (!line->static_runtime && !line->static_program) {
        /* libacc refers to this function only weakly, which would not pull a profiling tool out of an archive. */
        words_add(arena, arguments, "-Wl,-u,acc_register_library", NULL);
        const char *library = arena_format(arena, "%s/libacc.so", folder);
        add_before_libgomp(arena, arguments, library);
        words_add(arena, arguments, "-Xlinker", library, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
        return;
    }
    if (is_managed)
        add_private_file(job, arguments, "libacc_unwrapped.a");
    else
        words_add(arena, arguments, "-Xlinker", arena_format(arena, "%s/libacc.a", folder), NULL);
    words_add(arena, arguments, "-lhwloc", "-lpthread", "-ldl", NULL);
    if (line->static_program)
        add_private_file(job, arguments, "static_program.o");
}

static bool links_openmp(const struct command_line *line)
{
    bool is_on = false;
    FOR_EACH (word, line->compiler_flags)
        if (!strcmp(word, "-fopenmp") || starts_with(word, "-fopenmp=") || !strcmp(word, "-fno-openmp"))
            is_on = starts_with(word, "-fopenmp");
    return is_on;
}

bool link_add_runtime(const struct job *job, string_list *arguments)
{
    const struct command_line *line = &job->line;
    if (line->relocatable)
        return true;
    if (!libgomp_replace_archive(job, arguments, links_openmp(line)))
        return false;
    if ((!line->shared || line->cuda || line->names_cuda_library) && !add_targets_object(job, arguments))
        return false;

    bool may_use_opencl = (line->compile.targets & ACCC_TARGET_OPENCL) && !line->static_program;
    bool is_managed = may_use_opencl && (line->compile.targets & ACCC_TARGET_MANAGED);
    if (may_use_opencl && !mpi_add_layer(job, arguments))
        return false;
    if (is_managed)
        add_managed_heap(job, arguments);
    add_libacc(job, arguments, is_managed);
    if (!links_openmp(line))
        add_private_file(job, arguments, "libserial_openmp.a");
    /* glibc's libm.so is a script that brings in libmvec too. libatomic serves atomics wider than a register. */
    words_add(job->arena, arguments, "-lm", "-Wl,--push-state,--as-needed", "-latomic", "-Wl,--pop-state", NULL);
    return true;
}
