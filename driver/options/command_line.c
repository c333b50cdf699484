/* Parses the command line from left to right. Each option has a role in table.c, which says what the driver records
 * about the option and which runs of the host compiler receive it. */
#include "driver/options/command_line.h"

#include "driver/options/keywords.h"
#include "driver/report.h"
#include "driver/strings.h"

#include <stdlib.h>

struct parser {
    struct arena *arena;
    struct command_line *line;
    string_list words;
    size_t next;
    const char *language; /* of the -x in force */
    struct target_choice targets;
    bool flushes_results, flushes_operands;
};

/* One use of an option. */
struct use {
    const struct option *option;
    const char *value; /* "" if there is none */
    string_list words; /* as written: one or two */
};

static bool is_one_of(struct arena *arena, const char *word, const char *choices)
{
    return words_contain(words_split(arena, choices, " "), word);
}

static enum input_language language_of(struct parser *parser, const char *path)
{
    const char *name = parser->language, *suffix = path_suffix(path);
    if (strcmp(name, "none"))
        return !strcmp(name, "c")            ? INPUT_C
               : !strcmp(name, "cpp-output") ? INPUT_PREPROCESSED_C
               : strstr(name, "-header")     ? INPUT_HEADER
                                             : INPUT_OTHER_SOURCE;
    if (!strcmp(suffix, ".c") || !strcmp(path, "-"))
        return INPUT_C;
    if (!strcmp(suffix, ".i"))
        return INPUT_PREPROCESSED_C;
    if (is_one_of(parser->arena, suffix, ".h .hh .hpp"))
        return INPUT_HEADER;
    if (is_one_of(parser->arena, suffix, ".S .sx .cc .cp .cpp .cxx .c++ .C .ii .m .f .F .f90 .F90"))
        return INPUT_OTHER_SOURCE;
    return INPUT_FOR_LINKER;
}

static void add_input(struct parser *parser, const char *path)
{
    struct command_line *line = parser->line;
    LIST_PUSH(parser->arena, line->inputs,
              (struct input){path, language_of(parser, path), parser->language, line->arguments.count});
    LIST_PUSH(parser->arena, line->arguments, path);
}

/* Passes words to the host compiler's last run, and to each list of flags that is not null. */
static void pass_on(struct parser *parser, string_list words, string_list *flags, string_list *more_flags)
{
    words_extend(parser->arena, &parser->line->arguments, words);
    if (flags)
        words_extend(parser->arena, flags, words);
    if (more_flags)
        words_extend(parser->arena, more_flags, words);
}

static void pass_flag(struct parser *parser, const char *flag)
{
    pass_on(parser, (string_list){&flag, 1}, &parser->line->compiler_flags, NULL);
}

static void route_host_option(struct parser *parser, const struct use *use)
{
    struct command_line *line = parser->line;
    switch (use->option->role) {
    case ROLE_LAYOUT:
        pass_on(parser, use->words, &line->compiler_flags, &line->compile.frontend.layout_flags);
        break;
    case ROLE_COMPILER:
    case ROLE_OPTIMIZE:
    case ROLE_NO_WARNINGS:
    case ROLE_WARNINGS_ARE_ERRORS:
    case ROLE_WARNINGS_ARE_NOT_ERRORS:
        pass_on(parser, use->words, &line->compiler_flags, NULL);
        break;
    case ROLE_PREPROCESSOR:
    case ROLE_WRITE_DEPENDENCIES:
    case ROLE_DEPENDENCY_FILE:
    case ROLE_DEPENDENCY_TARGET:
        pass_on(parser, use->words, &line->preprocessor_flags, NULL);
        break;
    case ROLE_CXX_ONLY:
        pass_on(parser, use->words, &line->cxx_flags, NULL);
        break;
    case ROLE_LINKER:
    case ROLE_LIBRARY:
    case ROLE_SHARED:
    case ROLE_STATIC:
    case ROLE_RELOCATABLE:
        pass_on(parser, use->words, &line->linker_flags, NULL);
        break;
    case ROLE_LANGUAGE:
        pass_on(parser, use->words, NULL, NULL);
        break;
    default:
        pass_on(parser, use->words, &line->last_run_flags, NULL);
    }
}

static void note_host_option(struct parser *parser, const struct use *use)
{
    struct command_line *line = parser->line;
    enum option_role role = use->option->role;
    if (role == ROLE_LANGUAGE)
        parser->language = use->value;
    if (role == ROLE_STAGE && use->option->stage < line->stage)
        line->stage = use->option->stage;
    if (role == ROLE_OPTIMIZE)
        line->compile.optimize = strcmp(use->value, "0") && strcmp(use->value, "g");
    if (role == ROLE_WARNINGS_ARE_ERRORS || role == ROLE_WARNINGS_ARE_NOT_ERRORS)
        line->compile.warnings_are_errors = role == ROLE_WARNINGS_ARE_ERRORS;
    line->compile.warnings_are_off |= role == ROLE_NO_WARNINGS;
    line->sets_optimization |= role == ROLE_OPTIMIZE;
    line->writes_dependencies |= role == ROLE_WRITE_DEPENDENCIES;
    line->names_dependency_file |= role == ROLE_DEPENDENCY_FILE;
    line->names_dependency_target |= role == ROLE_DEPENDENCY_TARGET;
    line->names_library |= role == ROLE_LIBRARY;
    line->shared |= role == ROLE_SHARED;
    line->static_program |= role == ROLE_STATIC;
    line->relocatable |= role == ROLE_RELOCATABLE;
    line->verbose |= role == ROLE_VERBOSE;
}

static bool parse_option(struct parser *parser, const char *word);

static bool apply_processor(struct parser *parser, const char *name)
{
    const char *flag = keywords_read_processor(parser->arena, name);
    if (flag)
        pass_flag(parser, flag);
    return flag;
}

static bool apply_own_option(struct parser *parser, const struct use *use)
{
    struct command_line *line = parser->line;
    enum option_role role = use->option->role;
    switch (role) {
    case ROLE_ENABLE:
    case ROLE_DEVICE:
        line->openacc |= role == ROLE_ENABLE;
        return keywords_read_targets(parser->arena, use->option->name, use->value, &parser->targets);
    case ROLE_FEEDBACK:
        return keywords_read_feedback(parser->arena, use->value, &line->compile.feedback);
    case ROLE_TRAPS:
        return keywords_read_traps(parser->arena, use->value, &line->traps);
    case ROLE_PROCESSOR:
        return apply_processor(parser, use->value);
    case ROLE_ALIAS:
        return parse_option(parser, arena_format(parser->arena, "%s%s", use->option->meaning,
                                                 use->option->form == FORM_OPTIONAL ? "" : use->value));
    case ROLE_REFUSED:
        return report_error("accc does not support '%s'; %s", use->words.items[0], use->option->meaning);
    case ROLE_FAST:
        line->fast = true;
        return parse_option(parser, "-O3");
    case ROLE_DISABLE:
        line->openacc = false;
        break;
    case ROLE_CUDA_LIBRARIES:
        line->cuda = true;
        line->all_cuda_libraries |= !*use->value;
        words_extend(parser->arena, &line->cuda_libraries, words_split(parser->arena, use->value, ","));
        break;
    case ROLE_OUTPUT:
        line->output = use->value;
        break;
    case ROLE_DUMP:
        line->compile.dump = use->value;
        break;
    case ROLE_STEPS:
        line->compile.steps = use->value;
        break;
    case ROLE_SCALAR_MATH:
    case ROLE_VECTOR_MATH:
        line->compile.scalar_math = role == ROLE_SCALAR_MATH;
        break;
    case ROLE_FLUSH_RESULTS:
    case ROLE_FLUSH_OPERANDS:
        *(role == ROLE_FLUSH_RESULTS ? &parser->flushes_results : &parser->flushes_operands) =
            !starts_with(use->option->name, "-Mno");
        break;
    case ROLE_RUN_PATH:
        words_add(parser->arena, &line->arguments, "-Xlinker", "-rpath", "-Xlinker", use->value, NULL);
        break;
    default:
        line->static_runtime |= role == ROLE_STATIC_RUNTIME;
        line->adds_cxx_library |= role == ROLE_CXX_LIBRARY;
        line->compile.verify |= role == ROLE_VERIFY;
        line->keep |= role == ROLE_KEEP;
        line->cuda |= role == ROLE_CUDA;
        line->help |= role == ROLE_HELP;
        line->version |= role == ROLE_VERSION;
    }
    return true;
}

/* Whether the word is -MnoX for an ignored option -MX. */
static bool negates_ignored_option(struct arena *arena, const char *word)
{
    const char *value;
    const struct option *option =
        starts_with(word, "-Mno") ? option_find(arena_format(arena, "-M%s", word + strlen("-Mno")), &value) : NULL;
    return option && option->role == ROLE_IGNORED;
}

static bool parse_unlisted_option(struct parser *parser, const char *word)
{
    if (negates_ignored_option(parser->arena, word))
        return true;
    const char *suggestion = option_suggest(parser->arena, word);
    if (suggestion)
        return report_error("unknown option '%s'; did you mean '%s'?", word, suggestion);
    if (word[1] == 'M' || word[1] == 'K')
        return report_error("unknown option '%s'", word);
    pass_flag(parser, word);
    return true;
}

/* To nvc, -B alone allows // comments, which gcc and clang allow anyway. To them, it takes the next word as the place
 * of their tools. So it is nvc's option if the next word is an option, a source or an object. */
static bool allows_comments(struct parser *parser, const char *word)
{
    if (strcmp(word, "-B"))
        return false;
    const char *next = parser->next < parser->words.count ? parser->words.items[parser->next] : "-";
    return next[0] == '-' || is_one_of(parser->arena, path_suffix(next), ".c .i .o");
}

static bool parse_option(struct parser *parser, const char *word)
{
    if (allows_comments(parser, word))
        return true;
    struct use use = {0};
    use.option = option_find(word, &use.value);
    if (!use.option)
        return parse_unlisted_option(parser, word);

    LIST_PUSH(parser->arena, use.words, word);
    enum option_form form = use.option->form;
    if (!use.value && (form == FORM_SEPARATE || form == FORM_VALUE || form == FORM_EQUALS)) {
        if (parser->next == parser->words.count)
            return report_error("missing value after '%s'", word);
        use.value = parser->words.items[parser->next++];
        LIST_PUSH(parser->arena, use.words, use.value);
    }
    if (!use.value)
        use.value = "";

    if (use.option->role >= ROLE_OUTPUT)
        return apply_own_option(parser, &use);
    route_host_option(parser, &use);
    note_host_option(parser, &use);
    return true;
}

/* Works out whether there is debugging information. As with cc, -g alone turns optimisation off, so that a debugger
 * finds every variable. PGI's -gopt leaves it on. */
static void read_debug_level(struct arena *arena, string_list words, struct command_line *line)
{
    FOR_EACH (flag, line->last_run_flags) {
        if (is_one_of(arena, flag, "-g0 -g1 -ggdb0 -ggdb1"))
            line->compile.debug = false;
        else if (is_one_of(arena, flag, "-g -g2 -g3") || starts_with(flag, "-ggdb") || starts_with(flag, "-gdwarf"))
            line->compile.debug = true;
    }
    if (line->compile.debug && !line->sets_optimization && !words_contain(words, "-gopt")) {
        line->sets_optimization = true;
        line->compile.optimize = false;
    }
}

/* Records the host compiler's options that change the meaning of C, such as -fwrapv. The analyses and the device
 * code must follow them too. */
static void read_meaning_of_c(struct arena *arena, struct command_line *line)
{
    struct frontend_options *frontend = &line->compile.frontend;
    bool rounds = false, traps = false, signals = false;
    const struct {
        bool *setting;
        const char *on, *off;
    } switches[] = {
        {&line->compile.no_contraction, "-ffp-contract=off",
         "-ffp-contract=on -ffp-contract=fast -ffp-contract=fast-honor-pragmas"},
        {&rounds, "-frounding-math -ffp-model=strict", "-fno-rounding-math -ffast-math"},
        {&traps, "-ftrapping-math -ffp-exception-behavior=strict -ffp-exception-behavior=maytrap",
         "-fno-trapping-math -ffp-exception-behavior=ignore -ffast-math"},
        {&signals, "-fsignaling-nans", "-fno-signaling-nans -ffast-math"},
        {&frontend->no_strict_aliasing, "-fno-strict-aliasing", "-fstrict-aliasing"},
        {&frontend->wraps, "-fwrapv -fno-strict-overflow", "-fno-wrapv -fstrict-overflow -ftrapv"},
        {&frontend->unsigned_bit_fields, "-funsigned-bitfields -fno-signed-bitfields",
         "-fsigned-bitfields -fno-unsigned-bitfields"},
        {&frontend->packs_records, "-fpack-struct", "-fno-pack-struct"},
        {&frontend->big_endian_records, "-fsso-struct=big-endian", "-fsso-struct=little-endian -fsso-struct=native"},
        {&frontend->single_precision_constants, "-fsingle-precision-constant", "-fno-single-precision-constant"},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        string_list on = words_split(arena, switches[i].on, " "), off = words_split(arena, switches[i].off, " ");
        FOR_EACH (flag, line->compiler_flags)
            if (words_contain(on, flag) || words_contain(off, flag))
                *switches[i].setting = words_contain(on, flag);
    }
    FOR_EACH (flag, line->compiler_flags)
        if (!strncmp(flag, "-fpack-struct=", strlen("-fpack-struct=")))
            frontend->pack_limit = (int)strtol(strchr(flag, '=') + 1, NULL, 0);
    line->compile.observes_fenv = rounds || traps || signals;
}

bool command_line_parse(struct arena *arena, string_list words, struct command_line *line)
{
    *line = (struct command_line){.stage = STAGE_LINK, .compile.optimize = true};
    struct parser parser = {.arena = arena, .line = line, .words = words, .language = "none"};
    bool valid = true;
    while (parser.next < words.count) {
        const char *word = words.items[parser.next++];
        if (word[0] == '-' && word[1])
            valid &= parse_option(&parser, word);
        else
            add_input(&parser, word);
    }

    /* Under -acc=check, a kernel and its sequential reference must round alike. */
    if (parser.targets.no_fused_multiply_add || parser.targets.check)
        pass_flag(&parser, "-ffp-contract=off");
    /* The start-up file of -ffast-math sets both of the processor's modes for subnormal numbers. */
    if (parser.flushes_results || parser.flushes_operands)
        parse_option(&parser, "-Wl,-l:crtfastmath.o");
    if (line->traps)
        pass_flag(&parser, "-ftrapping-math");
    read_meaning_of_c(arena, line);
    read_debug_level(arena, words, line);
    line->keep |= parser.targets.keep;
    line->compile.targets = target_choice_bits(&parser.targets);
    line->compile.obeys_tuning = parser.targets.obeys_tuning;
    line->compile.narrows_long_double = parser.targets.narrows_long_double;
    line->compile.check = parser.targets.check;
    const char *verify = getenv("ACCC_VERIFY");
    line->compile.verify |= verify && !strcmp(verify, "1");
    line->compile.find_parallelism = !parser.targets.no_autopar;
    line->compile.frontend.strict = parser.targets.strict;
    return valid;
}
