/* Compiles one C file: loads the translator, writes its output to a temporary file, and runs the host compiler on
 * that. The temporary file is named after the source, so that the host compiler names its outputs as it would for
 * the source. */
#include "driver/steps/compile.h"

#include "driver/host.h"
#include "driver/report.h"
#include "driver/steps/parts.h"
#include "driver/strings.h"
#include "driver/system/cleanup.h"
#include "driver/system/files.h"
#include "driver/system/stack.h"
#include "targets/translate.h"

#include <ctype.h>
#include <dlfcn.h>

struct translation_call {
    const char *module;
    struct arena *arena;
    const struct text *text;
    struct compile_options options;
    struct translation result;
};

static bool call_translate(void *argument)
{
    struct translation_call *call = argument;
    void *module = dlopen(call->module, RTLD_LAZY);
    __typeof__(translate) *function = module ? (__typeof__(translate) *)dlsym(module, "translate") : NULL;
    if (!function)
        return report_error("cannot load the compiler: %s", dlerror());
    return function(call->arena, text_string(call->text), call->text->length, &call->options, &call->result);
}

static bool keep_translation(const struct job *job, const char *name, const struct translation *translation)
{
    const char *output = job->line.output;
    const char *folder = output ? path_folder(job->arena, output) : "";
    if (!strcmp(folder, "/dev/") || !strcmp(folder, "/dev/fd/"))
        folder = "";
    const char *host = translation->host_code, *device = translation->opencl_code;
    return file_write(arena_format(job->arena, "%s%s.acc.c", folder, name), host, strlen(host)) &&
           (!device || file_write(arena_format(job->arena, "%s%s.acc.cl", folder, name), device, strlen(device)));
}

static bool has_device_code(struct arena *arena, const struct preprocessed *unit)
{
    string_list openers = words_split(arena, "parallel kernels serial region routine", " ");
    FOR_EACH (directive, unit->directives)
        FOR_EACH (opener, openers)
            if (starts_with(directive, opener) && !isalnum((unsigned char)directive[strlen(opener)]))
                return true;
    return false;
}

/* Compilers omit these warnings for code that comes from a macro or has a comment, and preprocessing has erased
 * both. The flags go after the user's, so that -Wall does not bring the warnings back. */
static void add_quiet_flags(struct arena *arena, bool host_is_clang, string_list *arguments)
{
    words_add(arena, arguments, "-Wno-tautological-compare", "-Wno-implicit-fallthrough", "-Wno-misleading-indentation",
              NULL);
    if (!host_is_clang)
        return;
    words_add(arena, arguments, "-Wno-parentheses-equality", "-Wno-self-assign", "-Wno-constant-logical-operand",
              "-Wno-unused-value", "-Wno-gnu-line-marker", "-Wno-unknown-warning-option", "-Qunused-arguments", NULL);
    /* Clang also warns of a simd loop that it did not vectorise, and would expand its predefined macros again. */
    words_add(arena, arguments, "-Wno-pass-failed", "-undef", NULL);
}

/* `paths` has the whole translation, and then any parts of it. */
static bool compile_translation(const struct job *job, const struct preprocessed *unit, string_list paths,
                                const char *object, const struct translation *needs)
{
    const struct command_line *line = &job->line;
    struct arena *arena = job->arena;
    struct process process = {0};
    string_list *arguments = &process.command;
    host_add_defaults(job, arguments);
    /* The host compiler cannot vectorise a call that may set errno, or a branch around an operation that may trap.
     * Device code has no errno, and no traps unless the file uses the floating-point environment, so both are turned
     * off. This changes no computed value. */
    if (needs->observes_fenv)
        words_add(arena, arguments, "-frounding-math", "-ftrapping-math", NULL);
    else if (!line->compile.scalar_math && has_device_code(arena, unit))
        words_add(arena, arguments, "-fno-math-errno", "-fno-trapping-math", NULL);
    if (needs->has_register_tiles && !unit->host_is_clang)
        words_add(arena, arguments, "-fpeel-loops", "-fno-loop-unroll-and-jam", NULL);
    /* gcc names the side outputs of a compile that it links, such as --coverage's, after the program. */
    if (object && !unit->host_is_clang)
        words_add(arena, arguments, "-dumpdir", arena_format(arena, "%s-", line->output ? line->output : "a"), NULL);
    words_extend(arena, arguments, line->compiler_flags);
    words_extend(arena, arguments, line->last_run_flags);
    words_extend(arena, arguments, unit->strict_flags);
    if (needs->has_lax_aliasing)
        words_add(arena, arguments, "-fno-strict-aliasing", NULL);
    add_quiet_flags(arena, unit->host_is_clang, arguments);
    words_add(arena, arguments, "-fopenmp-simd", "-x", "cpp-output", NULL);

    const char *path = paths.items[0], *output = object ? object : line->output;
    if (paths.count > 1) {
        const char *usual = arena_format(arena, "%s.o", path_without_suffix(arena, path_base(path)));
        enum parts_outcome outcome =
            parts_compile(job, *arguments, (string_list){paths.items + 1, paths.count - 1}, output ? output : usual);
        if (outcome != PARTS_FAILED)
            return outcome == PARTS_COMPILED;
    }
    words_add(arena, arguments, path, NULL);
    if (object)
        words_add(arena, arguments, "-c", NULL);
    if (output)
        words_add(arena, arguments, "-o", output, NULL);
    return host_write(job, process, output);
}

static bool write_unit(const struct job *job, const char *name, const char *code, string_list *paths)
{
    const char *path = cleanup_temporary(arena_format(job->arena, "%s.i", name));
    LIST_PUSH(job->arena, *paths, path);
    return path && file_write(path, code, strlen(code));
}

static bool write_translation(const struct job *job, const char *name, const struct translation *translation,
                              string_list *paths)
{
    bool is_written = (!job->line.keep || keep_translation(job, name, translation)) &&
                      write_unit(job, name, translation->host_code, paths);
    FOR_EACH (part, translation->parts)
        is_written = is_written && write_unit(job, name, part, paths);
    return is_written;
}

/* `needs` receives the translation's requirements for the host compiler, without its text. */
static bool translate_to_files(const struct job *job, const char *name, const struct preprocessed *unit,
                               struct translation *needs, string_list *paths)
{
    struct translation_call call = {
        .module = job->toolchain.translator,
        .arena = arena_create(),
        .text = &unit->text,
        .options = job->line.compile,
    };
    struct frontend_options *frontend = &call.options.frontend;
    call.options.relaxes_math = unit->relaxes_math;
    call.options.has_fma = unit->has_fma;
    call.options.processor = unit->processor;
    call.options.host_version = unit->host_version;
    call.options.no_contraction |= words_contain(unit->strict_flags, "-ffp-contract=off");
    frontend->no_strict_aliasing |= words_contain(unit->strict_flags, "-fno-strict-aliasing");
    frontend->wraps |= words_contain(unit->strict_flags, "-fwrapv");
    frontend->host_is_clang = unit->host_is_clang;
    frontend->has_openmp = unit->has_openmp;
    frontend->layout_flags = (string_list){0};
    LIST_PUSH(job->arena, frontend->layout_flags, unit->standard_flag);
    words_extend(job->arena, &frontend->layout_flags, job->line.compile.frontend.layout_flags);

    /* -Minfo writes to standard error. If that fails there is nowhere to report it, so only the status says so. */
    bool is_translated = parts_allow(job, unit, &call.options) && stack_call_deep(call_translate, &call) &&
                         file_flush_standard_output() && !(call.options.feedback && ferror(stderr));
    bool is_written = is_translated && write_translation(job, name, &call.result, paths);
    *needs = call.result;
    needs->host_code = needs->opencl_code = NULL;
    needs->parts = (string_list){0};
    arena_destroy(call.arena);
    return is_written;
}

bool compile(const struct job *job, const struct input *input, const struct preprocessed *unit, const char *object)
{
    const char *name = path_without_suffix(job->arena, path_base(input->path));
    struct translation needs = {0};
    string_list paths = {0};
    bool is_written =
        unit->directives.count
            ? translate_to_files(job, name, unit, &needs, &paths)
            : write_translation(job, name, &(struct translation){.host_code = text_string(&unit->text)}, &paths);
    return is_written && compile_translation(job, unit, paths, object, &needs);
}

bool compile_unchanged(const struct job *job, const struct input *input, const char *object)
{
    const struct command_line *line = &job->line;
    struct process process = {.input = job->standard_input};
    string_list *arguments = &process.command;
    host_add_defaults(job, arguments);
    if (line->openacc)
        host_add_openacc(job, arguments);
    words_extend(job->arena, arguments, line->compiler_flags);
    words_extend(job->arena, arguments, line->preprocessor_flags);
    words_extend(job->arena, arguments, line->last_run_flags);
    words_add(job->arena, arguments, "-x", input->language == INPUT_C ? "c" : "cpp-output", input->path, NULL);
    if (object)
        words_add(job->arena, arguments, "-c", NULL);
    const char *output = object ? object : line->output;
    if (output)
        words_add(job->arena, arguments, "-o", output, NULL);
    return host_write(job, process, output);
}
