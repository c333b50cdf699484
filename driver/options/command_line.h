/* What a command line asks for. Options for the host compiler keep their order, with vendor spellings translated. */
#ifndef DRIVER_OPTIONS_COMMAND_LINE_H
#define DRIVER_OPTIONS_COMMAND_LINE_H

#include "driver/options/table.h"
#include "lowering/options.h"

enum input_language { INPUT_C, INPUT_PREPROCESSED_C, INPUT_OTHER_SOURCE, INPUT_HEADER, INPUT_FOR_LINKER };

struct input {
    const char *path; /* "-" is standard input */
    enum input_language language;
    const char *language_option; /* the value of the -x in force, or "none" */
    size_t position;             /* in command_line.arguments */
};

struct command_line {
    string_list arguments; /* for the host compiler, inputs included, without -o */
    /* The same options, without -x, sorted by which runs of the host compiler need them: */
    string_list compiler_flags;     /* every run that preprocesses or compiles */
    string_list preprocessor_flags; /* runs that read the user's source */
    string_list last_run_flags;     /* the run that writes the output, such as an object */
    string_list cxx_flags;          /* runs that read C++ */
    string_list linker_flags;       /* the link */
    LIST(struct input) inputs;
    const char *output; /* or null */
    enum stage stage;

    bool openacc, keep;
    struct compile_options compile;

    bool writes_dependencies, names_dependency_file, names_dependency_target;
    bool sets_optimization, fast;
    unsigned traps; /* of -Ktrap, for accc_traps.h */
    bool names_library, shared, relocatable, static_program, static_runtime, adds_cxx_library;
    bool cuda, all_cuda_libraries, names_cuda_library;
    string_list cuda_libraries; /* as -cudalib names them */
    bool verbose, help, version;
};

/* Returns false after reporting every bad option. */
bool command_line_parse(struct arena *arena, string_list words, struct command_line *line);

#endif
