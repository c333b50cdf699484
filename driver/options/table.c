/* The table of options, and the searches in it. The options of nvc that the host compiler lacks, or reads otherwise,
 * are each translated, ignored or refused here. docs/options.md and docs/porting.md describe them for users. */
#include "driver/options/table.h"

#include "driver/strings.h"
#include "support/spelling.h"

#define OPTION(spelling, shape, purpose, ...) \
    {.name = spelling, .form = FORM_##shape, .role = ROLE_##purpose, __VA_ARGS__}
#define HELP(synopsis, description) .usage = synopsis, .help = description
#define ALIAS(spelling, shape, replacement) OPTION(spelling, shape, ALIAS, .meaning = replacement)
#define IGNORED(spelling) OPTION(spelling, OPTIONAL, IGNORED)
#define REFUSED(spelling, shape, remedy) OPTION(spelling, shape, REFUSED, .meaning = remedy)

static const struct option options[] = {
    /* ---- accc's own options ---- */
    OPTION("-acc", OPTIONAL, ENABLE,
           HELP("-acc[=WORD,...]", "Turn OpenACC on; also takes check, noautopar, strict and targets")),
    OPTION("-ta", EQUALS, ENABLE,
           HELP("-ta=TARGET,...", "Turn it on for opencl, multicore, multicore:separate or host")),
    OPTION("-gpu", EQUALS, DEVICE, HELP("-gpu=managed", "Let heap data reach the OpenCL device without data clauses")),
    OPTION("-cuda", OPTIONAL, CUDA,
           HELP("-cuda", "Link CUDA's runtime, and share the GPU with the program's CUDA calls")),
    OPTION("-cudalib", OPTIONAL, CUDA_LIBRARIES,
           HELP("-cudalib[=NAME,...]", "The same, and link cublas, cufft or other CUDA libraries")),
    OPTION("-noacc", FLAG, DISABLE, HELP("-noacc", "Turn OpenACC off: directives are ignored")),
    OPTION("-Minfo", OPTIONAL, FEEDBACK,
           HELP("-Minfo[=TOPIC,...]", "Report what was done: accel, intensity, split, all or json")),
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
    OPTION("-c++libs", FLAG, CXX_LIBRARY, HELP("-c++libs", "Link the C++ library too")),
    OPTION("-v", FLAG, VERBOSE, HELP("-v", "Show the commands that are run")),
    OPTION("--version", FLAG, VERSION, HELP("--version", "Show the versions of accc and the host compiler")),
    OPTION("--help", FLAG, HELP, HELP("--help", "Show this text")),

    /* ---- The host compiler's options ---- */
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
    OPTION("-L", VALUE, LINKER),
    OPTION("-T", VALUE, LINKER),
    OPTION("-z", VALUE, LINKER),
    OPTION("-u", SEPARATE, LINKER),
    OPTION("-e", SEPARATE, LINKER),
    OPTION("-s", FLAG, LINKER),
    OPTION("-Wl,", PREFIX, LINKER),
    OPTION("-Xlinker", SEPARATE, LINKER),
    OPTION("-fuse-ld=", PREFIX, LINKER),
    OPTION("-pie", FLAG, LINKER),
    OPTION("-no-pie", FLAG, LINKER),
    OPTION("-rdynamic", FLAG, LINKER),
    OPTION("-nostartfiles", FLAG, LINKER),
    OPTION("-nostdlib", FLAG, LINKER),
    OPTION("-nodefaultlibs", FLAG, LINKER),
    OPTION("-static-lib", PREFIX, LINKER),
    OPTION("-shared-lib", PREFIX, LINKER),
    OPTION("-std=c++", PREFIX, CXX_ONLY),
    OPTION("-std=gnu++", PREFIX, CXX_ONLY),
    OPTION("--std=c++", PREFIX, CXX_ONLY),
    OPTION("--std=gnu++", PREFIX, CXX_ONLY),
    OPTION("-stdlib=", PREFIX, CXX_ONLY),
    OPTION("-ftemplate-", PREFIX, CXX_ONLY),
    OPTION("-fconstexpr-", PREFIX, CXX_ONLY),
    OPTION("-frtti", FLAG, CXX_ONLY),
    OPTION("-fno-rtti", FLAG, CXX_ONLY),
    OPTION("-fpermissive", FLAG, CXX_ONLY),
    OPTION("-fno-operator-names", FLAG, CXX_ONLY),
    OPTION("-fvisibility-inlines-hidden", FLAG, CXX_ONLY),

    /* ---- nvc's, pgcc's and GCC's options that have an equivalent ---- */
    OPTION("-target=", PREFIX, ENABLE),
    OPTION("-tp", EQUALS, PROCESSOR),
    OPTION("-R", VALUE, RUN_PATH),
    OPTION("-rpath", SEPARATE, RUN_PATH),
    OPTION("-Mcuda", OPTIONAL, CUDA),
    OPTION("-Mcudalib", OPTIONAL, CUDA_LIBRARIES),
    ALIAS("-cudalibs", FLAG, "-cuda"),
    OPTION("-Mflushz", FLAG, FLUSH_RESULTS),
    OPTION("-Mnoflushz", FLAG, FLUSH_RESULTS),
    OPTION("-Mdaz", FLAG, FLUSH_OPERANDS),
    OPTION("-Mnodaz", FLAG, FLUSH_OPERANDS),
    ALIAS("-fopenacc", FLAG, "-acc"),
    ALIAS("-fno-openacc", FLAG, "-noacc"),
    ALIAS("-mp", OPTIONAL, "-fopenmp"),
    ALIAS("-nomp", FLAG, "-fno-openmp"),
    ALIAS("-V", FLAG, "--version"),
    ALIAS("-help", OPTIONAL, "--help"),
    ALIAS("-flags", FLAG, "--help"),
    ALIAS("-dryrun", FLAG, "-###"),
    ALIAS("-#", FLAG, "-v"),
    ALIAS("-silent", FLAG, "-w"),
    ALIAS("-Minform=severe", FLAG, "-w"),
    ALIAS("-Minform=fatal", FLAG, "-w"),
    ALIAS("--no_warnings", FLAG, "-w"),
    /* The language. */
    ALIAS("-c89", FLAG, "-std=gnu89"),
    ALIAS("-c8x", FLAG, "-std=gnu89"),
    ALIAS("-c99", FLAG, "-std=gnu99"),
    ALIAS("-c9x", FLAG, "-std=gnu99"),
    ALIAS("-c11", FLAG, "-std=gnu11"),
    ALIAS("-c1x", FLAG, "-std=gnu11"),
    ALIAS("-c17", FLAG, "-std=gnu17"),
    ALIAS("-c18", FLAG, "-std=gnu17"),
    ALIAS("-c23", FLAG, "-std=gnu2x"),
    ALIAS("-c2x", FLAG, "-std=gnu2x"),
    ALIAS("--c89", FLAG, "-c89"),
    ALIAS("--c99", FLAG, "-c99"),
    ALIAS("--c11", FLAG, "-c11"),
    ALIAS("--c17", FLAG, "-c17"),
    ALIAS("--c18", FLAG, "-c17"),
    ALIAS("--c23", FLAG, "-c23"),
    ALIAS("--c++", PREFIX, "-std=gnu++"),
    ALIAS("--exceptions", FLAG, "-fexceptions"),
    ALIAS("--no_exceptions", FLAG, "-fno-exceptions"),
    ALIAS("--rtti", FLAG, "-frtti"),
    ALIAS("--no_rtti", FLAG, "-fno-rtti"),
    ALIAS("--no_alternative_tokens", FLAG, "-fno-operator-names"),
    ALIAS("--pending_instantiations", EQUALS, "-ftemplate-depth="),
    ALIAS("--preinclude", EQUALS, "-include"),
    ALIAS("-Xc", FLAG, "-pedantic"),
    ALIAS("-alias=ansi", FLAG, "-fstrict-aliasing"),
    ALIAS("-alias=traditional", FLAG, "-fno-strict-aliasing"),
    ALIAS("-Masmkeyword", FLAG, "-fasm"),
    ALIAS("-Mbuiltin", OPTIONAL, "-fbuiltin"),
    ALIAS("-Mnobuiltin", FLAG, "-fno-builtin"),
    ALIAS("-Mfcon", FLAG, "-fsingle-precision-constant"),
    ALIAS("-Mnofcon", FLAG, "-fno-single-precision-constant"),
    ALIAS("-Mnostdinc", FLAG, "-nostdinc"),
    ALIAS("-Mschar", FLAG, "-fsigned-char"),
    ALIAS("-Mnoschar", FLAG, "-funsigned-char"),
    ALIAS("-Muchar", FLAG, "-funsigned-char"),
    ALIAS("-Mnouchar", FLAG, "-fsigned-char"),
    /* Code generation. */
    ALIAS("-fastsse", FLAG, "-fast"),
    ALIAS("-O4", FLAG, "-O3"),
    ALIAS("-KPIC", FLAG, "-fPIC"),
    ALIAS("-Kpic", FLAG, "-fpic"),
    ALIAS("-pc", EQUALS, "-mpc"),
    ALIAS("-qp", FLAG, "-pg"),
    ALIAS("-Mfma", OPTIONAL, "-ffp-contract=fast"),
    ALIAS("-Mnofma", FLAG, "-ffp-contract=off"),
    ALIAS("-Mframe", FLAG, "-fno-omit-frame-pointer"),
    ALIAS("-Mnoframe", FLAG, "-fomit-frame-pointer"),
    ALIAS("-Minstrument", OPTIONAL, "-finstrument-functions"),
    ALIAS("-Munroll", OPTIONAL, "-funroll-loops"),
    ALIAS("-Mnounroll", OPTIONAL, "-fno-unroll-loops"),
    /* Linking. gcc would take the -B options for folders, and say nothing. */
    ALIAS("-Bstatic", FLAG, "-Wl,-Bstatic"),
    ALIAS("-Bdynamic", FLAG, "-Wl,-Bdynamic"),
    ALIAS("-Bsymbolic", FLAG, "-Wl,-Bsymbolic"),
    ALIAS("-Bstatic_pgi", FLAG, "-static-libacc"),
    ALIAS("-static-nvidia", FLAG, "-static-libacc"),
    ALIAS("-pgc++libs", FLAG, "-c++libs"),
    ALIAS("-pgcpplibs", FLAG, "-c++libs"),
    ALIAS("-m", FLAG, "-Wl,-M"),
    ALIAS("-soname", EQUALS, "-Wl,-soname,"),
    ALIAS("--as-needed", FLAG, "-Wl,--as-needed"),
    ALIAS("--no-as-needed", FLAG, "-Wl,--no-as-needed"),
    ALIAS("--whole-archive", FLAG, "-Wl,--whole-archive"),
    ALIAS("--no-whole-archive", FLAG, "-Wl,--no-whole-archive"),
    ALIAS("-Mnostartup", FLAG, "-nostartfiles"),
    ALIAS("-Mnostdlib", FLAG, "-nostdlib"),

    /* ---- Options that cannot change what a correct program computes. -MnoX is ignored wherever -MX is. ---- */
    /* Messages, listings and debugging aids. */
    OPTION("--diag_suppress", VALUE, IGNORED),
    OPTION("--diag_warning", VALUE, IGNORED),
    OPTION("--diag_error", VALUE, IGNORED),
    OPTION("--diag_remark", VALUE, IGNORED),
    IGNORED("--brief_diagnostics"),
    IGNORED("--display_error_number"),
    IGNORED("--no_display_error_number"),
    IGNORED("--remarks"),
    IGNORED("-Manno"),
    IGNORED("-Mbounds"),
    IGNORED("-Mchkfpstk"),
    IGNORED("-Mchkptr"),
    IGNORED("-Mchkstk"),
    IGNORED("-Mdwarf"),
    IGNORED("-Mdwarf1"),
    IGNORED("-Mdwarf2"),
    IGNORED("-Mdwarf3"),
    IGNORED("-Melf"),
    IGNORED("-Minform"),
    IGNORED("-Mkeepasm"),
    IGNORED("-Mlist"),
    IGNORED("-Mneginfo"),
    IGNORED("-Mprof"),
    IGNORED("-noswitcherror"),
    IGNORED("-traceback"),
    IGNORED("-notraceback"),
    /* Optimisations, and promises that allow them. */
    IGNORED("-Mautoinline"),
    IGNORED("-Mcache_align"),
    IGNORED("-Mconcur"),
    IGNORED("-Mdalign"),
    IGNORED("-Mdepchk"),
    IGNORED("-Mdse"),
    IGNORED("-Mfactorize"),
    IGNORED("-Mfpapprox"),
    IGNORED("-Mfpmisalign"),
    IGNORED("-Mfprelaxed"),
    IGNORED("-Mfunc32"),
    IGNORED("-Midiom"),
    IGNORED("-Minline"),
    IGNORED("-Mipa"),
    IGNORED("-Mloop32"),
    IGNORED("-Mlre"),
    IGNORED("-Mmovnt"),
    IGNORED("-Mnontemporal"),
    IGNORED("-Mpfi"),
    IGNORED("-Mpfo"),
    IGNORED("-Mpre"),
    IGNORED("-Mprefetch"),
    IGNORED("-Mpropcond"),
    IGNORED("-Mquad"),
    IGNORED("-Mrecip-div"),
    IGNORED("-Msafe_lastval"),
    IGNORED("-Msafeptr"),
    IGNORED("-Mscalarsse"),
    IGNORED("-Msmart"),
    IGNORED("-Msmartalloc"),
    IGNORED("-Mstack_arrays"),
    IGNORED("-Mstride0"),
    IGNORED("-Munsafe_par_align"),
    IGNORED("-Mvect"),
    IGNORED("-Mvintr"),
    IGNORED("-Mzerotrip"),
    IGNORED("-nvmalloc"),
    IGNORED("-nonvmalloc"),
    IGNORED("-foffload"),
    IGNORED("-foffload-options"),
    IGNORED("-fopenacc-dim"),
    IGNORED("--pch"),
    IGNORED("--zc_eh"),
    /* What gcc and clang do anyway, or where they accept more than was asked. */
    IGNORED("-acclibs"),
    IGNORED("-lpgacc"),
    IGNORED("-nostdpar"),
    IGNORED("-Mdollar"),
    IGNORED("-Mi4"),
    IGNORED("-Mlarge_arrays"),
    IGNORED("-Mlfs"),
    IGNORED("-Mllvm"),
    IGNORED("-Mlongbranch"),
    IGNORED("-Mm128"),
    IGNORED("-Mnoasmkeyword"),
    IGNORED("-Mnocuda"),
    IGNORED("-Mnocudalib"),
    IGNORED("-Mnosingle"),
    IGNORED("-Mopenmp"),
    IGNORED("-Mpreprocess"),
    IGNORED("-Mreentrant"),
    IGNORED("-Mrpath"),
    IGNORED("-Msignextend"),
    IGNORED("-Mvarargs"),
    IGNORED("-Xa"),
    IGNORED("--alternative_tokens"),
    IGNORED("--gnu"),
    IGNORED("--gnu_extensions"),
    IGNORED("--no_gnu_extensions"),
    IGNORED("--no_using_std"),
    /* The installation of nvc: its configuration file, a release as in -V23.5, and switches for its own passes. */
    IGNORED("-defaultoptions"),
    IGNORED("-nodefaultoptions"),
    OPTION("-V1", PREFIX, IGNORED),
    OPTION("-V2", PREFIX, IGNORED),
    OPTION("-Mx,", PREFIX, IGNORED),

    /* ---- Options that accc cannot honour ---- */
    REFUSED("-stdpar", OPTIONAL, "remove it, and C++'s parallel algorithms will run on the CPU"),
    REFUSED("--using_std", FLAG, "write 'using namespace std;' in the source"),
    REFUSED("-Xs", FLAG, "remove it, and write the source in standard C"),
    REFUSED("-Xt", FLAG, "remove it, and write the source in standard C"),
    REFUSED("-Msingle", FLAG, "declare the functions that take a float with prototypes"),
    REFUSED("-Mnosignextend", FLAG, "remove it, and mask or cast the values that must not be sign-extended"),
    REFUSED("-Mnodalign", FLAG, "use '#pragma pack(4)' on the structs that need that layout"),
    REFUSED("-Mwritable-strings", FLAG, "declare the strings that the program changes as char arrays"),
    REFUSED("-Mwritable-constants", FLAG, "remove 'const' from the variables that the program changes"),
    REFUSED("-Mnostddef", FLAG, "use -U for each predefined macro that is in the way"),
    REFUSED("-Mcpp", OPTIONAL, "use -E to preprocess, or -M to list dependencies"),
    REFUSED("-Mextract", OPTIONAL, "use -flto to inline functions from other files"),
    REFUSED("-Mmpi", OPTIONAL, "build with the MPI's wrapper, as in 'OMPI_CC=accc mpicc'"),
    REFUSED("-Mscalapack", FLAG, "name the ScaLAPACK library with -l"),
    REFUSED("-fortranlibs", FLAG, "compile the Fortran files with gfortran, and link with -lgfortran"),
    REFUSED("-pgf77libs", FLAG, "compile the Fortran files with gfortran, and link with -lgfortran"),
    REFUSED("-pgf90libs", FLAG, "compile the Fortran files with gfortran, and link with -lgfortran"),
    REFUSED("-g77libs", FLAG, "compile the Fortran files with gfortran, and link with -lgfortran"),
    REFUSED("-cudaforlibs", FLAG, "remove it; accc cannot link CUDA Fortran's objects"),
    REFUSED("-rc", SEPARATE, "put the options of that file in ACCC_FLAGS"),
    REFUSED("-show", FLAG, "use -v or -### to see the commands that accc runs"),
    REFUSED("-echo", OPTIONAL, "use -v or -### to see the commands that accc runs"),
    REFUSED("--flagcheck", FLAG, "use -### to check the options without compiling"),
    REFUSED("-drystdinc", FLAG, "use '-E -v -x c /dev/null' to list the folders of the standard headers"),
    REFUSED("-Y", PREFIX, "use -B, -isystem or -L to say where tools, headers and libraries are"),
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

/* A vendor's option may differ from a valid one of cc's by a single character: -KPIC from -fPIC, and --no_rtti from
 * --no-rtti. */
static bool is_suggested_for(const struct option *option, const char *word)
{
    if (option->role < ROLE_ALIAS)
        return option->role >= ROLE_OUTPUT;
    return option->name[1] == word[1] && !(option->role == ROLE_ALIAS && word[1] == '-');
}

const char *option_suggest(struct arena *arena, const char *word)
{
    /* Every -M and -K option of cc is in the table, so an unknown one is a mistake, and the nearest name is worth
     * giving. Any other unknown word may be a valid option of cc, unless it is one edit away from an option that cc
     * lacks. */
    bool is_vendor_option = word[1] == 'M' || word[1] == 'K';
    size_t length = strcspn(word, "=:");
    const char *name = arena_substring(arena, word, length), *best = NULL;
    size_t best_distance = is_vendor_option ? length / 3 + 2 : 2;
    for (const struct option *option = options; option < options + COUNT_OF(options); option++) {
        bool is_candidate = is_suggested_for(option, word) && strlen(option->name) > (word[length] ? 2 : 3);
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
    fputs("Usage: accc [options] file...\n       accc++ [options] file...\n\n"
          "A C compiler with OpenACC, for multicore CPUs and OpenCL devices.\n"
          "accc++ also links the C++ library, for programs with C++ files that have no directives.\n\nOptions:\n",
          stream);
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (option->help)
            fprintf(stream, "  %-20s %s\n", option->usage, option->help);
    fputs("\nThe usual options of cc, pgcc and nvc work too. As in nvc, -acc:gpu means -acc=gpu.\n\nEnvironment:\n"
          "  ACCC_CC              The host compiler, cc by default\n"
          "  ACCC_CXX             The C++ compiler of accc++, by default the one that goes with ACCC_CC\n"
          "  ACCC_FLAGS           Options to add after those on the command line\n"
          "  ACCC_JOBS            The most host compilers to run at once, 8 by default\n"
          "  ACCC_TIME_LIMIT      Processor seconds for translating a file, 120 by default\n"
          "\naccc(1) has more, and the variables that programs read, such as ACC_TIME.\n",
          stream);
}
