/* The front end, which turns preprocessed C with OpenACC directives into the typed tree (tree/tree.h). */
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
    bool strict; /* report non-standard forms of directives as errors */
    bool lists_host_functions;
};

struct unit {
    const struct source *source; /* the text, after OpenMP in device code has been rewritten (openmp/openmp.h) */
    /* The function definitions that were converted to trees, in source order. They are the functions that contain a
     * directive or have a routine directive, and every function of this unit that a compute construct or a routine
     * calls, directly or indirectly. A function with a loop or atomic directive outside any compute construct is
     * treated as a routine here. */
    function_list functions;
    /* Filled only under `lists_host_functions`. These are the definitions that run only on the host and that libclang
     * read without errors: functions with directives, their direct and indirect callers, and the functions that any of
     * those name. */
    function_list host_functions;
    /* Directives outside any function, in order: declare, routine, and (not standard) update and enter data. */
    LIST(struct directive *) file_directives;
    /* Every directive, in source order. */
    LIST(struct directive *) directives;
    /* Loop pragmas of other kinds (`omp parallel for`, `GCC ivdep`, `unroll`) that stand just before a directive, or
     * between a directive and its statement. Such a pragma must be followed directly by its statement, so generated
     * code drops it. */
    LIST(struct span) stacked_pragmas;
    LIST(struct span) shape_directives; /* `shape` and `policy`, which generated code also drops */
    /* Type-based alias analysis is not allowed. Set under -fno-strict-aliasing, and when the functions use a
     * `may_alias` type, because accc prints types without that attribute. */
    bool has_lax_aliasing;
};

/* Parses one preprocessed file. The only preprocessor lines in it are line markers and pragmas, and each directive is a
 * single `#pragma acc ...` line with its macros expanded.
 *
 * Returns null if no tree could be made. Otherwise the tree omits the directives that had errors, so that later passes
 * can go on and report more. A compute construct with an error is omitted together with its body. */
struct unit *frontend_parse(struct arena *arena, const struct source *source, const struct frontend_options *options,
                            struct diagnostics *diagnostics);

/* The tree as indented text, for -dump=tree. */
const char *frontend_dump(struct arena *arena, const struct unit *unit);

#endif
