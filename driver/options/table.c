/* The table has three parts: accc's own options, the host compiler's, and those of PGI, NVIDIA and GCC's OpenACC
 * that Makefiles carry. docs/options.md and docs/porting.md describe them. */
#include "driver/options/table.h"

#include "driver/strings.h"
#include "support/spelling.h"

#define OPTION(spelling, shape, purpose, ...) \
    {.name = spelling, .form = FORM_##shape, .role = ROLE_##purpose, __VA_ARGS__}
#define HELP(synopsis, description) .usage = synopsis, .help = description
#define ALIAS(spelling, shape, replacement) OPTION(spelling, shape, ALIAS, .meaning = replacement)
#define IGNORED(spelling) OPTION(spelling, OPTIONAL, IGNORED)

static const struct option options[] = {
    OPTION("-acc", OPTIONAL, ENABLE,
           HELP("-acc[=WORD,...]", "Turn OpenACC on; also takes check, noautopar, strict and targets")),
    OPTION("-ta", EQUALS, ENABLE,
           HELP("-ta=TARGET,...", "Turn it on for opencl, multicore, multicore:separate or host")),
    OPTION("-gpu", EQUALS, DEVICE, HELP("-gpu=managed", "Let heap data reach the OpenCL device without data clauses")),
    OPTION("-cuda", OPTIONAL, CUDA,
           HELP("-cuda", "Link CUDA's runtime, and share the GPU with the program's CUDA calls")),
    OPTION("-cudalib", OPTIONAL, CUDA_LIBRARIES,
           HELP("-cudalib[=NAME,...]", "The same, and link cublas, cufft or other CUDA libraries")),
    OPTION("-noacc", FLAG, DISABLE, HELP("-noacc", "Turn OpenACC off: accc is then plain cc")),
    OPTION("-Minfo", OPTIONAL, FEEDBACK,
           HELP("-Minfo[=TOPIC,...]", "Report what was done: accel, intensity, all or json")),
    OPTION("-Kieee", FLAG, SCALAR_MATH, HELP("-Kieee", "Keep libm results equal to the sequential build's")),
    OPTION("-Knoieee", FLAG, VECTOR_MATH),
    OPTION("-Ktrap", EQUALS, TRAPS,
           HELP("-Ktrap=KIND,...", "Trap floating-point exceptions: fp, inv, divz, ovf and more")),
    OPTION("-fast", FLAG, FAST, HELP("-fast", "Same as -O3 -march=native")),
    OPTION("-gopt", FLAG, ALIAS, .meaning = "-g", HELP("-gopt", "Same as -g, but leave optimisation on")),
    OPTION("-keep", FLAG, KEEP, HELP("-keep", "Save NAME.acc.c and NAME.acc.cl beside the output")),
    OPTION("-dump", EQUALS, DUMP,
           HELP("-dump=PASS", "Print the compiler's state: tree, schedule, lanes, a pass's name, or all")),
    OPTION("-steps", EQUALS, STEPS),
    OPTION("-verify-form", FLAG, VERIFY),
    OPTION("-static-libacc", FLAG, STATIC_RUNTIME, HELP("-static-libacc", "Link the runtime into the program")),
    OPTION("-v", FLAG, VERBOSE, HELP("-v", "Show the commands that are run")),
    OPTION("--version", FLAG, VERSION, HELP("--version", "Show the versions of accc and the host compiler")),
    OPTION("--help", FLAG, HELP, HELP("--help", "Show this text")),

    OPTION("-o", VALUE, OUTPUT),
    OPTION("--output", EQUALS, OUTPUT),
    OPTION("-x", VALUE, LANGUAGE),
    OPTION("-c", FLAG, STAGE, .stage = STAGE_COMPILE),
    OPTION("-S", FLAG, STAGE, .stage = STAGE_COMPILE),
    OPTION("-fsyntax-only", FLAG, STAGE, .stage = STAGE_COMPILE),
    OPTION("-E", FLAG, STAGE, .stage = STAGE_PREPROCESS),
    OPTION("-M", FLAG, STAGE, .stage = STAGE_NO_SOURCE_NEEDED),
    OPTION("-MM", FLAG, STAGE, .stage = STAGE_NO_SOURCE_NEEDED),
    OPTION("-###", FLAG, STAGE, .stage = STAGE_NO_SOURCE_NEEDED),
    OPTION("-MD", FLAG, WRITE_DEPENDENCIES),
    OPTION("-MMD", FLAG, WRITE_DEPENDENCIES),
    OPTION("-MF", VALUE, DEPENDENCY_FILE),
    OPTION("-MT", VALUE, DEPENDENCY_TARGET),
    OPTION("-MQ", VALUE, DEPENDENCY_TARGET),
    OPTION("-MP", FLAG, PREPROCESSOR),
    OPTION("-MG", FLAG, PREPROCESSOR),
    OPTION("-MJ", VALUE, LAST_RUN),
    OPTION("-D", VALUE, PREPROCESSOR),
    OPTION("-U", VALUE, PREPROCESSOR),
    OPTION("-A", VALUE, PREPROCESSOR),
    OPTION("-I", VALUE, PREPROCESSOR),
    OPTION("-include", VALUE, PREPROCESSOR),
    OPTION("-imacros", VALUE, PREPROCESSOR),
    OPTION("-isystem", VALUE, PREPROCESSOR),
    OPTION("-iquote", VALUE, PREPROCESSOR),
    OPTION("-idirafter", VALUE, PREPROCESSOR),
    OPTION("-iprefix", VALUE, PREPROCESSOR),
    OPTION("-iwithprefix", VALUE, PREPROCESSOR),
    OPTION("-iwithprefixbefore", VALUE, PREPROCESSOR),
    OPTION("-isysroot", VALUE, PREPROCESSOR),
    OPTION("-imultilib", VALUE, PREPROCESSOR),
    OPTION("-Wp,", PREFIX, PREPROCESSOR),
    OPTION("-Xpreprocessor", SEPARATE, PREPROCESSOR),
    OPTION("-O", PREFIX, OPTIMIZE),
    OPTION("-g", PREFIX, LAST_RUN),
    OPTION("-w", FLAG, NO_WARNINGS),
    OPTION("-Werror", FLAG, WARNINGS_ARE_ERRORS),
    OPTION("-Wno-error", FLAG, WARNINGS_ARE_NOT_ERRORS),
    OPTION("-std=", PREFIX, LAYOUT),
    OPTION("--std=", PREFIX, LAYOUT),
    OPTION("-ansi", FLAG, LAYOUT),
    OPTION("-m32", FLAG, LAYOUT),
    OPTION("-m64", FLAG, LAYOUT),
    OPTION("-mx32", FLAG, LAYOUT),
    OPTION("-malign-double", FLAG, LAYOUT),
    OPTION("-mlong-double-", PREFIX, LAYOUT),
    OPTION("-mms-bitfields", FLAG, LAYOUT),
    OPTION("-mno-ms-bitfields", FLAG, LAYOUT),
    OPTION("-fms-extensions", FLAG, LAYOUT),
    OPTION("-fno-ms-extensions", FLAG, LAYOUT),
    OPTION("-fgnu89-inline", FLAG, LAYOUT),
    OPTION("-fno-gnu89-inline", FLAG, LAYOUT),
    OPTION("-fasm", FLAG, LAYOUT),
    OPTION("-fno-asm", FLAG, LAYOUT),
    OPTION("-fshort-enums", FLAG, LAYOUT),
    OPTION("-fno-short-enums", FLAG, LAYOUT),
    OPTION("-fshort-wchar", FLAG, LAYOUT),
    OPTION("-fno-short-wchar", FLAG, LAYOUT),
    OPTION("-fsigned-char", FLAG, LAYOUT),
    OPTION("-fno-signed-char", FLAG, LAYOUT),
    OPTION("-funsigned-char", FLAG, LAYOUT),
    OPTION("-fno-unsigned-char", FLAG, LAYOUT),
    OPTION("-B", VALUE, COMPILER),
    OPTION("--sysroot", EQUALS, COMPILER),
    OPTION("--param", EQUALS, COMPILER),
    OPTION("-specs", EQUALS, COMPILER),
    OPTION("-target", SEPARATE, COMPILER),
    OPTION("--target=", PREFIX, COMPILER),
    OPTION("-Xclang", SEPARATE, COMPILER),
    OPTION("-wrapper", SEPARATE, COMPILER),
    OPTION("--help=", PREFIX, LAST_RUN),
    OPTION("-mllvm", SEPARATE, LAST_RUN),
    OPTION("-P", FLAG, LAST_RUN),
    OPTION("-C", FLAG, LAST_RUN),
    OPTION("-CC", FLAG, LAST_RUN),
    OPTION("-d", PREFIX, LAST_RUN),
    OPTION("-dumpbase", SEPARATE, LAST_RUN),
    OPTION("-dumpbase-ext", SEPARATE, LAST_RUN),
    OPTION("-dumpdir", SEPARATE, LAST_RUN),
    OPTION("-aux-info", EQUALS, LAST_RUN),
    OPTION("-fdirectives-only", FLAG, LAST_RUN),
    OPTION("-save-temps", OPTIONAL, LAST_RUN),
    OPTION("-Wa,", PREFIX, LAST_RUN),
    OPTION("-Xassembler", SEPARATE, LAST_RUN),
    OPTION("-l", VALUE, LIBRARY),
    OPTION("-shared", FLAG, SHARED),
    OPTION("-static", FLAG, STATIC),
    OPTION("-static-pie", FLAG, STATIC),
    OPTION("-r", FLAG, RELOCATABLE),
    OPTION("-L", VALUE, LAST_RUN),
    OPTION("-T", VALUE, LAST_RUN),
    OPTION("-z", VALUE, LAST_RUN),
    OPTION("-u", SEPARATE, LAST_RUN),
    OPTION("-e", SEPARATE, LAST_RUN),
    OPTION("-s", FLAG, LAST_RUN),
    OPTION("-Wl,", PREFIX, LAST_RUN),
    OPTION("-Xlinker", SEPARATE, LAST_RUN),
    OPTION("-fuse-ld=", PREFIX, LAST_RUN),
    OPTION("-pie", FLAG, LAST_RUN),
    OPTION("-no-pie", FLAG, LAST_RUN),
    OPTION("-rdynamic", FLAG, LAST_RUN),
    OPTION("-nostartfiles", FLAG, LAST_RUN),
    OPTION("-nostdlib", FLAG, LAST_RUN),
    OPTION("-nodefaultlibs", FLAG, LAST_RUN),
    OPTION("-static-lib", PREFIX, LAST_RUN),
    OPTION("-shared-lib", PREFIX, LAST_RUN),

    OPTION("-target=", PREFIX, ENABLE),
    OPTION("-tp", EQUALS, PROCESSOR),
    OPTION("-R", VALUE, RUN_PATH),
    OPTION("-rpath", SEPARATE, RUN_PATH),
    OPTION("-c++libs", FLAG, CXX_LIBRARY),
    ALIAS("-pgc++libs", FLAG, "-c++libs"),
    ALIAS("-fopenacc", FLAG, "-acc"),
    ALIAS("-fno-openacc", FLAG, "-noacc"),
    ALIAS("-mp", OPTIONAL, "-fopenmp"),
    ALIAS("-nomp", FLAG, "-fno-openmp"),
    ALIAS("-fastsse", FLAG, "-fast"),
    ALIAS("-O4", FLAG, "-O3"),
    ALIAS("-c89", FLAG, "-std=gnu89"),
    ALIAS("-c99", FLAG, "-std=gnu99"),
    ALIAS("-c9x", FLAG, "-std=gnu99"),
    ALIAS("-c11", FLAG, "-std=gnu11"),
    ALIAS("-c1x", FLAG, "-std=gnu11"),
    ALIAS("-c17", FLAG, "-std=gnu17"),
    ALIAS("-c18", FLAG, "-std=gnu17"),
    ALIAS("-alias=ansi", FLAG, "-fstrict-aliasing"),
    ALIAS("-alias=traditional", FLAG, "-fno-strict-aliasing"),
    ALIAS("-KPIC", FLAG, "-fPIC"),
    ALIAS("-Kpic", FLAG, "-fpic"),
    ALIAS("-Bstatic", FLAG, "-Wl,-Bstatic"),
    ALIAS("-Bdynamic", FLAG, "-Wl,-Bdynamic"),
    ALIAS("-Bstatic_pgi", FLAG, "-static-libacc"),
    ALIAS("-static-nvidia", FLAG, "-static-libacc"),
    ALIAS("-V", FLAG, "--version"),
    ALIAS("-help", FLAG, "--help"),
    ALIAS("-dryrun", FLAG, "-###"),
    ALIAS("-silent", FLAG, "-w"),
    ALIAS("-Minform=severe", FLAG, "-w"),
    ALIAS("-Minform=fatal", FLAG, "-w"),
    /* The start-up file of -ffast-math, which sets the processor's two modes for subnormal numbers. */
    ALIAS("-Mflushz", FLAG, "-Wl,-l:crtfastmath.o"),
    ALIAS("-Mdaz", FLAG, "-Wl,-l:crtfastmath.o"),
    ALIAS("-Mfcon", FLAG, "-fsingle-precision-constant"),
    ALIAS("-Mframe", FLAG, "-fno-omit-frame-pointer"),
    ALIAS("-Mnoframe", FLAG, "-fomit-frame-pointer"),
    ALIAS("-Mnofma", FLAG, "-ffp-contract=off"),
    ALIAS("-Mnostdinc", FLAG, "-nostdinc"),
    ALIAS("-Mschar", FLAG, "-fsigned-char"),
    ALIAS("-Muchar", FLAG, "-funsigned-char"),
    ALIAS("-Munroll", OPTIONAL, "-funroll-loops"),
    OPTION("-Mcuda", OPTIONAL, CUDA),
    OPTION("-Mcudalib", OPTIONAL, CUDA_LIBRARIES),
    IGNORED("-Mnocuda"),
    IGNORED("-Mnocudalib"),
    OPTION("--diag_suppress", EQUALS, IGNORED),
    OPTION("--diag_warning", EQUALS, IGNORED),
    OPTION("--diag_error", EQUALS, IGNORED),
    OPTION("--diag_remark", EQUALS, IGNORED),
    IGNORED("--display_error_number"),
    IGNORED("-acclibs"),
    IGNORED("-foffload"),
    IGNORED("-foffload-options"),
    IGNORED("-fopenacc-dim"),
    IGNORED("-lpgacc"),
    IGNORED("-Manno"),
    IGNORED("-Mautoinline"),
    IGNORED("-Mbounds"),
    IGNORED("-Mbuiltin"),
    IGNORED("-Mcache_align"),
    IGNORED("-Mchkptr"),
    IGNORED("-Mchkstk"),
    IGNORED("-Mconcur"),
    IGNORED("-Mdalign"),
    IGNORED("-Mdepchk"),
    IGNORED("-Mdse"),
    IGNORED("-Mdwarf2"),
    IGNORED("-Mdwarf3"),
    IGNORED("-Mfma"),
    IGNORED("-Mfpapprox"),
    IGNORED("-Mfprelaxed"),
    IGNORED("-Mi4"),
    IGNORED("-Midiom"),
    IGNORED("-Minform"),
    IGNORED("-Minline"),
    IGNORED("-Mipa"),
    IGNORED("-Mkeepasm"),
    IGNORED("-Mlarge_arrays"),
    IGNORED("-Mlist"),
    IGNORED("-Mllvm"),
    IGNORED("-Mlre"),
    IGNORED("-Mm128"),
    IGNORED("-Mmovnt"),
    IGNORED("-Mneginfo"),
    IGNORED("-Mnontemporal"),
    IGNORED("-Mopenmp"),
    IGNORED("-Mpre"),
    IGNORED("-Mprefetch"),
    IGNORED("-Mpreprocess"),
    IGNORED("-Mprof"),
    IGNORED("-Mrecip-div"),
    IGNORED("-Msafeptr"),
    IGNORED("-Mscalarsse"),
    IGNORED("-Msmart"),
    IGNORED("-Msmartalloc"),
    IGNORED("-Mstack_arrays"),
    IGNORED("-Mvect"),
    IGNORED("-Mzerotrip"),
    IGNORED("-noswitcherror"),
    IGNORED("-traceback"),
};

/* A character of a word, as `option` reads it. nvc takes ':' for '=', as in -acc:gpu, and the host compiler does not.
 */
static char read_as(const struct option *option, char character)
{
    return character == ':' && option->role >= ROLE_OUTPUT ? (char)'=' : character;
}

static bool fits(const struct option *option, const char *word)
{
    for (const char *name = option->name; *name; name++)
        if (read_as(option, *word++) != *name)
            return false;
    char next = read_as(option, *word);
    switch (option->form) {
    case FORM_FLAG:
    case FORM_SEPARATE:
        return !next;
    case FORM_OPTIONAL:
    case FORM_EQUALS:
        return !next || next == '=';
    case FORM_PREFIX:
    case FORM_VALUE:
        break;
    }
    return true;
}

const struct option *option_find(const char *word, const char **value)
{
    const struct option *best = NULL;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (fits(option, word) && (!best || strlen(option->name) > strlen(best->name)))
            best = option;
    const char *rest = best ? word + strlen(best->name) : "";
    *value = !*rest ? NULL : rest + (best->form == FORM_OPTIONAL || best->form == FORM_EQUALS);
    return best;
}

const char *option_suggest(struct arena *arena, const char *word)
{
    /* cc has no other -M or -K option, so the nearest is worth naming. Elsewhere, anything further than one slip
     * from an option that cc lacks may well be one that it has. */
    bool is_vendor_option = word[1] == 'M' || word[1] == 'K';
    size_t length = strcspn(word, "=:");
    const char *name = arena_substring(arena, word, length), *best = NULL;
    size_t best_distance = is_vendor_option ? length / 3 + 2 : 2;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        bool is_candidate = option->role >= ROLE_OUTPUT && strlen(option->name) > (word[length] ? 2 : 3) &&
                            (option->name[1] == word[1] || option->role < ROLE_ALIAS); /* -fPIC is not -KPIC */
        size_t distance = is_candidate ? spelling_distance(name, option->name) : best_distance;
        if (distance < best_distance) {
            best_distance = distance;
            best = option->name;
        }
    }
    return best ? arena_format(arena, "%s%s", best, word + length) : NULL;
}

void option_print_help(FILE *stream)
{
    fputs("Usage: accc [options] file...\n\n"
          "A C compiler with OpenACC, for multicore CPUs and OpenCL devices.\n\nOptions:\n",
          stream);
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (option->help)
            fprintf(stream, "  %-20s %s\n", option->usage, option->help);
    fputs("\nThe usual options of cc, pgcc and nvc work too.\n\nEnvironment:\n"
          "  ACCC_CC              The host compiler, cc by default\n"
          "  ACCC_FLAGS           Options to add after those on the command line\n"
          "  ACCC_JOBS            The most host compilers to run at once, 8 by default\n"
          "  ACCC_TIME_LIMIT      Processor seconds for translating a file, 120 by default\n"
          "\naccc(1) has more, and the variables that programs read, such as ACC_TIME.\n",
          stream);
}
