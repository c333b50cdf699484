/* From preprocessed C with OpenACC directives to the typed tree. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "frontend/directive.h"
#include "support/diagnostics.h"

struct frontend_options {
    string_list layout_flags; /* the user's -std=, -funsigned-char, -fshort-enums and the like, for libclang */
    bool host_is_clang;
    bool has_openmp; /* -fopenmp */
    bool no_strict_aliasing;
    bool wraps;         /* -fwrapv */
    bool packs_records; /* -fpack-struct */
    int pack_limit;     /* -fpack-struct=N, or 0 */
    /* -funsigned-bitfields, -fsso-struct=big-endian and -fsingle-precision-constant, which only gcc obeys */
    bool unsigned_bit_fields, big_endian_records, single_precision_constants;
    bool strict; /* directives outside the standard are errors */
    bool lists_host_functions;
};

struct unit {
    const struct source *source; /* OpenMP in device code is respelled in it: see openmp/openmp.h */
    /* The converted definitions, in source order: each function that holds a directive or has a routine directive,
     * and each one defined in the unit that those call from a compute construct or a routine, however indirectly.
     * A function with a loop or atomic directive outside any compute construct counts as a routine for this. */
    function_list functions;
    /* On request, the definitions that only the host runs and that libclang reads in full: those with directives, those
     * that call one of these, however indirectly, and those that any of them names. */
    function_list host_functions;
    /* Directives outside any function, in order: declare, routine, and (not standard) update and enter data. */
    LIST(struct directive *) file_directives;
    /* Every directive, in source order. */
    LIST(struct directive *) directives;
    /* Other pragmas that lie between a directive and its statement, or just before a directive, and that need the
     * statement to follow them directly (`omp parallel for`, `GCC ivdep`, `unroll`). Generated code drops them. */
    LIST(struct span) stacked_pragmas;
    LIST(struct span) shape_directives; /* `shape` and `policy`, which generated code also drops */
    /* Under -fno-strict-aliasing, or if the functions use a `may_alias` type, whose attribute printed types lack. */
    bool has_lax_aliasing;
};

/* The source has line markers and no other preprocessor lines but pragmas, and each directive is one line,
 * `#pragma acc ...`, with its macros expanded. Returns null if no tree could be made. Otherwise directives with
 * errors are left out (with all they enclose, if they are compute constructs), so later passes can report more. */
struct unit *frontend_parse(struct arena *arena, const struct source *source, const struct frontend_options *options,
                            struct diagnostics *diagnostics);

/* The tree as indented text, for -dump=tree. */
const char *frontend_dump(struct arena *arena, const struct unit *unit);

#endif
