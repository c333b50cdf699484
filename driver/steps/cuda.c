/* Finds the toolkit, and adds its folders after the user's own. Many Makefiles pass -cuda or -cudalib to programs that
 * never call CUDA, so what is not installed is left out, and what is installed is linked only if it is used. */
#include "driver/steps/cuda.h"

#include "accc_abi.h"
#include "driver/report.h"
#include "driver/steps/link_inputs.h"
#include "driver/strings.h"
#include "driver/system/files.h"

#include <stdlib.h>

/* What -cudalib alone stands for. */
static const char usual_libraries[] = "cublas cublasLt cufft curand cusolver cusparse";

static string_list folders_in(struct arena *arena, const char *variable)
{
    const char *value = getenv(variable);
    return words_split(arena, value ? value : "", ":");
}

/* The toolkit's folder, which has include/ and the libraries; or null if there is no toolkit. */
static const char *find_toolkit(struct arena *arena)
{
    string_list roots = {0};
    FOR_EACH (variable, words_split(arena, "CUDA_HOME CUDA_PATH CUDA_ROOT NVHPC_CUDA_HOME", " "))
        words_extend(arena, &roots, folders_in(arena, variable));
    FOR_EACH (folder, folders_in(arena, "PATH"))
        if (file_is_regular(arena_format(arena, "%s/nvcc", folder)))
            LIST_PUSH(arena, roots, arena_format(arena, "%s/..", folder));
    LIST_PUSH(arena, roots, "/usr/local/cuda");
    FOR_EACH (root, roots) {
        const char *inner = arena_format(arena, "%s/targets/x86_64-linux", root);
        if (file_is_regular(arena_format(arena, "%s/include/cuda_runtime.h", inner)))
            return inner;
        if (file_is_regular(arena_format(arena, "%s/include/cuda_runtime.h", root)))
            return root;
    }
    return NULL;
}

/* Whether the word names one of CUDA's libraries, as -lNAME or as a file. */
static bool is_cuda_library(struct arena *arena, const char *word)
{
    const char *name = starts_with(word, "-l:") ? word + strlen("-l:") : path_base(word);
    if (starts_with(name, "-l"))
        name += strlen("-l");
    else if (starts_with(name, "lib") && (strstr(name, ".so") || !strcmp(path_suffix(name), ".a")))
        name += strlen("lib");
    else
        return false;
    size_t length = strstr(name, "_static") ? (size_t)(strstr(name, "_static") - name) : strcspn(name, ".");
    const char *all = arena_format(arena, "%s cuda cudart cufftw cutensor cudnn nccl", usual_libraries);
    return words_contain(words_split(arena, all, " "), arena_format(arena, "%.*s", (int)length, name));
}

/* ---- Libraries ---- */

static bool is_in(struct arena *arena, string_list folders, const char *name)
{
    FOR_EACH (folder, folders)
        if (file_is_regular(arena_format(arena, "%s/lib%s.so", folder, name)) ||
            file_is_regular(arena_format(arena, "%s/lib%s.a", folder, name)))
            return true;
    return false;
}

/* Adds the toolkit's library folder to the link and returns it, or returns null. Its stubs/ folder has a libcuda for
 * linking on a machine without the driver, so stubs/ must stay out of the run path. */
static const char *add_library_folder(struct arena *arena, const char *toolkit, string_list *arguments)
{
    FOR_EACH (name, words_split(arena, "lib64 lib", " ")) {
        const char *folder = arena_format(arena, "%s/%s", toolkit, name);
        if (is_in(arena, (string_list){&folder, 1}, "cudart")) {
            words_add(arena, arguments, "-L", folder, "-L", arena_format(arena, "%s/stubs", folder), "-Xlinker",
                      "-rpath", "-Xlinker", folder, NULL);
            return folder;
        }
    }
    return NULL;
}

/* Newer toolkits have no libnvToolsExt. Their NVTX 3 is a header-only library, which needs only dlopen. */
static void replace_old_nvtx(struct arena *arena, string_list folders, string_list arguments)
{
    FOR_EACH (word, arguments)
        if (!strcmp(word, "-lnvToolsExt") && !is_in(arena, folders, "nvToolsExt"))
            arguments.items[word_at] = "-ldl";
}

static void add_named_library(struct arena *arena, string_list folders, const char *word, string_list *arguments)
{
    /* A colon starts an option of the library's, as in cufft:callback. */
    const char *name = arena_format(arena, "%.*s", (int)strcspn(word, ":"), word);
    name = !strcmp(name, "cublaslt") ? "cublasLt" : starts_with(name, "nvtx") ? "nvToolsExt" : name;
    if (is_in(arena, folders, name))
        LIST_PUSH(arena, *arguments, arena_format(arena, "-l%s", name));
    else if (strcmp(name, "nvToolsExt"))
        report_warning("-cudalib=%s: lib%s.so is not found, and is left out; set CUDA_HOME to the CUDA toolkit's "
                       "folder, or name the library's with -L",
                       word, name);
}

static void add_libraries(struct arena *arena, struct command_line *line, string_list folders)
{
    string_list libraries = {0};
    FOR_EACH (word, line->cuda_libraries)
        add_named_library(arena, folders, word, &libraries);
    FOR_EACH (name, words_split(arena, line->all_cuda_libraries ? usual_libraries : "", " "))
        if (is_in(arena, folders, name))
            LIST_PUSH(arena, libraries, arena_format(arena, "-l%s", name));
    /* Objects from nvcc need the C++ library. */
    if (is_in(arena, folders, "cudart"))
        words_add(arena, &libraries, "-lcudart", "-l:libstdc++.so.6", NULL);
    if (!libraries.count)
        return;
    words_add(arena, &line->arguments, "-Wl,--push-state,--as-needed", NULL);
    words_extend(arena, &line->arguments, libraries);
    words_add(arena, &line->arguments, "-ldl", "-Wl,--pop-state", NULL);
}

static void add_to_link(struct job *job, const char *toolkit)
{
    struct arena *arena = job->arena;
    struct command_line *line = &job->line;
    string_list folders = link_inputs_folders(job);
    bool needs_folder = line->cuda || line->names_cuda_library || words_contain(line->arguments, "-lnvToolsExt");
    const char *folder = toolkit && needs_folder ? add_library_folder(arena, toolkit, &line->arguments) : NULL;
    if (folder)
        LIST_PUSH(arena, folders, folder);
    if (toolkit)
        replace_old_nvtx(arena, folders, line->arguments);
    if (line->openacc && (line->compile.targets & ACCC_TARGET_MANAGED) &&
        (line->cuda_libraries.count || line->all_cuda_libraries))
        report_warning("CUDA's libraries cannot use the heap of -gpu=managed; give them data from acc_malloc, or "
                       "compile without that option");
    if (line->cuda && !line->static_program)
        add_libraries(arena, line, folders);
}

/* ---- Headers, and the whole ---- */

static void add_headers(struct arena *arena, struct command_line *line, const char *toolkit)
{
    string_list flags = {0};
    words_add(arena, &flags, "-idirafter", arena_format(arena, "%s/include", toolkit), "-idirafter",
              arena_format(arena, "%s/include/nvtx3", toolkit), NULL);
    words_extend(arena, &line->arguments, flags);
    words_extend(arena, &line->preprocessor_flags, flags);
}

void cuda_add_toolkit(struct job *job, bool links)
{
    struct command_line *line = &job->line;
    FOR_EACH (word, line->arguments)
        line->names_cuda_library |= is_cuda_library(job->arena, word);
    if (!line->cuda && !line->openacc)
        return;
    const char *toolkit = find_toolkit(job->arena);
    bool has_source = false;
    FOR_EACH (input, line->inputs)
        has_source |= input.language != INPUT_FOR_LINKER && input.language != INPUT_PREPROCESSED_C;
    if (toolkit && has_source)
        add_headers(job->arena, line, toolkit);
    if (links && !line->relocatable)
        add_to_link(job, toolkit);
}
